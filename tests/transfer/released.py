"""The stored samples of each released format."""

import json
import sqlite3
from contextlib import closing

from registry.store.dialects import dialect_of
from registry.store.upkeep import revisions
from tests.transfer.sample import FORMATS


def expected(file):
    return json.loads((FORMATS / f"{file.name[:4]}.json").read_text("utf-8"))


def install(service, revision, tmp_path):
    """The stored sample, as the service's database."""
    service.home.mkdir()
    url = service.env.get("LKR_DATABASE_URL")
    file = (tmp_path if url else service.home) / "registry.db"
    with closing(sqlite3.connect(file)) as database:
        database.executescript((FORMATS / f"{revision}.sql").read_bytes().decode())
    if url:
        with (dialect := dialect_of(service.home, url)).altering() as connection:
            revisions.upgrade(connection, revision)
        (tmp_path / "aside").mkdir()
        dialect.replace_with(file, tmp_path / "aside", revisions.upgrade_file)
