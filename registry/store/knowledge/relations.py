"""Relations between entities, and their history."""

import hashlib
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, RowMapping, and_, bindparam, select

from registry.model.access import Caller, Right
from registry.model.errors import NotFound
from registry.model.knowledge import NewRelation, Relation
from registry.model.machine import COLLECTED
from registry.model.names import split_reference
from registry.model.page import Page, page_of
from registry.model.time import LATEST, TICK, now, time_cursor, utc
from registry.store.access.visibility import visible_entities
from registry.store.database import Database
from registry.store.forgotten import note_forgotten, span_mark
from registry.store.knowledge.entities import find_entity
from registry.store.knowledge.history import Edit, History, holds_at
from registry.store.records import Query, given, record
from registry.store.tables import entities, relations

RELATION_HISTORY = History(relations, ("id",), lambda _row: True)

_subjects = entities.alias("subjects")
_objects = entities.alias("objects")


def relation_row(subject: RowMapping, predicate: str, target: RowMapping, source: str) -> dict[str, Any]:
    triple = f"{subject['namespace']}/{subject['key']} {predicate} {target['namespace']}/{target['key']}"
    return {
        "id": f"rel_{hashlib.sha256(triple.encode()).hexdigest()[:24]}",
        "subject_id": subject["id"],
        "predicate": predicate,
        "object_id": target["id"],
        "labels": [],
        "source": source,
        "recorded_at": now(),
    }


def visible_relations(caller: Caller) -> Query:
    """A relation is seen only by a caller who can see both of its ends."""
    ends = {
        name: (table.c.namespace + "/" + table.c.key).label(name)
        for name, table in (("subject", _subjects), ("object", _objects))
    }
    return (
        select(*(ends[name] if name in ends else relations.c[name] for name in Relation.__struct_fields__))
        .join_from(relations, _subjects, _subjects.c.id == relations.c.subject_id)
        .join(_objects, _objects.c.id == relations.c.object_id)
        .where(visible_entities(caller, _subjects), visible_entities(caller, _objects))
    )


@lru_cache(256)
def _touching(caller: Caller) -> Query:
    is_end = (relations.c.subject_id == bindparam("id")) | (relations.c.object_id == bindparam("id"))
    unended = relations.c.valid_to.is_(None) | (relations.c.valid_to > bindparam("moment"))
    found = visible_relations(caller).where(is_end, unended, relations.c.source != COLLECTED)
    return found.order_by(relations.c.predicate, _subjects.c.key, _objects.c.key)


def _is(table: FromClause, reference: str) -> ColumnElement[bool]:
    namespace, key = split_reference(reference)
    return and_(table.c.namespace == namespace, table.c.key == key)


def _edit(connection: Connection, relation_id: str, moment: datetime) -> Edit:
    spans = connection.execute(select(relations).where(relations.c.id == relation_id)).mappings().all()
    return RELATION_HISTORY.edit(connection, moment, spans)


def _missing(relation_id: str) -> NotFound:
    return NotFound(f"There is no relation {relation_id}.")


class Relations:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, caller: Caller, new: NewRelation) -> Relation:
        caller.require(Right.WRITE)

        def change(connection: Connection) -> Relation:
            subject, target = (
                find_entity(connection, caller, *split_reference(end)) for end in (new.subject, new.object)
            )
            row = relation_row(subject, new.predicate, target, new.source or "owner")
            edit = _edit(connection, row["id"], utc(new.valid_from or now()))
            stored = edit.affirm(row, given(labels=new.labels))
            edit.save()
            return record(Relation, stored | {"subject": new.subject, "object": new.object})

        return await self._database.write(change)

    async def page(
        self,
        caller: Caller,
        limit: int,
        cursor: str | None,
        *,
        subject: str | None = None,
        predicate: str | None = None,
        target: str | None = None,
        as_of: datetime | None = None,
    ) -> Page[Relation]:
        caller.require(Right.READ)
        statement = visible_relations(caller).where(holds_at(relations, utc(as_of or now())))
        for table, reference in ((_subjects, subject), (_objects, target)):
            if reference:
                statement = statement.where(_is(table, reference))
        if predicate:
            statement = statement.where(relations.c.predicate == predicate)
        statement = statement.where(relations.c.id > (cursor or "")).order_by(relations.c.id).limit(limit + 1)
        return page_of(await self._fetch(statement), limit, lambda relation: relation.id)

    async def touching(self, caller: Caller, namespace: str, key: str, as_of: datetime | None) -> list[Relation]:
        """Those of which the entity is either end, but for a machine's links to its components."""
        caller.require(Right.READ)

        def query(connection: Connection) -> tuple[list[Relation], datetime | None]:
            moment, entity = as_of or now(), find_entity(connection, caller, namespace, key)
            rows = connection.execute(_touching(caller), {"id": entity["id"], "moment": moment})
            spans = [Relation(*row) for row in rows]
            turns = [span.valid_from if span.valid_from > moment else span.valid_to for span in spans if not as_of]
            return [span for span in spans if span.valid_from <= moment], min(filter(None, turns), default=None)

        return await self._database.cached(("relations", caller, namespace, key, as_of), query)

    async def get(self, caller: Caller, relation_id: str) -> Relation:
        caller.require(Right.READ)
        statement = visible_relations(caller).where(relations.c.id == relation_id)
        # One that is yet to begin can be read, so that a post can always be read back.
        unended = relations.c.valid_to.is_(None) | (relations.c.valid_to > now())
        if not (found := await self._fetch(statement.where(unended).order_by(relations.c.valid_from).limit(1))):
            raise _missing(relation_id)
        return found[0]

    async def history(self, caller: Caller, relation_id: str, limit: int, cursor: datetime | None) -> Page[Relation]:
        caller.require(Right.READ)
        earlier = relations.c.valid_from < (utc(cursor) if cursor else LATEST + TICK)
        statement = visible_relations(caller).where(relations.c.id == relation_id, earlier)
        found = await self._fetch(statement.order_by(relations.c.valid_from.desc()).limit(limit + 1))
        if not found and not cursor:
            raise _missing(relation_id)
        return page_of(found, limit, lambda relation: time_cursor(relation.valid_from))

    async def delete(self, caller: Caller, relation_id: str, *, erase: bool) -> None:
        """End the relation now. With `erase`, its history goes too."""
        caller.require(Right.WRITE)

        def change(connection: Connection) -> None:
            moment = now()
            doomed = relations.delete().where(relations.c.id == relation_id)
            doomed = doomed if erase else doomed.where(relations.c.valid_from > moment)
            deleted = connection.scalars(doomed.returning(relations.c.valid_from)).all()
            edit = _edit(connection, relation_id, moment)
            if not deleted and not edit.held():
                raise _missing(relation_id)
            note_forgotten(connection, *(span_mark(relation_id, start) for start in deleted))
            edit.retract((relation_id,))
            edit.save()

        await (self._database.erase if erase else self._database.write)(change)

    async def _fetch(self, statement: Query) -> list[Relation]:
        return await self._database.read(lambda connection: [Relation(*row) for row in connection.execute(statement)])
