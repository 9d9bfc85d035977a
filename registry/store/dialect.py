"""All that is particular to SQLite. No other module knows which database it runs on."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from sqlalchemy import URL, Connection, Engine, create_engine, event

from collectors.errors import Failure
from collectors.files import private_folder

PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY")
DriverError = sqlite3.Error


def open_engine(file: Path, *, writes: bool) -> Engine:
    private_folder(file.parent)
    file.touch(0o600)  # the log and the shared-memory file take their mode from this one
    file.chmod(0o600)
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        # The driver's own transactions begin late and skip DDL, which loses updates without an error.
        connect_args={"isolation_level": None},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(driver: sqlite3.Connection, _record: object) -> None:
        for pragma in PRAGMAS if writes else ("query_only = ON", "temp_store = MEMORY"):
            driver.execute(f"PRAGMA {pragma}")

    return engine


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast("sqlite3.Connection", connection.connection.driver_connection)


@contextmanager
def transaction(connection: Connection, *, writes: bool) -> Iterator[None]:
    """One consistent view of the database, and for a writer, one durable commit."""
    with connection.begin():
        _driver(connection).execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        yield


@contextmanager
def savepoint(connection: Connection) -> Iterator[None]:
    """Straight to the driver: SQLAlchemy's savepoints cost more than most writes."""
    driver = _driver(connection)
    driver.execute("SAVEPOINT write")
    try:
        yield
    except BaseException:
        if driver.in_transaction:  # a full disk ends the whole transaction
            driver.execute("ROLLBACK TO write")
        raise
    finally:
        if driver.in_transaction:
            driver.execute("RELEASE write")


def empty_log(connection: Connection) -> bool:
    """The log holds old copies of pages, deleted text and all. False if a long read kept it from being emptied."""
    return not _driver(connection).execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def rewrite(connection: Connection) -> None:
    """`secure_delete` zeroes a row where it lies, but not the stray copies that moving it between pages has left."""
    driver = _driver(connection)
    driver.execute("PRAGMA temp_store = FILE")  # or else the whole database would pass through memory
    try:
        driver.execute("VACUUM")
    finally:
        driver.execute("PRAGMA temp_store = MEMORY")
    if not empty_log(connection):
        raise sqlite3.OperationalError("another program is reading the database")


def in_transaction(connection: Connection) -> bool:
    return _driver(connection).in_transaction


@contextmanager
def schema_change(connection: Connection) -> Iterator[None]:
    """With foreign keys on, rebuilding a table would delete the rows that refer to it."""
    driver = _driver(connection)
    driver.execute("PRAGMA foreign_keys = OFF")
    try:
        with transaction(connection, writes=True):
            yield
            if driver.execute("PRAGMA foreign_key_check").fetchone():
                raise Failure("The upgrade would leave rows that refer to nothing, so the database is unchanged.")
    finally:
        driver.execute("PRAGMA foreign_keys = ON")
