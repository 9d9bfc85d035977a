"""Keeps the rows of the search index in step with what they are derived from. It acts for the service itself."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, String, Table, bindparam, exists, func, select

from registry.model.access import OWNER
from registry.model.document import Document
from registry.model.index import Entry, headed
from registry.model.knowledge import EntityWithFacts
from registry.model.memory import RawMemory
from registry.model.time import now
from registry.store.database import Database
from registry.store.entities import STALE, present_of, with_facts
from registry.store.internals import read_internal, write_internal
from registry.store.records import columns_of
from registry.store.tables import documents, entities, entries, memories, vectors

MEMORIES_AT_ONCE, CHARACTERS_AT_ONCE, ENTITIES_AT_ONCE = 500, 500_000, 20

_IDS = bindparam("ids", type_=String, expanding=True)
_RAW = select(*columns_of(RawMemory, memories)).where(memories.c.id.in_(_IDS)).order_by(memories.c.id)
_LACKING = select(memories.c.id).where(memories.c.id.in_(_IDS), ~exists().where(entries.c.memory_id == memories.c.id))
_INSERT = entries.insert()
_NEXT_DUE = select(func.min(entities.c.index_due))
_AFTER = (
    select(entries.c.id, entries.c.terms, entries.c.details, vectors.c.vector)
    .outerjoin_from(entries, vectors)
    .where(entries.c.id > bindparam("after"))
    .order_by(entries.c.id)
    .limit(bindparam("count"))
)


def _insert(connection: Connection, made: Sequence[Entry]) -> None:
    if made:
        connection.execute(_INSERT, [msgspec.structs.asdict(entry) for entry in made])


def _unindexed(connection: Connection, table: Table, column: str) -> dict[str, None]:
    lacking = select(table.c.id).where(~exists().where(entries.c[column] == table.c.id)).order_by(table.c.id)
    return dict.fromkeys(connection.scalars(lacking))


class Entries:
    """What awaits indexing is remembered only in memory, so that a save writes nothing more. `open` finds it again."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._memories: dict[str, None] = {}
        self._documents: dict[str, None] = {}
        self.changed: asyncio.Event = database.changed

    def expect_memories(self, ids: Sequence[str]) -> None:
        self._memories.update(dict.fromkeys(ids))
        self.changed.set()

    def expect_document(self, document_id: str) -> None:
        self._documents[document_id] = None
        self.changed.set()

    @property
    def waiting(self) -> int:
        return len(self._memories) + len(self._documents)

    async def open(self, version: int) -> None:
        """Drop an index of another version, and find all that is not in the index."""

        def reset(connection: Connection) -> None:
            connection.execute(entries.delete())
            connection.execute(entities.update().values(STALE))
            write_internal(connection, "index version", b"%d" % version)

        def find(connection: Connection) -> tuple[dict[str, None], dict[str, None]]:
            return _unindexed(connection, memories, "memory_id"), _unindexed(connection, documents, "document_id")

        def is_usable(connection: Connection) -> bool:
            has_entries = connection.scalar(select(entries.c.id).limit(1)) is not None
            return has_entries and read_internal(connection, "index version") == b"%d" % version

        if not await self._database.read(is_usable):
            await self._database.write(reset)
        found_memories, found_documents = await self._database.read(find)
        self._memories, self._documents = found_memories | self._memories, found_documents | self._documents

    async def index_memories(self, describe: Callable[[list[RawMemory]], Awaitable[list[Entry]]]) -> None:
        """The next few that wait."""
        ids = list(islice(self._memories, MEMORIES_AT_ONCE))

        def read(connection: Connection) -> list[RawMemory]:
            found, characters = [], 0
            with connection.execute(_RAW, {"ids": ids}) as rows:
                for row in rows:
                    found.append(RawMemory(*row))
                    if (characters := characters + len(row.text)) > CHARACTERS_AT_ONCE:
                        ids[:] = [memory_id for memory_id in ids if memory_id <= row.id]
                        break
            return found

        def change(connection: Connection) -> None:
            lacking = set(connection.scalars(_LACKING, {"ids": ids}))  # not one that has been forgotten meanwhile
            _insert(connection, [entry for entry in made if entry.memory_id in lacking])

        if ids:
            made = await describe(await self._database.read(read))
            await self._database.write(change, stales_cache=False)
            for memory_id in ids:
                del self._memories[memory_id]

    async def index_document(self, describe: Callable[[Document], list[Entry]]) -> None:
        """The next that waits. If it changes meanwhile, it waits again."""
        if not self._documents:
            return
        del self._documents[document_id := next(iter(self._documents))]
        by_id = select(*columns_of(Document, documents)).where(documents.c.id == document_id)

        def change(connection: Connection) -> None:
            if connection.scalar(by_id.with_only_columns(documents.c.updated_at)) == document.updated_at:
                connection.execute(entries.delete().where(entries.c.document_id == document_id))
                _insert(connection, made)

        try:
            if row := await self._database.read(lambda connection: connection.execute(by_id).first()):
                made = await asyncio.to_thread(describe, document := Document(*row))
                await self._database.write(change)
        except BaseException:
            self._documents[document_id] = None
            raise

    async def entities_due(self) -> datetime | None:
        """When the next entity needs indexing: at once after a change, or when a fact of it begins or ends."""
        due: datetime | None = await self._database.cached(
            "due", lambda connection: (connection.scalar(_NEXT_DUE), None)
        )
        return due

    async def index_entities(self, describe: Callable[[int, EntityWithFacts], list[Entry]]) -> None:
        """The next few that are due. An entry that would be the same stays, with its vector."""

        def change(connection: Connection) -> None:
            due = select(entities).where(entities.c.index_due <= now()).limit(ENTITIES_AT_ONCE)
            for row in connection.execute(due).mappings().all():
                entity, turn = with_facts(connection, OWNER, row, present_of(row))
                stored = select(entries.c.id, entries.c.fact, entries.c.heading, entries.c.text, entries.c.details)
                old = {tuple(rest): id_ for id_, *rest in connection.execute(stored.filter_by(entity_id=row["id"]))}
                made = describe(row["id"], entity)
                _insert(connection, [e for e in made if not old.pop((e.fact, e.heading, e.text, e.details), None)])
                if old:
                    connection.execute(entries.delete().where(entries.c.id.in_(old.values())))
                connection.execute(entities.update().where(entities.c.id == row["id"]).values(index_due=turn))

        await self._database.write(change)

    async def after(self, entry_id: int, count: int) -> Sequence[Row[*tuple[Any, ...]]]:
        """The id, terms, details and vector of each."""
        bounds = {"after": entry_id, "count": count}
        return await self._database.read(lambda connection: connection.execute(_AFTER, bounds).all())

    async def texts(self, ids: Sequence[int]) -> dict[int, str]:
        query = select(entries.c.id, entries.c.heading, entries.c.text).where(entries.c.id.in_(ids))
        rows = await self._database.read(lambda connection: connection.execute(query).all())
        return {entry_id: headed(heading, text) for entry_id, heading, text in rows}

    async def put_vectors(self, made: dict[int, bytes]) -> None:
        def change(connection: Connection) -> None:
            connection.execute(vectors.delete().where(vectors.c.entry_id.in_(made)))
            if stored := connection.scalars(select(entries.c.id).where(entries.c.id.in_(made))).all():
                connection.execute(vectors.insert(), [{"entry_id": id_, "vector": made[id_]} for id_ in stored])

        await self._database.write(change, stales_cache=False)

    async def embedder(self) -> bytes | None:
        """What was noted of the model that made the vectors."""
        return await self._database.read(lambda connection: read_internal(connection, "embedder"))

    async def change_embedder(self, note: bytes) -> None:
        def change(connection: Connection) -> None:
            connection.execute(vectors.delete())
            write_internal(connection, "embedder", note)

        await self._database.write(change, stales_cache=False)
