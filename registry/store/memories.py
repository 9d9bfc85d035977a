"""Memories: the raw text, stored with the job that will analyse it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import Connection, RowMapping, bindparam, select
from sqlalchemy.exc import IntegrityError

from registry.model.access import OWNER, Caller, Right
from registry.model.errors import Conflict, NotFound
from registry.model.memory import Memory, MemoryStatus, NewMemory, Sensitivity
from registry.model.page import Page, page_of
from registry.model.time import IdMaker, now, utc
from registry.store.database import Database
from registry.store.jobs import Jobs, enqueue
from registry.store.namespaces import find_namespace
from registry.store.records import Query, given
from registry.store.tables import memories
from registry.store.visibility import visible_memories

Row = dict[str, Any]

_new_id = IdMaker("mem")
_INSERT = memories.insert()
_BY_EXTERNAL_ID = select(memories).where(
    memories.c.namespace == bindparam("namespace"), memories.c.external_id == bindparam("external_id")
)


@lru_cache(8)
def _by_id(caller: Caller) -> Query:
    return select(memories).where(memories.c.id == bindparam("id"), visible_memories(caller))


def _memory(row: RowMapping | Row) -> Memory:
    return msgspec.convert({**row["analysis"], **row}, Memory)


def _row(new: NewMemory, sensitivity: Sensitivity) -> Row:
    return msgspec.structs.asdict(new) | {
        "id": _new_id(),
        "status": "raw_only",
        "sensitivity": sensitivity,
        "created_at": now(),
        "occurred_at": new.occurred_at and utc(new.occurred_at),
        "analysis": {},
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
        _insert(connection, fresh)
    return firsts


def _insert(connection: Connection, rows: list[Row]) -> None:
    try:
        connection.execute(_INSERT, rows)
    except IntegrityError:
        for name in {row["namespace"] for row in rows}:
            find_namespace(connection, OWNER, name)
        raise
    enqueue(connection, "analyze", [row["id"] for row in rows])


def _missing(memory_id: str) -> NotFound:
    return NotFound(f"There is no memory {memory_id}.")


class Memories:
    def __init__(self, database: Database, jobs: Jobs) -> None:
        self._database = database
        self._jobs = jobs

    async def save(self, caller: Caller, items: Sequence[tuple[NewMemory, Sensitivity]]) -> list[Memory]:
        """Store all or none."""
        caller.require(Right.USE_MEMORIES)
        rows = [_row(new, sensitivity) for new, sensitivity in items]
        stored = await self._database.write_with_others(_save, rows, stales_cache=False)
        self._jobs.added.set()
        # A caller who repeats a secret knows its text, but may not read what was stored with it.
        return [
            _memory(first if first["sensitivity"] != "secret" or caller.role == "owner" else row | {"id": first["id"]})
            for row, first in zip(rows, stored, strict=True)
        ]

    async def get(self, caller: Caller, memory_id: str) -> Memory:
        caller.require(Right.USE_MEMORIES)
        row = await self._database.look_up(
            lambda connection: connection.execute(_by_id(caller), {"id": memory_id}).mappings().first()
        )
        if row is None:
            raise _missing(memory_id)
        return _memory(row)

    async def page(
        self, caller: Caller, limit: int, cursor: str | None, *, namespace: str | None, status: MemoryStatus | None
    ) -> Page[Memory]:
        caller.require(Right.USE_MEMORIES)
        query = select(memories).where(visible_memories(caller)).filter_by(**given(namespace=namespace, status=status))
        if cursor:
            query = query.where(memories.c.id < cursor)
        query = query.order_by(memories.c.id.desc()).limit(limit + 1)
        found = await self._database.read(
            lambda connection: [_memory(row) for row in connection.execute(query).mappings()]
        )
        return page_of(found, limit, lambda memory: memory.id)

    async def delete(self, caller: Caller, memory_id: str) -> None:
        caller.require(Right.FORGET)

        def change(connection: Connection) -> None:
            if not connection.execute(memories.delete().where(memories.c.id == memory_id)).rowcount:
                raise _missing(memory_id)

        await self._database.write(change, stales_cache=False)
