"""Machines, and what is known of each."""

import asyncio
from datetime import datetime, timedelta
from functools import partial

import msgspec
from sqlalchemy import Connection, RowMapping, select

from collectors.scrub import scrub
from collectors.snapshot import Outcome, Snapshot
from registry.model.access import Caller, Right
from registry.model.attention import GROWTH_WINDOW, concerns
from registry.model.errors import NotFound, TooLarge
from registry.model.machine import Change, Machine, MachineStatus, Receipt, StoredSnapshot
from registry.model.names import MACHINES, MAX_FACTS_PER_SNAPSHOT
from registry.model.page import Page, page_of
from registry.model.time import EARLIEST, now, utc
from registry.store.access.visibility import visible_entities
from registry.store.database import Database
from registry.store.hardware.changes import cursor_of, find_changes, position_of
from registry.store.hardware.snapshots import machine_row, store_snapshot
from registry.store.knowledge.entities import find_entity, present_of, with_facts
from registry.store.tables import entities, machines

STATUSES_LAST = timedelta(hours=1)  # a machine falls silent with no write


def _outcomes(row: RowMapping | None) -> dict[str, Outcome]:
    return msgspec.convert(row["snapshot"]["collectors"] if row else {}, dict[str, Outcome])


def machine_statuses(connection: Connection, caller: Caller) -> list[MachineStatus]:
    query = select(entities.c.key, machines).join_from(machines, entities).where(visible_entities(caller))
    rows = connection.execute(query.order_by(entities.c.key)).mappings()
    return [
        MachineStatus(
            row["key"],
            row["collected_at"],
            _outcomes(row),
            concerns(
                _describe(connection, caller, row["key"])[0],
                row["collected_at"],
                find_changes(connection, caller, now() - GROWTH_WINDOW, now(), machine=row["key"]),
            ),
        )
        for row in rows.all()
    ]


def _describe(
    connection: Connection, caller: Caller, name: str, as_of: datetime | None = None
) -> tuple[Machine, datetime | None]:
    entity = find_entity(connection, caller, MACHINES, name)
    parts = select(entities).filter_by(machine_id=entity["id"]).order_by(entities.c.name)
    parts = parts if as_of else parts.filter_by(retired_at=None)
    rows = [entity, *connection.execute(parts).mappings()]
    read = [with_facts(connection, caller, row, as_of or present_of(row)) for row in rows]
    machine = Machine(
        read[0][0],
        [part for part, _ in read[1:] if part.facts or not as_of],
        _outcomes(machine_row(connection, entity)),
    )
    return machine, min((turn for _, turn in read if turn and not as_of), default=None)


class Machines:
    def __init__(self, database: Database, secret: bytes) -> None:
        self._database = database
        self._secret = secret

    async def post(self, caller: Caller, snapshot: Snapshot) -> StoredSnapshot:
        caller.require(Right.POST_SNAPSHOTS)
        caller.require_machine(snapshot.machine)
        if sum(map(len, snapshot.all_facts())) > MAX_FACTS_PER_SNAPSHOT:
            raise TooLarge(f"A snapshot holds at most {MAX_FACTS_PER_SNAPSHOT:,} facts.")
        receipt = Receipt(snapshot.machine, utc(snapshot.collected_at), snapshot.digest())
        scrubbed = await asyncio.to_thread(scrub, snapshot, self._secret)
        return await self._database.write(lambda connection: store_snapshot(connection, scrubbed, receipt))

    async def receipt(self, caller: Caller, name: str) -> Receipt:
        caller.require(Right.READ_RECEIPTS)
        caller.require_machine(name)
        query = select(machines.c.receipt).join_from(machines, entities).where(entities.c.key == name)
        if (receipt := await self._database.look_up(lambda connection: connection.scalar(query))) is None:
            raise NotFound(f"No snapshot of {name} has been stored.")
        return msgspec.convert(receipt, Receipt)

    async def statuses(self, caller: Caller) -> list[MachineStatus]:
        caller.require(Right.READ_STATUS)
        return await self._database.cached(
            ("statuses", caller),
            lambda connection: (machine_statuses(connection, caller), now() + STATUSES_LAST),
            is_small=False,
        )

    async def describe(self, caller: Caller, name: str, as_of: datetime | None = None) -> Machine:
        caller.require(Right.READ)
        query = partial(_describe, caller=caller, name=name, as_of=as_of)
        return await self._database.cached(("machine", caller, name, as_of), query, is_small=not as_of)

    async def changes_of(self, caller: Caller, name: str, since: datetime | None, limit: int) -> list[Change]:
        """The newest first."""
        caller.require(Right.READ)

        def query(connection: Connection) -> tuple[list[Change], datetime | None]:
            found = find_changes(connection, caller, since or EARLIEST, now(), machine=name, limit=limit)
            return found, _describe(connection, caller, name)[1]

        return await self._database.cached(("changes", caller, name, since, limit), query, is_small=False)

    async def changes(
        self, caller: Caller, machine: str | None, since: datetime | None, limit: int, cursor: str | None
    ) -> Page[Change]:
        caller.require(Right.READ)
        find = partial(
            find_changes,
            caller=caller,
            since=utc(since or EARLIEST),
            until=now(),
            machine=machine,
            before=position_of(cursor) if cursor else None,
            limit=limit + 1,
        )
        return page_of(await self._database.read(find), limit, cursor_of)
