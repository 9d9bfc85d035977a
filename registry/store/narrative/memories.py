"""Memories: the raw text, stored with the job that will analyse it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Connection, RowMapping, bindparam, select

from registry.model.access import OWNER, Caller, Right
from registry.model.errors import Conflict, NotFound
from registry.model.memory import Correction, Memory, MemoryStatus, NewMemory, SavedMemory, Sensitivity
from registry.model.names import BUILT_IN_NAMESPACES
from registry.model.page import Page, page_of
from registry.model.time import IdMaker, now, utc
from registry.store.access.visibility import visible_memories
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.index.backlog import await_indexing
from registry.store.index.revisits import revisit
from registry.store.knowledge.namespaces import find_namespace
from registry.store.narrative.chats import cut_turn, note_sensitivity
from registry.store.narrative.jobs import Jobs, enqueue
from registry.store.records import Query, given
from registry.store.tables import entries, jobs, memories

Row = dict[str, Any]
M = TypeVar("M", bound=Memory)

_new_id = IdMaker("mem")
_INSERT = memories.insert()
_BY_EXTERNAL_ID = select(memories).where(
    memories.c.namespace == bindparam("namespace"), memories.c.external_id == bindparam("external_id")
)


@lru_cache(8)
def _by_id(caller: Caller) -> Query:
    return select(memories).where(memories.c.id == bindparam("id"), visible_memories(caller))


def _corrected(corrections: Row) -> list[str]:
    return [name for name in Correction.__struct_fields__ if name in corrections] if corrections else []


def _memory(row: RowMapping | Row, kind: type[M]) -> M:
    return msgspec.convert(
        {**row["analysis"], **row, **row["corrections"], "corrected": _corrected(row["corrections"])}, kind
    )


def _find(connection: Connection, caller: Caller, memory_id: str) -> RowMapping:
    if (row := connection.execute(_by_id(caller), {"id": memory_id}).mappings().first()) is None:
        raise NotFound(f"There is no memory {memory_id}.")
    return row


def memory_row(new: NewMemory, sensitivity: Sensitivity) -> Row:
    return msgspec.structs.asdict(new) | {
        "id": _new_id(),
        "status": "raw_only",
        "sensitivity": sensitivity,
        "created_at": now(),
        "occurred_at": new.occurred_at and utc(new.occurred_at),
        "analysis": {},
        "corrections": {},
        "category": None,
        "chat_id": None,
    }


def _save(connection: Connection, batches: list[list[Row]]) -> list[list[Row]]:
    """For each row, the one that is stored: itself, or the first that had its external_id."""
    named: dict[tuple[str, str], Row] = {}

    def first_of(row: Row) -> Row:
        if row["external_id"] is None:
            return row
        stored = connection.execute(_BY_EXTERNAL_ID, row).mappings().first()
        first = named.setdefault((row["namespace"], row["external_id"]), {**stored} if stored else row)
        if first["text"] != row["text"]:
            raise Conflict(f"The external_id {row['external_id']} already names another text in {row['namespace']}.")
        return first

    firsts = [[first_of(row) for row in rows] for rows in batches]
    if fresh := [row for row, first in zip(chain(*batches), chain(*firsts), strict=True) if row is first]:
        for name in {row["namespace"] for row in fresh}.difference(BUILT_IN_NAMESPACES):
            find_namespace(connection, OWNER, name)
        add_memories(connection, fresh, is_bulk=False)
    return firsts


def add_memories(connection: Connection, rows: list[Row], *, is_bulk: bool) -> None:
    if rows:
        connection.execute(_INSERT, rows)
        await_indexing(connection, (row["id"] for row in rows), is_bulk=is_bulk)
        enqueue(connection, "analyze", [row["id"] for row in rows if row["status"] == "raw_only"], is_bulk=is_bulk)


class Memories:
    def __init__(self, database: Database, queue: Jobs) -> None:
        self._database = database
        self._jobs = queue

    async def save(self, caller: Caller, items: Sequence[tuple[NewMemory, Sensitivity]]) -> list[SavedMemory]:
        """Store all or none."""
        caller.require(Right.USE_MEMORIES)
        rows = [memory_row(new, sensitivity) for new, sensitivity in items]
        stored = await self._database.write_with_others(_save, rows, stales=Stales.NOTHING)
        self._jobs.added["analyze"].set()
        self._database.changed.set()
        # A caller who repeats a secret knows its text, but may not read what was stored with it.
        shown = (
            first if first["sensitivity"] != "secret" or caller.role == "owner" else row | {"id": first["id"]}
            for row, first in zip(rows, stored, strict=True)
        )
        return [_memory(row, SavedMemory) for row in shown]

    async def get(self, caller: Caller, memory_id: str) -> Memory:
        caller.require(Right.USE_MEMORIES)
        return _memory(await self._database.look_up(lambda connection: _find(connection, caller, memory_id)), Memory)

    async def page(
        self, caller: Caller, limit: int, cursor: str | None, *, namespace: str | None, status: MemoryStatus | None
    ) -> Page[Memory]:
        caller.require(Right.USE_MEMORIES)
        query = select(memories).where(visible_memories(caller)).filter_by(**given(namespace=namespace, status=status))
        if status == "raw_only":  # each has a job, and few have
            query = query.where(memories.c.id.in_(select(jobs.c.memory_id)))
        if cursor:
            query = query.where(memories.c.id < cursor)
        query = query.order_by(memories.c.id.desc()).limit(limit + 1)
        found = await self._database.read(
            lambda connection: [_memory(row, Memory) for row in connection.execute(query).mappings()]
        )
        return page_of(found, limit, lambda memory: memory.id)

    async def correct(self, caller: Caller, memory_id: str, correction: Correction) -> Memory:
        caller.require(Right.TEND_MEMORIES)

        def change(connection: Connection) -> Memory:
            row = _find(connection, caller, memory_id)
            corrections = given(**row["corrections"] | msgspec.to_builtins(correction))
            values = {"corrections": corrections, "sensitivity": corrections.get("sensitivity", row["sensitivity"])}
            connection.execute(memories.update().where(memories.c.id == memory_id).values(values))
            note_sensitivity(connection, memory_id)
            return _memory({**row, **values}, Memory)

        return await self._database.write(change)

    async def reanalyze(self, caller: Caller, memory_id: str) -> Memory:
        """Its metadata stays until there is new. An analysis that is under way is discarded."""
        caller.require(Right.TEND_MEMORIES)

        def change(connection: Connection) -> Memory:
            row = _find(connection, caller, memory_id)
            connection.execute(memories.update().where(memories.c.id == memory_id).values(status="raw_only"))
            connection.execute(jobs.delete().where(jobs.c.memory_id == memory_id))
            enqueue(connection, "analyze", [memory_id])
            return _memory({**row, "status": "raw_only"}, Memory)

        memory = await self._database.write(change, stales=Stales.NOTHING)
        self._jobs.added["analyze"].set()
        return memory

    async def delete(self, caller: Caller, memory_id: str) -> None:
        caller.require(Right.TEND_MEMORIES)

        def change(connection: Connection) -> None:
            memory = _find(connection, caller, memory_id)
            revisit(connection, entries.c.memory_id == memory_id)
            connection.execute(memories.delete().where(memories.c.id == memory_id))
            note_forgotten(connection, mark_of(memory_id))
            if memory["chat_id"]:
                cut_turn(connection, memory)

        await self._database.erase(change)
