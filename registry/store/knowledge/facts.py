"""Facts and their history."""

from collections.abc import Hashable
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, RowMapping, and_, bindparam, func, select

from registry.model.access import Caller, Right
from registry.model.errors import Conflict, NotFound
from registry.model.knowledge import IMPORTED, Fact, NewFact
from registry.model.names import MAX_FACTS_PER_ENTITY
from registry.model.page import Page, page_of
from registry.model.time import LATEST, TICK, now, time_cursor, utc
from registry.store.access.visibility import visible_facts
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.forgotten import mark_of, note_forgotten, span_mark
from registry.store.knowledge.entities import STALE, find_entity, present_of
from registry.store.knowledge.history import Details, History, holds_at
from registry.store.records import columns_of, given, record
from registry.store.tables import entities, facts, readings
from registry.store.writer import stale


def canonical(value: Any) -> bytes:
    """Values are compared as JSON, because 1, 1.0 and True are equal in Python."""
    return msgspec.json.encode(value, order="sorted")


def _value_of(row: Details) -> Hashable:
    return canonical(row["value"]), row["unit"]


FACT_HISTORY = History(facts, ("entity_id", "key"), _value_of)

_OF_KEY = select(facts).where(facts.c.entity_id == bindparam("id"), facts.c.key == bindparam("fact"))
_UP_TO = _OF_KEY.where(facts.c.valid_from <= bindparam("moment")).order_by(facts.c.valid_from.desc()).limit(2)
_AFTER = _OF_KEY.where(facts.c.valid_from > bindparam("moment")).order_by(facts.c.valid_from).limit(1)
_COUNT = select(func.count()).where(facts.c.entity_id == bindparam("id"), facts.c.valid_to.is_(None))
_TOUCH = entities.update().where(entities.c.id == bindparam("entity")).values(written_at=bindparam("moment"), **STALE)


def fact_row(entity_id: int, key: str, value: Any, source: str, before: Details | None) -> dict[str, Any]:
    """A new value's row. Labels are words for the key, so they carry over from the value before."""
    row = {"entity_id": entity_id, "key": key, "value": value, "unit": None, "source": source, "recorded_at": now()}
    return row | {"labels": before["labels"] if before else [], "visibility": "private"}


def check_room(entity: RowMapping, fact_count: int) -> None:
    if fact_count > MAX_FACTS_PER_ENTITY:
        name = f"{entity['namespace']}/{entity['key']}"
        raise Conflict(f"An entity holds at most {MAX_FACTS_PER_ENTITY:,} facts, and {name} is full.")


def _spans_around(connection: Connection, entity: RowMapping, fact: str, moment: datetime) -> list[RowMapping]:
    """The latest spans up to the moment, newest first, and then the next one."""
    place = {"id": entity["id"], "fact": fact, "moment": moment}
    return [*connection.execute(_UP_TO, place).mappings(), *connection.execute(_AFTER, place).mappings()]


def _advance(connection: Connection, entity: RowMapping) -> datetime:
    """The present, and later than every earlier write to the entity."""
    moment: datetime = max(now(), entity["written_at"] + TICK)
    connection.execute(_TOUCH, {"entity": entity["id"], "moment": moment})
    if entity["machine_id"]:  # a component is listed by its model too
        stale(connection, Stales.NAMES)
    return moment


def _of_key(entity: RowMapping, fact: str) -> ColumnElement[bool]:
    return and_(facts.c.entity_id == entity["id"], facts.c.key == fact)


def _missing(entity: RowMapping, fact: str) -> NotFound:
    return NotFound(f"{entity['namespace']}/{entity['key']} has no fact {fact}.")


def put_fact(connection: Connection, entity: RowMapping, fact: str, new: NewFact, keeps_unit: bool = True) -> Fact:
    """With `keeps_unit`, a value that is repeated with no unit has the one that it had."""
    present = _advance(connection, entity)
    moment = utc(new.valid_from) if new.valid_from else present
    spans = _spans_around(connection, entity, fact, moment)
    edit = FACT_HISTORY.edit(connection, moment, spans)
    held = edit.held().get((entity["id"], fact))
    if held is None:
        check_room(entity, connection.execute(_COUNT, {"id": entity["id"]}).scalar_one() + 1)
    row = fact_row(entity["id"], fact, new.value, new.source or "owner", {**spans[0]} if spans else None)
    repeated = held and canonical(held["value"]) == canonical(new.value)
    row["unit"] = new.unit or (held["unit"] if held and repeated and keeps_unit else None)
    stored = edit.affirm(row, given(labels=new.labels, visibility=new.visibility))
    edit.save()
    if new.visibility == "private":
        shown = and_(_of_key(entity, fact), facts.c.visibility == "public")
        connection.execute(facts.update().where(shown).values(visibility="private"))
    return record(Fact, stored)


def _erase(connection: Connection, entity: RowMapping, fact: str) -> int:
    reference = f"{entity['namespace']}/{entity['key']}"
    spans = connection.execute(
        facts.delete().where(_of_key(entity, fact)).returning(facts.c.valid_from, facts.c.source)
    ).all()
    days = connection.execute(readings.delete().filter_by(entity_id=entity["id"], key=fact)).rowcount
    marks = [span_mark(f"{reference}/{fact}", span.valid_from) for span in spans]
    marks += [mark_of(IMPORTED, reference, fact) for span in spans if span.source == IMPORTED]
    note_forgotten(connection, *marks, *([mark_of("readings", reference, fact)] if days else []))
    return len(spans) + days


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(
        self, caller: Caller, namespace: str, key: str, fact: str, new: NewFact, *, keeps_unit: bool = True
    ) -> Fact:
        caller.require(Right.WRITE)
        return await self._database.write(
            lambda connection: put_fact(
                connection, find_entity(connection, caller, namespace, key), fact, new, keeps_unit
            )
        )

    async def get(self, caller: Caller, namespace: str, key: str, fact: str, as_of: datetime | None) -> Fact:
        caller.require(Right.READ)

        def query(connection: Connection) -> Fact:
            entity = find_entity(connection, caller, namespace, key)
            moment = utc(as_of) if as_of else present_of(entity)
            statement = select(*columns_of(Fact, facts)).where(_of_key(entity, fact), visible_facts(caller))
            latest = statement.where(holds_at(facts, moment)).order_by(facts.c.valid_from.desc()).limit(1)
            if (row := connection.execute(latest).first()) is None:
                raise _missing(entity, fact)
            return Fact(*row)

        return await self._database.read(query)

    async def history(
        self, caller: Caller, namespace: str, key: str, fact: str, limit: int, cursor: datetime | None
    ) -> Page[Fact]:
        caller.require(Right.READ)

        def query(connection: Connection) -> tuple[list[Fact], None]:
            entity = find_entity(connection, caller, namespace, key)
            statement = (
                select(*columns_of(Fact, facts))
                .where(_of_key(entity, fact), visible_facts(caller))
                .where(facts.c.valid_from < (utc(cursor) if cursor else LATEST + TICK))
                .order_by(facts.c.valid_from.desc())
                .limit(limit + 1)
            )
            found = [Fact(*row) for row in connection.execute(statement)]
            if not found and not cursor:
                raise _missing(entity, fact)
            return found, None

        spans = await self._database.cached(
            ("history", caller, namespace, key, fact, limit, cursor), query, is_small=False
        )
        return page_of(spans, limit, lambda item: time_cursor(item.valid_from))

    async def delete(self, caller: Caller, namespace: str, key: str, fact: str, *, erase: bool) -> None:
        """End the fact now, and drop values set for later. With `erase`, its history goes too."""
        caller.require(Right.WRITE)

        def change(connection: Connection) -> None:
            entity = find_entity(connection, caller, namespace, key)
            moment = _advance(connection, entity)
            if erase:
                deleted = _erase(connection, entity, fact)
            else:
                deleted = connection.execute(
                    facts.delete().where(_of_key(entity, fact), facts.c.valid_from > moment)
                ).rowcount
            edit = FACT_HISTORY.edit(connection, moment, _spans_around(connection, entity, fact, moment))
            if not deleted and not edit.held():
                raise _missing(entity, fact)
            edit.retract((entity["id"], fact))
            edit.save()

        await (self._database.erase if erase else self._database.write)(change)
