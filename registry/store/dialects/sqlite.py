"""SQLite: one file, and one process that writes it."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import cast

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event

from collectors.errors import Failure
from collectors.files import drafted, move_into_place, private_folder
from registry.store.dialects.base import Dialect

PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY")


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast("sqlite3.Connection", connection.connection.driver_connection)


class SQLite(Dialect):
    driver_error, is_server = sqlite3.Error, False

    def __init__(self, file: Path) -> None:
        self.file = file
        self.name = str(file)

    def open_engine(self, *, writes: bool) -> Engine:
        private_folder(self.file.parent)
        if not self.file.exists():  # closing a file would drop every lock that this process has on it
            self.file.touch(0o600)
        self.file.chmod(0o600)  # the log and the shared-memory file take their mode from this one
        engine = create_engine(
            URL.create("sqlite", database=str(self.file)),
            # The driver's own transactions begin late and skip DDL, which loses updates without an error.
            connect_args={"isolation_level": None},
            hide_parameters=True,
        )

        @event.listens_for(engine, "connect")
        def configure(driver: sqlite3.Connection, _record: object) -> None:
            for pragma in PRAGMAS if writes else ("query_only = ON", "temp_store = MEMORY"):
                driver.execute(f"PRAGMA {pragma}")

        return engine

    @contextmanager
    def transaction(self, connection: Connection, *, writes: bool) -> Iterator[None]:
        with connection.begin():
            _driver(connection).execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    @contextmanager
    def savepoint(self, connection: Connection) -> Iterator[None]:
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

    def in_transaction(self, connection: Connection) -> bool:
        return _driver(connection).in_transaction

    @contextmanager
    def schema_change(self, connection: Connection) -> Iterator[None]:
        """With foreign keys on, rebuilding a table would delete the rows that refer to it."""
        driver = _driver(connection)
        driver.execute("PRAGMA foreign_keys = OFF")
        try:
            with self.transaction(connection, writes=True):
                yield
                if driver.execute("PRAGMA foreign_key_check").fetchone():
                    raise Failure("it would leave rows that refer to nothing")
        finally:
            driver.execute("PRAGMA foreign_keys = ON")

    def after_erasing(self, connection: Connection) -> bool:
        """The log holds old copies of pages, deleted text and all. False if a long read kept it from being emptied."""
        return not _driver(connection).execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def sweep(self, connection: Connection) -> None:
        """`secure_delete` zeroes a row where it lies, but not the stray copies that moving it between pages left."""
        driver = _driver(connection)
        driver.execute("PRAGMA temp_store = FILE")  # or else the whole database would pass through memory
        try:
            driver.execute("VACUUM")
        finally:
            driver.execute("PRAGMA temp_store = MEMORY")
        if not self.after_erasing(connection):
            raise sqlite3.OperationalError("another program is reading the database")

    def _read_only(self) -> closing[sqlite3.Connection]:
        """It never checkpoints, so it is safe beside the service."""
        if not self.file.exists():
            raise sqlite3.OperationalError("there is no such file")
        return closing(sqlite3.connect(f"{self.file.absolute().as_uri()}?mode=ro", uri=True))

    @contextmanager
    def inspected(self) -> Iterator[Connection]:
        """Even a reader makes a log where there is none, unless it is told that nothing writes."""
        has_log = self.file.with_name(f"{self.file.name}-wal").exists()
        address = f"{self.file.absolute().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as driver:
            engine = create_engine("sqlite://", creator=lambda: driver, poolclass=StaticPool, hide_parameters=True)
            with engine.connect() as connection, self.transaction(connection, writes=False):
                yield connection

    def damage_in(self, connection: Connection) -> str | None:
        driver = _driver(connection)
        try:
            if (verdict := driver.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                return " ".join(verdict.split())
            orphan = driver.execute("PRAGMA foreign_key_check").fetchone()
        except sqlite3.DatabaseError as error:
            return str(error)
        return orphan and f"a row of {orphan[0]} refers to nothing"

    def copy_to(self, file: Path, create_schema: Callable[[Path, str], None]) -> None:
        with self._read_only() as driver:
            driver.execute("VACUUM INTO ?", [str(file)])

    def replace_with(self, file: Path, aside: Path, create_schema: Callable[[Path, str], None]) -> None:
        """The files themselves are set aside, since they may be too damaged to read."""
        log, shared_memory = (self.file.with_name(self.file.name + suffix) for suffix in ("-wal", "-shm"))
        for present in (self.file, log):
            if present.exists():
                with drafted(aside / present.name) as copy:
                    shutil.copyfile(present, copy)
        for stale in (log, shared_memory):
            stale.unlink(missing_ok=True)
        move_into_place(file, self.file)
