"""A real PostgreSQL server with pgvector, in a folder of its own."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.service import free_port, missing


class Postgres:
    def __init__(self):
        self._programs = Path(shutil.which("initdb") or missing("PostgreSQL with pgvector is not on the PATH")).parent
        self._folder = Path(tempfile.mkdtemp(prefix="lkr-postgres-"))
        self._as_user = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
        if self._as_user:  # it refuses to run as root
            shutil.chown(self._folder, "nobody")
        self.port = free_port()

    def __enter__(self):
        # A language's collation, as most servers have, sorts otherwise than SQLite does.
        self._run("initdb", "-U", "lkr", "-E", "UTF8", "--no-sync", "--locale-provider=icu", "--icu-locale=en")
        self.start()
        if not self.sql("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
            self.__exit__()
            missing("the first PostgreSQL on the PATH lacks pgvector")
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder, *arguments]
        subprocess.run(command, cwd="/", check=True, capture_output=True, **self._as_user)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c shared_buffers=32MB"
        self._run("pg_ctl", "start", "-o", options, "-l", self._folder / "log")

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def url(self, name="postgres"):
        return f"postgresql://lkr@127.0.0.1:{self.port}/{name}"

    def sql(self, statement, url=None):
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, options=""):
        self.sql(f"CREATE DATABASE {(name := 'd' + secrets.token_hex(4))} {options}")
        return self.url(name)
