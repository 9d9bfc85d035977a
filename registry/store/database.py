"""Connections, threads and the cache, so that the rest of the store is plain functions of a connection."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from typing import TypeVar, cast

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from registry.model.errors import Unavailable
from registry.model.time import LATEST, now
from registry.store.dialects.base import Dialect, Stales, Writes
from registry.store.internals import SIGNING_KEY, read_internal, write_internal
from registry.store.writer import Write, Writer

T = TypeVar("T")
Item = TypeVar("Item")

READER_THREADS = 4
CACHED_READS = 2048
SWEEP = "sweep is due"


class Database:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._peers = dialect.peers()
        self._writer = Writer(dialect, self._note_commit)
        self._reading = dialect.open_engine(writes=False)
        self._nearby = None if self._peers else self._reading.connect()
        self._readers = ThreadPoolExecutor(READER_THREADS, "reader")
        self._cache: dict[Hashable, object] = {}
        self._version = 0
        self._next_turn = LATEST  # when the first of the cached reads ends
        self._seen = Writes(-1, -1, -1)
        self._asking: asyncio.Task[None] | None = None
        self.is_shared = self._peers is not None
        self.names_version = 0  # it moves when the listings of entities may have changed
        self.commits = 0  # it moves with every write
        self.changed = asyncio.Event()
        self.erased = asyncio.Event()
        self.woken_by_peers = [self.changed]
        self.signing_key = self._read(lambda connection: read_internal(connection, SIGNING_KEY)) or b""

    def close(self) -> None:
        self._readers.shutdown()
        for link in (self._nearby, self._peers):
            if link:
                link.close()
        self._reading.dispose()
        self._writer.close()

    async def write(self, change: Callable[[Connection], T], *, stales: Stales = Stales.RECORDS) -> T:
        """Apply a change, all or nothing. It is on disk when this returns."""
        return await self.write_with_others(lambda connection, _: [change(connection)], None, stales=stales)

    async def write_with_others(
        self, change: Callable[[Connection, list[Item]], list[T]], item: Item, *, stales: Stales = Stales.RECORDS
    ) -> T:
        """`write`, for a change that takes many items in one call: this one, and those that queue up beside it."""
        result: T = await self._writer.queue(Write(change, item, asyncio.Future(), stales))
        return result

    async def erase(self, change: Callable[[Connection], None]) -> None:
        """`write`, for a deletion that must leave the disk too. `sweep` removes the last traces."""

        def noted(connection: Connection, _: list[None]) -> list[None]:
            change(connection)
            write_internal(connection, SWEEP, b"")
            return [None]

        await self._writer.queue(Write(noted, None, asyncio.Future(), Stales.RECORDS, self._dialect.after_erasing))
        self.erased.set()

    async def sweep(self) -> None:
        """If anything was erased since the last time. Other writes wait meanwhile."""

        def sweep(connection: Connection) -> None:
            self._dialect.sweep(connection)
            with self._dialect.transaction(connection, writes=True):
                write_internal(connection, SWEEP, None)

        if await self.read(lambda connection: read_internal(connection, SWEEP)) is not None:
            await self._writer.queue(
                Write(lambda _connection, items: items, None, asyncio.Future(), Stales.NOTHING, sweep)
            )

    async def read(self, query: Callable[[Connection], T]) -> T:
        """Run a query of any size, in a thread."""
        return await asyncio.get_running_loop().run_in_executor(self._readers, self._read, query)

    def _read(self, query: Callable[[Connection], T], *, may_reconnect: bool = True) -> T:
        try:
            with self._reading.connect() as connection, self._dialect.transaction(connection, writes=False):
                return query(connection)
        except DBAPIError as error:
            if error.connection_invalidated and may_reconnect:  # the server may only have restarted
                return self._read(query, may_reconnect=False)
            if self.is_shared and isinstance(error, OperationalError):
                raise Unavailable from None
            raise

    async def stream(self, query: Callable[[Connection], Generator[T, None, None]]) -> AsyncIterator[T]:
        """`read`, a piece at a time, and all of one moment."""

        def pieces() -> Generator[T, None, None]:
            with self._reading.connect() as connection, self._dialect.transaction(connection, writes=False):
                yield from query(connection)

        with closing(pieces()) as source, ThreadPoolExecutor(1, "streamer") as thread:
            while (piece := await asyncio.wrap_future(thread.submit(next, source, None))) is not None:
                yield piece

    async def look_up(self, query: Callable[[Connection], T]) -> T:
        """Run a small query by key. On a file, that takes less time than handing it to a thread would."""
        if self._nearby is None:
            return await self.read(query)
        with self._dialect.transaction(self._nearby, writes=False):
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

    async def catch_up(self) -> None:
        """Afterwards, this process knows of every write that another had acknowledged before."""
        if self._peers:
            if self._asking and not self._asking.done():  # it may have been answered too early
                await asyncio.wait([self._asking])
            if not self._asking or self._asking.done():  # those who waited together share the next
                self._asking = asyncio.create_task(self._ask_peers())
            await asyncio.shield(self._asking)

    async def _ask_peers(self) -> None:
        assert self._peers
        before, self._seen = self._seen, await self._peers.writes()
        if self._seen != before:
            self._note_commit(max(level for level in Stales if self._seen[level] != before[level]))
            for event in self.woken_by_peers:
                event.set()

    async def leads(self, duty: str) -> bool:
        """Whether this is the one process that has the duty."""
        return self._peers is None or await self._peers.leads(duty)

    def _note_commit(self, stales: Stales) -> None:
        self.commits += 1
        self.names_version += stales is Stales.NAMES
        if stales:
            self._drop_cache()

    def _check_time(self) -> None:
        if self._next_turn is not LATEST and self._next_turn <= now():
            self._drop_cache()

    def _drop_cache(self) -> None:
        self._cache, self._next_turn = {}, LATEST
        self._version += 1
        self.changed.set()
