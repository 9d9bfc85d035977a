"""What changed on the machines. It is read from the histories, so a late snapshot corrects it too."""

from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    and_,
    case,
    exists,
    func,
    literal,
    null,
    or_,
    select,
    tuple_,
    type_coerce,
    union_all,
)

from registry.model.access import Caller
from registry.model.machine import COLLECTED, HAS_COMPONENT, Change
from registry.model.names import MACHINES
from registry.model.readings import GAUGES
from registry.model.time import EPOCH, TICK, ticks
from registry.store.access.visibility import visible_entities
from registry.store.columns import Json
from registry.store.records import Query
from registry.store.tables import entities, facts, machines, relations

Position = tuple[datetime, str, str]  # time, entity, fact: the order of changes

_hosts = entities.alias("hosts")
_other = facts.alias("other")


def cursor_of(change: Change) -> str:
    return f"{ticks(change.at)}.{change.entity.encode().hex()}.{(change.fact or '').encode().hex()}"


def position_of(cursor: str) -> Position:
    count, *names = cursor.split(".")
    entity, fact = (bytes.fromhex(name).decode(errors="replace").replace("\0", "") for name in names)
    return EPOCH + int(count) * TICK, entity, fact


def _component_moved(column: ColumnElement[datetime], moment: ColumnElement[datetime]) -> ColumnElement[bool]:
    return exists().where(
        relations.c.object_id == entities.c.id, relations.c.predicate == HAS_COMPONENT, column == moment
    )


def _select(
    source: FromClause, at: ColumnElement[datetime], kind: ColumnElement[str], fact: Any, old: Any, new: Any
) -> Query:
    return (
        select(
            at.label("at"),
            _hosts.c.key.label("machine"),
            (literal(f"{MACHINES}/") + entities.c.key).label("entity"),
            entities.c.entity_type,
            entities.c.name,
            kind.label("kind"),
            fact.label("fact"),
            type_coerce(old, Json).label("old"),
            type_coerce(new, Json).label("new"),
        )
        .select_from(source)
        .join(_hosts, _hosts.c.id == func.coalesce(entities.c.machine_id, entities.c.id))
        .join(machines, machines.c.entity_id == _hosts.c.id)
        .where(entities.c.namespace == MACHINES, at > machines.c.first_collected_at)
    )


@cache
def _kinds_of_change(collected_only: bool) -> list[Query]:
    same_fact = and_(_other.c.entity_id == facts.c.entity_id, _other.c.key == facts.c.key)
    described = entities.join(facts, facts.c.entity_id == entities.c.id)
    linked = entities.join(
        relations, and_(relations.c.object_id == entities.c.id, relations.c.predicate == HAS_COMPONENT)
    )
    # A component that comes or goes is one change, not one for each of its facts.
    begun = _select(
        described.outerjoin(_other, and_(same_fact, _other.c.valid_to == facts.c.valid_from)),
        facts.c.valid_from,
        case((_other.c.key.is_(None), "added"), else_="changed"),
        facts.c.key,
        _other.c.value,
        facts.c.value,
    ).where(~_component_moved(relations.c.valid_from, facts.c.valid_from))
    ended = _select(described, facts.c.valid_to, literal("removed"), facts.c.key, facts.c.value, null()).where(
        ~exists().where(same_fact, _other.c.valid_from == facts.c.valid_to),
        ~_component_moved(relations.c.valid_to, facts.c.valid_to),
    )
    # A verdict's reason only repeats the counters that changed with it.
    is_news = or_(facts.c.key.not_in([*GAUGES, "health.reason"]), facts.c.source != COLLECTED)
    begun, ended = begun.where(is_news), ended.where(is_news)
    if collected_only:
        begun = begun.where(facts.c.source == COLLECTED, func.coalesce(_other.c.source, COLLECTED) == COLLECTED)
        ended = ended.where(facts.c.source == COLLECTED)
    moves = (("added", relations.c.valid_from), ("removed", relations.c.valid_to))
    return [begun, ended, *(_select(linked, at, literal(kind), null(), null(), null()) for kind, at in moves)]


def find_changes(
    connection: Connection,
    caller: Caller,
    since: datetime,
    until: datetime,
    *,
    machine: str | None = None,
    before: Position | None = None,
    limit: int | None = None,
    collected_only: bool = False,
) -> list[Change]:
    """Newest first. Both ends of the time range are included.

    `collected_only` leaves out every value that the owner wrote, since a collector's token may not read those.
    """
    kinds = _kinds_of_change(collected_only)
    narrowed = [kind.where(visible_entities(caller), kind.selected_columns.at.between(since, until)) for kind in kinds]
    changes = union_all(*(kind.where(_hosts.c.key == machine) if machine else kind for kind in narrowed)).subquery()
    order = (changes.c.at, changes.c.entity, func.coalesce(changes.c.fact, ""))
    query = select(changes).order_by(*(column.desc() for column in order)).limit(limit)
    if before:
        query = query.where(tuple_(*order) < before)
    return [Change(*row) for row in connection.execute(query)]
