"""A real `lkr serve` with a home of its own, driven as its users drive it."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg
import pytest

from registry.store.database import SWEEP

ROOT = Path(__file__).parent.parent
LKR = str(Path(sys.executable).with_name("lkr"))
ME = "/v1/namespaces/profile/entities/me"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return result


def missing(reason):
    """CI has all that the tests need, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or missing(f"{name} is not installed")


class Service:
    """Keyword arguments become LKR_ variables."""

    def __init__(self, home, **settings):
        self.home = Path(home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home.with_name(f"{self.home.name}.log")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("LKR_")} | {"TZ": "UTC"}
        self.set(
            **{
                "home": home,
                "port": self.port,
                "collect": "false",
                "embedder": "none",
                "machine": "atelier",
                **settings,
            }
        )
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)  # no TLS to set up
        self.process = None

    def set(self, **settings):
        self.env |= {f"LKR_{name.upper()}": str(value) for name, value in settings.items()}

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
        self.http.close()

    def start(self, command=(LKR, "serve"), **options):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0, **options
            )
        wait_for(self._is_up, 60)
        return self

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get("/health").is_success
        except httpx.TransportError:
            return False

    def stop(self, how=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, how)
        return self.process and self.process.wait(30)

    @property
    def token(self):
        return (self.home / "owner.token").read_text().strip()

    def call(self, method, path, body=None, *, token=None, headers=None, **query):
        """A body of bytes is sent as it is."""
        sent = {"Authorization": f"Bearer {token or self.token}", "Content-Type": "application/json"}
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        return self.http.request(method, path, content=content, headers=sent | (headers or {}), params=query or None)

    def ok(self, method, path, body=None, **options):
        reply = self.call(method, path, body, **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def get(self, path, **options):
        return self.ok("GET", path, **options)

    def items(self, path, **options):
        page = self.get(path, **options)
        return page["items"] + (self.items(path, **options | {"cursor": page["next"]}) if page["next"] else [])

    def refusal(self, method, path, body=None, **options):
        reply = self.call(method, path, body, **options)
        assert reply.headers["Content-Type"] == "application/problem+json", reply.text
        return reply.status_code, reply.json()["detail"]

    def token_for(self, role, **scope):
        return self.ok("POST", "/v1/tokens", {"name": role, "role": role, **scope})["token"]

    def settle(self, seconds=120):
        wait_for(lambda: (now := self.get("/v1/status"))["pending"] == 0 and now["embedder"] != "loading", seconds)

    def save(self, *texts, **fields):
        """Their ids."""
        saved = self.ok("POST", "/v1/memories/batch", {"items": [{"text": text, **fields} for text in texts]})
        return [memory["id"] for memory in saved["items"]]

    def hits(self, query, token=None, **options):
        return self.ok("POST", "/v1/recall", {"query": query, **options}, token=token)["hits"]

    def answer(self, question, token=None, **options):
        return self.ok("POST", "/v1/answer", {"question": question, **options}, token=token)

    def recalled(self, query, **options):
        return [hit["text"] for hit in self.hits(query, **options)]

    def cli(self, *arguments, stdin="", **variables):
        return subprocess.run(
            [LKR, *map(str, arguments)],
            env=self.env | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=90,
        )

    def output(self, *arguments, **options):
        done = self.cli(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sql(self, *statements):
        """Straight to its database. Gives the rows of the last statement."""
        url = self.env.get("LKR_DATABASE_URL")
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.home / "registry.db")) as database:
            cursors = [database.execute(statement) for statement in statements]
            rows = cursors[-1].fetchall() if cursors[-1].description else None
            database.commit()
            return rows

    def is_sweep_due(self):
        """Whether something that was deleted has yet to leave the disk."""
        return bool(self.sql(f"SELECT 1 FROM internals WHERE name = '{SWEEP}'"))

    def stored_bytes(self):
        """Everything in the data folder and the log."""
        return b"".join(file.read_bytes() for file in (self.log, *self.home.rglob("*")) if file.is_file())


@contextmanager
def running(command, url, env=None):
    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(url, trust_env=False).is_success

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, process_group=0, **quiet) as process:
        try:
            wait_for(is_up, 120)
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def finished(service, memory_id):
    return wait_for(lambda: (memory := service.get(f"/v1/memories/{memory_id}"))["status"] != "raw_only" and memory)
