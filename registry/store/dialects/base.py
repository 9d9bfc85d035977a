"""What the store needs of a database."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from sqlalchemy import Connection, Engine

from collectors.errors import Failure


class Stales(IntEnum):
    """Which cached reads a write can make wrong. Each includes the one before."""

    NOTHING = 0
    RECORDS = 1
    NAMES = 2  # also the listings of entities, which take longer to read again


class Writes(NamedTuple):
    """How many commits there have been by any process, that staled at least each of those."""

    total: int
    staling: int
    naming: int


class Peers(Protocol):
    """The other service processes on the same database."""

    async def writes(self) -> Writes: ...

    async def leads(self, duty: str) -> bool: ...

    def close(self) -> None: ...


class Dialect(ABC):
    name: str  # for messages, so with no password
    driver_error: type[Exception]
    is_server: bool  # which is there before its schema is

    @abstractmethod
    def open_engine(self, *, writes: bool) -> Engine: ...

    @abstractmethod
    def transaction(self, connection: Connection, *, writes: bool) -> AbstractContextManager[None]:
        """One consistent view of the database. A writer has it to itself, and ends with one durable commit."""

    @abstractmethod
    def savepoint(self, connection: Connection) -> AbstractContextManager[None]: ...

    @abstractmethod
    def in_transaction(self, connection: Connection) -> bool: ...

    @abstractmethod
    def schema_change(self, connection: Connection) -> AbstractContextManager[None]:
        """A transaction in which tables may be altered."""

    @abstractmethod
    def after_erasing(self, connection: Connection) -> object:
        """Remove what traces of deleted rows can be removed quickly."""

    @abstractmethod
    def sweep(self, connection: Connection) -> None:
        """Remove all the traces of deleted rows that can be removed."""

    @abstractmethod
    def copy_to(self, file: Path, create_schema: Callable[[Path, str], None]) -> None:
        """Write one moment of the database as a SQLite file. `create_schema` makes such a file, of a given revision."""

    @abstractmethod
    def replace_with(self, file: Path, aside: Path, create_schema: Callable[[Path, str], None]) -> None:
        """Take the data of a SQLite file of the newest revision. What was there is left in the folder `aside`."""

    @contextmanager
    def connected(self, *, writes: bool) -> Iterator[Connection]:
        """In a transaction, for work outside the service."""
        with self._connection(writes=writes) as connection, self.transaction(connection, writes=writes):
            yield connection

    def inspected(self) -> AbstractContextManager[Connection]:
        """For reading, with no file made or changed."""
        return self.connected(writes=False)

    def damage_in(self, connection: Connection) -> str | None:
        """The first thing that is wrong with the database, as far as a client can tell."""
        return None

    @contextmanager
    def altering(self) -> Iterator[Connection]:
        with self._connection(writes=True) as connection, self.schema_change(connection):
            yield connection

    @contextmanager
    def _connection(self, *, writes: bool) -> Iterator[Connection]:
        engine = self.open_engine(writes=writes)
        try:
            with engine.connect() as connection:
                yield connection
        finally:
            engine.dispose()

    @contextmanager
    def failing_as(self, message: str) -> Iterator[None]:
        """Turn an error into one line: the message, with the cause in place of {}."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 - a migration can fail in any way
            raise Failure(message.replace("{}", self.why(error))) from None

    def why(self, error: Exception) -> str:
        """In words that hold no stored text."""
        cause = getattr(error, "orig", error)
        is_plain = isinstance(cause, self.driver_error | sqlite3.Error | Failure | OSError)
        return str(cause).partition("\n")[0].rstrip(".") if is_plain else type(cause).__name__

    def check_alone(self, connection: Connection) -> None:
        """Raise Failure if a service on any machine has the database open."""
        return

    def peers(self) -> Peers | None:
        """None if only one process can use the database."""
        return None

    def tell_peers(self, connection: Connection, stales: Stales) -> None:
        """Note the write that is about to be committed."""
        return
