"""Keeps the rows of the search index in step with what they are derived from. It acts for the service itself."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, bindparam, exists, false, func, select, union_all

from registry.model.access import OWNER
from registry.model.index import Entry, Source, Text
from registry.model.knowledge import EntityWithFacts
from registry.model.time import EPOCH, now
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.index.backlog import await_indexing, next_waiting, stop_waiting
from registry.store.index.revisits import revisit
from registry.store.internals import read_internal, write_internal
from registry.store.knowledge.entities import BULK, present_of, with_facts
from registry.store.tables import backlog, documents, entities, entries, facts, memories, vectors

ENTITIES_AT_ONCE, FACTS_AT_ONCE = 50, 300
MOST_WORTH_WAITING_FOR = 2000  # sources that are missing from the index. More are indexed as an import's are.

_INSERT = entries.insert()
_NEXT_DUE = select(func.min(entities.c.index_due)).where(entities.c.index_due > BULK)
_OF_FACTS = select(entries.c.id, entries.c.fact, entries.c.heading, entries.c.text, entries.c.details).where(
    entries.c.entity_id == bindparam("id")
)
_SET_DUE = entities.update().where(entities.c.id == bindparam("entity"))
_AFTER = (
    select(entries.c.id, entries.c.terms, entries.c.details, vectors.c.vector)
    .outerjoin_from(entries, vectors)
    .where(entries.c.id > bindparam("after"))
    .order_by(entries.c.id)
    .limit(bindparam("count"))
)
_LAST_BATCH = select(func.coalesce(func.max(vectors.c.batch), 0))
_EXTENT = select(
    select(func.count()).where(backlog.c.is_bulk == false()).scalar_subquery(),
    select(func.coalesce(func.max(entries.c.id), 0)).scalar_subquery(),
    _LAST_BATCH.scalar_subquery(),
)
_UNINDEXED = union_all(
    *(
        select(table.c.id).where(
            ~exists().where(entries.c[column] == table.c.id),
            ~exists().where(backlog.c.is_bulk.in_((False, True)), backlog.c.id == table.c.id),
        )
        for table, column in ((memories, "memory_id"), (documents, "document_id"))
    )
)


class Extent(NamedTuple):
    waiting: int  # sources that a recall waits for
    last_entry: int
    last_batch: int  # of vectors


def _insert(connection: Connection, made: Sequence[Entry]) -> None:
    if made:
        connection.execute(_INSERT, [msgspec.structs.asdict(entry) for entry in made])


def _unchanged(connection: Connection, sources: dict[str, Source | None]) -> tuple[set[str], set[str]]:
    """The ids of those that are still as they were read, and of those that are stored but have changed."""
    texts = {name: (source.hash, source.title) for name, source in sources.items() if isinstance(source, Text)}
    if not texts:
        return set(connection.scalars(select(memories.c.id).where(memories.c.id.in_(sources)))), set()
    rows = connection.execute(
        select(documents.c.id, documents.c.hash, documents.c.title).where(documents.c.id.in_(texts))
    )
    is_same = {name: texts[name] == (digest, title) for name, digest, title in rows}
    return {name for name in is_same if is_same[name]}, {name for name in is_same if not is_same[name]}


class Entries:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.changed: asyncio.Event = database.changed
        self.imported = asyncio.Event()  # by this process

    async def open(self, version: int) -> None:
        """Drop an index of another version, and queue all that is not in the index."""

        def reset(connection: Connection) -> None:
            if not is_usable(connection):  # unless another process has just done it
                connection.execute(entries.delete())
                revisit(connection, None)
                is_bulk = (
                    connection.execute(select(func.count()).select_from(facts)).scalar_one() > MOST_WORTH_WAITING_FOR
                )
                connection.execute(entities.update().values(index_due=BULK if is_bulk else EPOCH))
                write_internal(connection, "index version", b"%d" % version)

        def queue(connection: Connection) -> None:
            ids = connection.scalars(_UNINDEXED).all()
            await_indexing(connection, ids, is_bulk=len(ids) > MOST_WORTH_WAITING_FOR)

        def is_usable(connection: Connection) -> bool:
            has_entries = connection.scalar(select(entries.c.id).limit(1)) is not None
            return has_entries and read_internal(connection, "index version") == b"%d" % version

        if not await self._database.read(is_usable):
            await self._database.write(reset)
        if await self._database.read(lambda connection: connection.scalar(_UNINDEXED.limit(1))):
            await self._database.write(queue, stales=Stales.NOTHING)
        self.imported.set()

    async def extent(self) -> Extent:
        return await self._database.look_up(lambda connection: Extent(*connection.execute(_EXTENT).one()))

    async def index_next(self, describe: Callable[[list[Source]], Awaitable[list[Entry]]], *, is_bulk: bool) -> int:
        """The next few that wait, and how many they were. A document that changes meanwhile goes on waiting."""

        def change(connection: Connection) -> None:
            same, changed = _unchanged(connection, sources)
            ours = same & stop_waiting(connection, list(sources.keys() - changed))  # another process may be first
            _insert(connection, [entry for entry in made if (entry.memory_id or entry.document_id) in ours])

        if sources := await self._database.read(lambda connection: next_waiting(connection, is_bulk=is_bulk)):
            made = await describe([source for source in sources.values() if source])
            await self._database.write(change, stales=Stales.NOTHING)
        return len(sources)

    async def entities_due(self) -> datetime | None:
        """When the next entity needs indexing: at once after a change, or when a fact of it begins or ends."""
        due: datetime | None = await self._database.cached(
            "due", lambda connection: (connection.scalar(_NEXT_DUE), None)
        )
        return due

    async def index_entities(self, describe: Callable[[int, EntityWithFacts], list[Entry]], *, is_bulk: bool) -> bool:
        """The next few that are due, if there are any. An entry that would be the same stays, with its vector."""
        due = select(entities).where(entities.c.index_due.between(*((BULK, BULK) if is_bulk else (EPOCH, now()))))

        def change(connection: Connection) -> None:
            turns, new, gone = [], list[Entry](), list[int]()
            for row in connection.execute(due.limit(ENTITIES_AT_ONCE)).mappings().all():
                entity, turn = with_facts(connection, OWNER, row, present_of(row))
                old = {tuple(rest): id_ for id_, *rest in connection.execute(_OF_FACTS, {"id": row["id"]})}
                new += [
                    e for e in describe(row["id"], entity) if not old.pop((e.fact, e.heading, e.text, e.details), 0)
                ]
                gone += old.values()
                turns.append({"entity": row["id"], "index_due": turn})
                if len(new) + len(gone) >= FACTS_AT_ONCE:
                    break
            if turns:
                revisit(connection, entries.c.entity_id.in_([turn["entity"] for turn in turns]))
                connection.execute(entries.delete().where(entries.c.id.in_(gone)))
                connection.execute(_SET_DUE, turns)
                _insert(connection, new)

        if is_bulk and not await self._database.look_up(lambda connection: connection.scalar(due.limit(1))):
            return False
        await self._database.write(change)
        return True

    async def after(self, entry_id: int, count: int) -> Sequence[Row[*tuple[Any, ...]]]:
        """The id, terms, details and vector of each."""
        bounds = {"after": entry_id, "count": count}
        return await self._database.read(lambda connection: connection.execute(_AFTER, bounds).all())

    async def put_vectors(self, made: dict[int, bytes]) -> None:
        def change(connection: Connection) -> None:
            batch = int(read_internal(connection, "vector batch") or 0) + 1  # which no deletion takes back
            write_internal(connection, "vector batch", b"%d" % batch)
            connection.execute(vectors.delete().where(vectors.c.entry_id.in_(made)))
            if stored := connection.scalars(select(entries.c.id).where(entries.c.id.in_(made))).all():
                rows = [{"entry_id": id_, "vector": made[id_], "batch": batch} for id_ in stored]
                connection.execute(vectors.insert(), rows)

        await self._database.write(change, stales=Stales.NOTHING)

    async def vectors_between(self, after: int, last: int) -> dict[int, bytes]:
        """Of those batches, by entry."""
        query = select(vectors.c.entry_id, vectors.c.vector).where(vectors.c.batch > after, vectors.c.batch <= last)
        return await self._database.read(lambda connection: dict(connection.execute(query).tuples().all()))

    async def embedder(self) -> bytes | None:
        """What was noted of the model that made the vectors."""
        return await self._database.read(lambda connection: read_internal(connection, "embedder"))

    async def change_embedder(self, note: bytes) -> None:
        def change(connection: Connection) -> None:
            connection.execute(vectors.delete())
            write_internal(connection, "embedder", note)

        await self._database.write(change, stales=Stales.NOTHING)
