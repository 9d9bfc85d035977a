"""Stores the facts of a table. One that was changed or ended here since the table was last imported stays so."""

from sqlalchemy import RowMapping, bindparam, select

from registry.model.errors import Conflict
from registry.model.imports import FactRow, Outcome
from registry.model.knowledge import IMPORTED, NewFact
from registry.model.names import split_reference
from registry.model.time import now, utc
from registry.store.dialects.base import Stales
from registry.store.forgotten import mark_of
from registry.store.knowledge.entities import BULK, add_entity, index_as_bulk
from registry.store.knowledge.facts import canonical, put_fact
from registry.store.knowledge.history import holds_at
from registry.store.knowledge.namespaces import ensure_namespace
from registry.store.tables import entities, facts
from registry.store.transfer.knowledge import with_sound_values
from registry.store.transfer.merge import Merge, entity_marks
from registry.store.writer import stale

_OF_KEY = select(facts).where(facts.c.entity_id == bindparam("id"), facts.c.key == bindparam("fact"))
_HELD = _OF_KEY.where(holds_at(facts, bindparam("moment", type_=facts.c.valid_from.type)))
_LAST_IMPORTED = _OF_KEY.where(facts.c.source == IMPORTED).order_by(facts.c.valid_from.desc()).limit(1)
_ENTITY = select(entities).where(entities.c.id == bindparam("id"))


def merge_fact_rows(merge: Merge, items: list[FactRow]) -> None:
    secrets = {id(row): row for row in items if merge.sortings[id(row)].holds_secret}
    for row in secrets.values():
        merge.skip(
            row, 'It looks like a secret, and assistants can read every fact. "lkr save" keeps a secret from them'
        )
    rows = with_sound_values(merge, [row for row in items if id(row) not in secrets])
    stored = merge.entities(row.entity for row in rows)
    barred = merge.forgotten(mark for row in rows for mark in _marks(row))
    for row in rows:
        if row.entity not in stored and entity_marks(row.entity)[0] not in barred:
            namespace, key = split_reference(row.entity)
            ensure_namespace(merge.connection, namespace)
            stored[row.entity] = add_entity(
                merge.connection, namespace, key, entity_type=row.entity_type, index_due=BULK
            )
        try:
            entity = stored.get(row.entity)
            merge.tally.count("facts", _put(merge, entity, row, _marks(row)[0] in barred) if entity else "forgotten")
        except Conflict as error:
            merge.skip(row, str(error).rstrip("."))
    index_as_bulk(merge.connection, (stored[name] for name in stored.keys() & {row.entity for row in rows}))
    stale(merge.connection, Stales.RECORDS)


def _marks(row: FactRow) -> list[str]:
    return [mark_of(IMPORTED, row.entity, row.key), mark_of("entity", row.entity)]


def _is_same(span: RowMapping, row: FactRow) -> bool:
    return canonical(span["value"]) == canonical(row.value) and row.unit in (None, span["unit"])


def _put(merge: Merge, entity: RowMapping, row: FactRow, was_erased: bool) -> Outcome:
    connection, place = merge.connection, {"id": entity["id"], "fact": row.key}
    held = connection.execute(_HELD, place | {"moment": utc(row.valid_from or now())}).mappings().first()
    if held and _is_same(held, row):
        if row.labels in (None, held["labels"]) and (row.visibility != "private" or held["visibility"] == "private"):
            return "already_there"  # and what the owner has made private here stays so
        row.visibility = row.visibility if row.visibility == "private" else None
    elif was_erased:
        return "forgotten"
    elif row.valid_from and not merge.revives:  # a value for the same moment would be replaced, even in the history
        if held and held["valid_from"] == utc(row.valid_from) and held["source"] != IMPORTED:
            return "forgotten"
    elif not merge.revives:
        last = connection.execute(_LAST_IMPORTED, place).mappings().first()
        if last and _is_same(last, row):
            return "forgotten"
    new = NewFact(row.value, row.unit, row.labels, row.visibility, row.valid_from, IMPORTED)
    put_fact(connection, connection.execute(_ENTITY, place).mappings().one(), row.key, new)
    return "updated" if held else "stored"
