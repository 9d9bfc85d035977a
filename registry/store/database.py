"""Connections and threads, so that the rest of the store is plain functions of a connection."""

import asyncio
import queue
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, OperationalError

from collectors.errors import Failure
from registry.model.errors import StorageFailure
from registry.model.time import LATEST, now
from registry.store import dialect
from registry.store.internals import read_internal, write_internal
from registry.store.migrate import migrate

T = TypeVar("T")
Item = TypeVar("Item")

GROUP_SIZE = 256
READER_THREADS = 4
CACHED_READS = 2048
SWEEP = "sweep is due"


@dataclass
class _Write:
    change: Callable[[Connection, list[Any]], list[Any]]
    item: Any
    done: "asyncio.Future[Any]"
    stales_cache: bool
    afterwards: Callable[[Connection], object] | None = None  # run after the commit, outside any transaction
    result: Any = None
    error: BaseException | None = None


class Database:
    """One thread writes, and commits whatever queued up during the last commit with a single sync to disk."""

    def __init__(self, file: Path) -> None:
        self._writing = dialect.open_engine(file, writes=True)
        self._reading = dialect.open_engine(file, writes=False)
        try:
            with self._writing.connect() as connection:
                migrate(connection)
                with dialect.transaction(connection, writes=False):
                    self.signing_key = read_internal(connection, "signing key") or b""
        except (DatabaseError, Failure) as error:
            self._writing.dispose()
            raise Failure(f"Cannot open {file}: {getattr(error, 'orig', error)}") from None
        self._nearby = self._reading.connect()
        self._readers = ThreadPoolExecutor(READER_THREADS, "reader")
        self._cache: dict[Hashable, Any] = {}
        self._version = 0
        self._next_turn = LATEST  # when the first of the cached reads ends
        self.changed = asyncio.Event()
        self.erased = asyncio.Event()
        self._waiting: list[_Write] = []
        self._is_committing = False
        self._groups: queue.SimpleQueue[list[_Write]] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_groups, name="writer", daemon=True)
        self._writer.start()

    def close(self) -> None:
        self._groups.put([])
        self._writer.join()
        self._readers.shutdown()
        self._nearby.close()
        self._reading.dispose()
        self._writing.dispose()

    async def write(self, change: Callable[[Connection], T], *, stales_cache: bool = True) -> T:
        """Apply a change, all or nothing. It is on disk when this returns."""
        return await self.write_with_others(lambda connection, _: [change(connection)], None, stales_cache=stales_cache)

    async def write_with_others(
        self, change: Callable[[Connection, list[Item]], list[T]], item: Item, *, stales_cache: bool = True
    ) -> T:
        """`write`, for a change that takes many items in one call: this one, and those that queue up beside it."""
        result: T = await self._queue(_Write(change, item, asyncio.Future(), stales_cache))
        return result

    async def erase(self, change: Callable[[Connection], None]) -> None:
        """`write`, for a deletion that must leave the disk too. `sweep` removes the last traces."""

        def noted(connection: Connection, _: list[None]) -> list[None]:
            change(connection)
            write_internal(connection, SWEEP, b"")
            return [None]

        await self._queue(_Write(noted, None, asyncio.Future(), True, dialect.empty_log))
        self.erased.set()

    async def sweep(self) -> None:
        """Rewrite the database, if anything was erased since the last time. Other writes wait meanwhile."""

        def rewrite(connection: Connection) -> None:
            dialect.rewrite(connection)
            with dialect.transaction(connection, writes=True):
                write_internal(connection, SWEEP, None)

        if await self.read(lambda connection: read_internal(connection, SWEEP)) is not None:
            await self._queue(_Write(lambda _connection, items: items, None, asyncio.Future(), False, rewrite))

    def _queue(self, write: _Write) -> "asyncio.Future[Any]":
        self._waiting.append(write)
        if len(self._waiting) == 1 and not self._is_committing:
            write.done.get_loop().call_soon(self._start_commit)  # after the other requests that have already arrived
        return write.done

    async def read(self, query: Callable[[Connection], T]) -> T:
        """Run a query of any size, in a thread."""

        def run() -> T:
            with self._reading.connect() as connection, dialect.transaction(connection, writes=False):
                return query(connection)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def look_up(self, query: Callable[[Connection], T]) -> T:
        """Run a small query by key. It takes less time than handing it to a thread would."""
        with dialect.transaction(self._nearby, writes=False):
            return query(self._nearby)

    async def cached(
        self, key: Hashable, query: Callable[[Connection], tuple[T, datetime | None]], *, is_small: bool = True
    ) -> T:
        """A query, remembered until the next write or the time that it gives beside its result."""
        self._check_time()
        cache = self._cache
        if key not in cache:
            result, turn = await (self.look_up if is_small else self.read)(query)
            self._next_turn = min(self._next_turn, turn or LATEST)
            if len(cache) >= CACHED_READS:
                del cache[next(iter(cache))]
            cache[key] = result  # if a write came meanwhile, into the cache that it dropped
        return cast("T", cache[key])

    @property
    def version(self) -> int:
        """It moves whenever the cache is dropped."""
        self._check_time()
        return self._version

    def _check_time(self) -> None:
        if self._next_turn is not LATEST and self._next_turn <= now():
            self._drop_cache()

    def _drop_cache(self) -> None:
        self._cache, self._next_turn = {}, LATEST
        self._version += 1
        self.changed.set()

    def _start_commit(self) -> None:
        group, self._waiting = self._waiting[:GROUP_SIZE], self._waiting[GROUP_SIZE:]
        self._is_committing = bool(group)
        if group:
            self._groups.put(group)

    def _write_groups(self) -> None:
        with self._writing.connect() as connection:
            while group := self._groups.get():
                _commit(connection, group)
                with suppress(RuntimeError):  # the service has stopped, and nobody waits
                    group[0].done.get_loop().call_soon_threadsafe(self._acknowledge, group)

    def _acknowledge(self, group: list[_Write]) -> None:
        self._start_commit()
        if any(write.stales_cache for write in group):
            self._drop_cache()
        for write in group:
            if write.done.cancelled():
                continue
            if write.error:
                write.done.set_exception(write.error)
            else:
                write.done.set_result(write.result)


def _commit(connection: Connection, group: list[_Write]) -> None:
    try:
        with dialect.transaction(connection, writes=True):
            for _, alike in groupby(group, lambda write: write.change):
                _apply(connection, list(alike))
    except Exception as error:  # noqa: BLE001 - every caller must hear, and the writer must live
        for write in group:
            write.error = StorageFailure(
                f"Nothing was stored, because the database could not be written: {_why(error)}."
            )
    for write in group:
        try:
            if write.afterwards and not write.error:
                write.afterwards(connection)
        except Exception as error:  # noqa: BLE001 - likewise
            write.error = StorageFailure(f"What was deleted is still in the database's files: {_why(error)}.")


def _why(error: Exception) -> object:
    cause = getattr(error, "orig", error)
    return cause if isinstance(cause, dialect.DriverError) else type(cause).__name__


def _apply(connection: Connection, writes: list[_Write]) -> None:
    try:
        with dialect.savepoint(connection):
            results = writes[0].change(connection, [write.item for write in writes])
    except Exception as error:
        if isinstance(error, OperationalError) or not dialect.in_transaction(connection):
            raise
        if len(writes) == 1:
            writes[0].error = error
        else:  # so that only the one at fault fails
            for write in writes:
                _apply(connection, [write])
    else:
        for write, result in zip(writes, results, strict=True):
            write.result = result
