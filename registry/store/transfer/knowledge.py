"""Merges an export's namespaces, entities, facts, relations and machines with those that are here."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, select

from registry.model import export as lines
from registry.model.names import MACHINES, OWNER_ENTITY, check_value
from registry.model.readings import MOST_POINTS_A_DAY, Day, day_of
from registry.model.time import EPOCH, TICK, now, utc
from registry.store.dialects.base import Stales
from registry.store.forgotten import mark_of, span_mark
from registry.store.hardware.readings import columns_of_day, day_in
from registry.store.knowledge.entities import BULK, STALE, add_entity, index_as_bulk, update_entity
from registry.store.knowledge.facts import FACT_HISTORY
from registry.store.knowledge.history import History
from registry.store.knowledge.relations import RELATION_HISTORY, relation_row
from registry.store.tables import entities, facts, machines, namespaces, readings, relations
from registry.store.transfer.merge import Merge
from registry.store.writer import stale

S = TypeVar("S", bound=Struct)

UNTOUCHED_OWNER = {"entity_type": "person", "name": "me", "aliases": [], "visibility": "private"}


def with_sound_values(merge: Merge, items: Sequence[S]) -> list[S]:
    sound = []
    for item in items:
        try:
            check_value(asdict(item)["value"])
        except ValueError as error:
            merge.skip(item, str(error))
        else:
            sound.append(item)
    return sound


def merge_namespaces(merge: Merge, items: list[lines.StoredNamespace]) -> None:
    stored = [row.name for row in merge.rows(namespaces, None, name={item.name for item in items})]
    new = merge.new("namespaces", items, stored, lambda it: [it.name], lambda it: [mark_of("namespace", it.name)])
    if new:
        merge.connection.execute(namespaces.insert(), [asdict(item) for item in new])


def merge_entities(merge: Merge, items: list[lines.StoredEntity]) -> None:
    def name(item: lines.StoredEntity) -> str:
        return f"{item.namespace}/{item.key}"

    wholes = [item for item in items if not item.machine]
    for some in (wholes, [item for item in items if item.machine]):
        hosts = merge.entities(f"{MACHINES}/{item.machine}" for item in some if item.machine)
        housed = merge.housed("entities", merge.in_namespaces("entities", some), partial(_lacking_host, hosts))
        stored = merge.entities(map(name, housed))
        for item in merge.new(
            "entities", housed, stored, lambda it: [name(it)], lambda it: [mark_of("entity", name(it))]
        ):
            values: dict[str, Any] = asdict(item) | {"written_at": min(utc(item.written_at), now()), "index_due": BULK}
            values["retired_at"] = item.retired_at and utc(item.retired_at)
            machine = values.pop("machine")
            add_entity(merge.connection, machine_id=machine and hosts[f"{MACHINES}/{machine}"]["id"], **values)
        for item in housed:
            row = stored.get(name(item))
            if row and (item.namespace, item.key) == OWNER_ENTITY and UNTOUCHED_OWNER.items() <= row.items():
                values = {field: getattr(item, field) for field in UNTOUCHED_OWNER}
                if merge.rows(facts, ["key"], entity_id={row["id"]}):  # then it may have been made private
                    del values["visibility"]
                update_entity(merge.connection, row, **values)


def _lacking_host(hosts: Mapping[str, object], item: lines.StoredEntity) -> tuple[str, list[str]] | None:
    host = f"{MACHINES}/{item.machine}"
    return (host, [mark_of("entity", host)]) if item.machine and host not in hosts else None


def _span_row(item: lines.StoredSpan) -> dict[str, Any]:
    asserted = sorted(set(map(utc, item.asserted)))
    valid_to = item.valid_to and max(utc(item.valid_to), asserted[-1] + TICK)
    row = {"labels": item.labels, "source": item.source, "recorded_at": utc(item.recorded_at)}
    return row | {"asserted": asserted, "valid_to": valid_to}


def _merge_spans(
    merge: Merge, kind: str, history: History, rows: list[tuple[str, dict[str, Any]]], *where: ColumnElement[bool]
) -> None:
    """Each row comes with the mark that erasing it would have left."""
    barred = merge.forgotten(mark for mark, _ in rows)
    kept = [row for mark, row in rows if mark not in barred]
    merge.tally.count(kind, "forgotten", len(rows) - len(kept))
    if kept:
        table, start = history.table, min(row["asserted"][0] for row in kept)
        touching = select(table).where(*where, table.c.valid_to.is_(None) | (table.c.valid_to >= start))
        edit = history.edit(merge.connection, start, merge.connection.execute(touching).mappings().all())
        known = edit.merge(kept)
        edit.save()
        merge.tally.count(kind, "already_there", known)
        merge.tally.count(kind, "stored", len(kept) - known)
        stale(merge.connection, Stales.RECORDS)


def merge_facts(merge: Merge, items: list[lines.StoredFact]) -> None:
    housed, owners = merge.of_entities("facts", with_sound_values(merge, items), "entity")
    rows = [
        (
            span_mark(f"{item.entity}/{item.key}", utc(min(item.asserted))),
            {name: getattr(item, name) for name in ("key", "value", "unit", "visibility")}
            | {"entity_id": owners[item.entity]["id"], **_span_row(item)},
        )
        for item in housed
    ]
    ids = {row["entity_id"] for _, row in rows}
    _merge_spans(
        merge, "facts", FACT_HISTORY, rows, facts.c.entity_id.in_(ids), facts.c.key.in_({item.key for item in housed})
    )
    merge.connection.execute(entities.update().where(entities.c.id.in_(ids)).values(STALE))
    index_as_bulk(merge.connection, (entity for entity in owners.values() if entity["id"] in ids))
    stale(merge.connection, Stales.NAMES)  # a component is listed by its model too


def merge_relations(merge: Merge, items: list[lines.StoredRelation]) -> None:
    housed, ends = merge.of_entities("relations", items, "subject", "object")
    rows = [relation_row(ends[it.subject], it.predicate, ends[it.object], it.source) | _span_row(it) for it in housed]
    marked = [(span_mark(row["id"], row["asserted"][0]), row) for row in rows]
    _merge_spans(merge, "relations", RELATION_HISTORY, marked, relations.c.id.in_({row["id"] for row in rows}))


def merge_machines(merge: Merge, items: list[lines.StoredMachine]) -> None:
    housed, owners = merge.of_entities("machines", items, "entity")
    for item in housed:
        of_machine = machines.c.entity_id == (entity_id := owners[item.entity]["id"])
        first, last = utc(item.first_collected_at), utc(item.collected_at)
        newest = {"collected_at": last, "snapshot": item.snapshot, "receipt": item.receipt}
        if (old := merge.connection.execute(select(machines).where(of_machine)).first()) is None:
            merge.connection.execute(machines.insert().values(entity_id=entity_id, first_collected_at=first, **newest))
            merge.tally.count("machines", "stored")
        elif first < old.first_collected_at or last > old.collected_at:
            values = (newest if last > old.collected_at else {}) | {
                "first_collected_at": min(first, old.first_collected_at)
            }
            merge.connection.execute(machines.update().where(of_machine).values(values))
            merge.tally.count("machines", "updated")
        else:
            merge.tally.count("machines", "already_there")
        stale(merge.connection, Stales.RECORDS)


def merge_readings(merge: Merge, items: list[lines.StoredReadings]) -> None:
    def name(item: lines.StoredReadings) -> tuple[int, int, str]:
        return owners[item.entity]["id"], day_of(utc(item.points[0][0])), item.key

    def row_of(item: lines.StoredReadings) -> dict[str, Any]:
        entity_id, day, key = name(item)
        whole = _joined(Day(day, *item.extremes, item.is_summary), item)
        return {"entity_id": entity_id, "day": day, "key": key, **columns_of_day(whole)}

    kind = "days of readings"
    housed, owners = merge.of_entities(kind, items, "entity")
    among = {"entity_id": {row["id"] for row in owners.values()}, "day": {name(item)[1] for item in housed}}
    stored = {(row.entity_id, row.day, row.key): row._mapping for row in merge.rows(readings, None, **among)}
    if new := merge.new(
        kind, housed, stored, lambda it: [name(it)], lambda it: [mark_of("readings", it.entity, it.key)]
    ):
        merge.connection.execute(readings.insert(), list(map(row_of, new)))
    for item in housed:  # on the day that one registry took over from the other, each has some of the points
        if (row := stored.get(name(item))) and (day := _joined(day_in(row), item)) != day_in(row):
            merge.connection.execute(readings.update().filter_by(id=row["id"]).values(columns_of_day(day)))


def _joined(day: Day, item: lines.StoredReadings) -> Day:
    theirs = {(utc(moment) - EPOCH).seconds: value for moment, value in item.points}
    points = sorted(map(list, (theirs | {point[0]: point[1] for point in day.points}).items()))
    most = 1 if day.is_summary else MOST_POINTS_A_DAY
    return Day(day.day, min(day.low, item.extremes[0]), max(day.high, item.extremes[1]), day.is_summary, points[-most:])
