"""Turns a snapshot into entities, facts and relations at the time that it was collected."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, RowMapping, case, literal, or_, select, union_all

from collectors.snapshot import Component, Snapshot, Value
from registry.model.access import OWNER
from registry.model.errors import Conflict
from registry.model.machine import COLLECTED, HAS_COMPONENT, MACHINE_TYPE, Receipt, StoredSnapshot
from registry.model.names import MACHINES
from registry.model.readings import GAUGES, MEASURED, Number
from registry.model.time import TICK, now, utc
from registry.store.columns import Time
from registry.store.dialects.base import Stales
from registry.store.hardware.changes import find_changes
from registry.store.hardware.readings import age_readings, record_readings
from registry.store.knowledge.entities import STALE, add_entity, stored_entity, update_entity
from registry.store.knowledge.facts import FACT_HISTORY, check_room, fact_row
from registry.store.knowledge.history import Details, Edit
from registry.store.knowledge.relations import RELATION_HISTORY, relation_row
from registry.store.tables import entities, facts, machines, relations
from registry.store.writer import stale


def machine_row(connection: Connection, entity: RowMapping) -> RowMapping | None:
    return connection.execute(select(machines).where(machines.c.entity_id == entity["id"])).mappings().first()


def store_snapshot(connection: Connection, snapshot: Snapshot, receipt: Receipt) -> StoredSnapshot:
    entity = _machine_entity(connection, snapshot.machine)
    row = machine_row(connection, entity)
    # Nothing is collected in the future. Left there by a fast clock, a snapshot would outrank all that follow.
    moment = min(utc(snapshot.collected_at), max(now(), row["collected_at"] + TICK) if row else now())
    snapshot = replace(snapshot, collected_at=moment)
    newest = max(moment, row["collected_at"]) if row else moment
    is_newest = moment == newest
    _apply(connection, entity, snapshot, newest)
    values: dict[str, object] = {"receipt": receipt}
    if is_newest:
        values |= {"collected_at": moment, "snapshot": snapshot}
    if row is None:
        connection.execute(machines.insert().values(entity_id=entity["id"], first_collected_at=moment, **values))
    else:
        if not is_newest:  # what only the late snapshot has must not be left standing as current
            _apply(connection, entity, msgspec.convert(row["snapshot"], Snapshot), newest)
        age_readings(connection, entity["id"], row["collected_at"], newest)
        values["first_collected_at"] = min(moment, row["first_collected_at"])
        connection.execute(machines.update().where(machines.c.entity_id == entity["id"]).values(values))
    changes = find_changes(connection, OWNER, moment, moment, machine=snapshot.machine, collected_only=True)
    return StoredSnapshot(receipt.machine, receipt.collected_at, receipt.hash, changes[::-1])


def _machine_entity(connection: Connection, name: str) -> RowMapping:
    entity = stored_entity(connection, OWNER, MACHINES, name)
    if entity and entity["machine_id"] is not None:
        raise Conflict(f"{name} is a component of another machine. Give this machine another name.")
    return entity or add_entity(connection, MACHINES, name, entity_type=MACHINE_TYPE)


def _apply(connection: Connection, machine: RowMapping, snapshot: Snapshot, newest: datetime) -> None:
    """`newest` is the time of the machine's newest snapshot, which may be this one."""
    moment = snapshot.collected_at
    covers = {name: outcome.covers for name, outcome in snapshot.collectors.items() if outcome.status == "ok"}
    covered = tuple(cover for listed in covers.values() for cover in listed)
    known = connection.execute(select(entities).where(entities.c.machine_id == machine["id"])).mappings()
    missing = {entity["key"]: entity for entity in known}
    present = [(_component_entity(connection, machine, part, missing), part) for part in _distinct(snapshot.components)]
    gone = [
        entity
        for entity in missing.values()
        if entity["entity_type"] in (covers.get(entity["found_by"], ()) if entity["found_by"] else covered)
    ]

    subjects = [machine, *(entity for entity, _ in present), *gone]
    edit = _FactEdit(connection, moment, subjects)
    edit.describe(machine, snapshot.facts, covered)
    for entity, part in present:
        kind = f"{part.entity_type}."
        edit.describe(entity, part.facts, [c.removeprefix(kind) for c in covered if c.startswith(kind)], part.tentative)
    for entity in gone:
        edit.describe(entity, {}, [""])
    edit.save()
    touched = entities.update().where(entities.c.id.in_([entity["id"] for entity in subjects]))
    later = case((entities.c.written_at < moment, literal(moment, Time)), else_=entities.c.written_at)
    connection.execute(touched.values(written_at=later, **STALE))
    record_readings(connection, moment, edit.measured, newest)

    _link(connection, machine, moment, [entity for entity, _ in present], gone)
    if moment == newest:
        for entity, part in present:
            update_entity(
                connection,
                entity,
                entity_type=part.entity_type,
                name=part.name,
                found_by=part.found_by,
                retired_at=None,
            )
        for entity in gone:
            update_entity(connection, entity, retired_at=entity["retired_at"] or moment)


def _distinct(components: Sequence[Component]) -> Sequence[Component]:
    keys: set[str] = set()
    for component in components:
        if component.key in keys:
            raise Conflict(f"Two components of the snapshot have the key {component.key}.")
        keys.add(component.key)
    return components


def _component_entity(
    connection: Connection, machine: RowMapping, part: Component, unclaimed: dict[str, RowMapping]
) -> RowMapping:
    key = f"{machine['key']}.{part.key}"
    if key in unclaimed:
        return unclaimed.pop(key)
    values = {
        "entity_type": part.entity_type,
        "name": part.name,
        "found_by": part.found_by,
        "machine_id": machine["id"],
    }
    if (entity := stored_entity(connection, OWNER, MACHINES, key)) is None:
        return add_entity(connection, MACHINES, key, **values)
    # A host name may hold dots, so "nas" with the component "lan" would otherwise overwrite "nas.lan".
    has_snapshots = connection.scalar(select(machines.c.entity_id).where(machines.c.entity_id == entity["id"]))
    if has_snapshots or entity["machine_id"] is not None or entity["entity_type"] == MACHINE_TYPE:
        raise Conflict(f"The component {part.key} would take the name of something that is not this machine's.")
    update_entity(connection, entity, **values)
    return entity


def _link(
    connection: Connection, machine: RowMapping, moment: datetime, present: list[RowMapping], gone: list[RowMapping]
) -> None:
    spans = select(relations).where(
        relations.c.subject_id == machine["id"],
        relations.c.predicate == HAS_COMPONENT,
        or_(relations.c.valid_to.is_(None), relations.c.valid_to >= moment),
    )
    edit = RELATION_HISTORY.edit(connection, moment, connection.execute(spans).mappings().all())
    for entity in present:
        edit.affirm(relation_row(machine, HAS_COMPONENT, entity, COLLECTED))
    for entity in gone:
        edit.retract((relation_row(machine, HAS_COMPONENT, entity, COLLECTED)["id"],))
    edit.save()


class _FactEdit:
    """The facts of a machine and its components, read in one query and written together."""

    def __init__(self, connection: Connection, moment: datetime, subjects: Sequence[RowMapping]) -> None:
        self._connection = connection
        self._of_subjects = facts.c.entity_id.in_([entity["id"] for entity in subjects])
        self.measured: dict[tuple[int, str], Number] = {}
        spans = select(facts).where(self._of_subjects)
        unended = union_all(spans.where(facts.c.valid_to.is_(None)), spans.where(facts.c.valid_to >= moment))
        rows = connection.execute(unended).mappings().all()
        self._edit: Edit = FACT_HISTORY.edit(connection, moment, rows)
        self._held: dict[int, dict[str, Details]] = {entity["id"]: {} for entity in subjects}
        for (entity_id, key), row in self._edit.held().items():
            self._held[entity_id][key] = row

    def describe(
        self, entity: RowMapping, found: Mapping[str, Value], covered: Sequence[str], tentative: Sequence[str] = ()
    ) -> None:
        held = self._held[entity["id"]]
        owners = {key for key, row in held.items() if row["source"] != COLLECTED}
        check_room(entity, len(held.keys() | found.keys()))
        if found.get("model") != held.get("model", {}).get("value"):
            stale(self._connection, Stales.NAMES)
        for key in found.keys() - owners:
            value, before = found[key], held.get(key)
            stands = before and (key in tentative or _is_jitter(key, before["value"], value))
            row = fact_row(entity["id"], key, before["value"] if before and stands else value, COLLECTED, before)
            self._edit.affirm(row, {"value": value} if stands and key not in tentative else None)
            if key in MEASURED and isinstance(value, int | float) and not isinstance(value, bool):
                self.measured[entity["id"], key] = value
        for key in held.keys() - found.keys() - owners:
            if key.startswith(tuple(covered)):
                self._edit.retract((entity["id"], key))

    def save(self) -> None:
        self._edit.save()
        past = (facts.c.valid_to.is_not(None), facts.c.key.in_(GAUGES), facts.c.source == COLLECTED)
        self._connection.execute(facts.delete().where(self._of_subjects, *past))


def _is_jitter(key: str, old: Value, new: Value) -> bool:
    """Each boot leaves a slightly different amount of memory. The value is corrected, and has not changed."""
    if key not in ("memory.total_bytes", "swap.total_bytes") or not isinstance(old, int) or not isinstance(new, int):
        return False
    return abs(new - old) < old * 0.02
