"""The time series of temperatures and counters. A row is one day of one series."""

from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, or_, select

from registry.model.access import Caller, Right
from registry.model.names import MACHINES
from registry.model.page import Page, page_of
from registry.model.readings import DETAILED_DAYS, KEPT_DAYS, Day, Number, Reading, Trend, day_of
from registry.model.time import EARLIEST, LATEST, TICK, now, time_cursor, utc
from registry.store.database import Database
from registry.store.knowledge.entities import find_entity
from registry.store.tables import entities, machines, readings

TREND_DAYS, FEW_DAYS = 365, 5  # of only a few days, every reading is shown

_UPDATE = readings.update().where(readings.c.id == bindparam("row"))


def day_in(row: RowMapping) -> Day:
    low, high = row["extremes"]
    return Day(row["day"], low, high, row["is_summary"], row["points"])


def columns_of_day(day: Day) -> dict[str, Any]:
    return {"extremes": [day.low, day.high], "is_summary": day.is_summary, "points": day.points}


def record_readings(
    connection: Connection, moment: datetime, values: Mapping[tuple[int, str], Number], newest: datetime
) -> None:
    """`values` is by entity id and fact. Ages count from the machine's newest snapshot."""
    today = day_of(moment)
    age = day_of(newest) - today
    if not values or age >= KEPT_DAYS:
        return
    of_today = select(readings).where(
        readings.c.entity_id.in_({entity for entity, _ in values}), readings.c.day == today
    )
    stored = {(row["entity_id"], row["key"]): row for row in connection.execute(of_today).mappings()}
    updates, inserts = [], []
    for (entity_id, key), value in values.items():
        row = stored.get((entity_id, key))
        day = day_in(row) if row else Day(today, value, value, is_summary=age >= DETAILED_DAYS)
        day.add(moment, value)
        if row:
            updates.append({"row": row["id"], **columns_of_day(day)})
        else:
            inserts.append({"entity_id": entity_id, "key": key, "day": today, **columns_of_day(day)})
    for statement, rows in ((_UPDATE, updates), (readings.insert(), inserts)):
        if rows:
            connection.execute(statement, rows)


def age_readings(connection: Connection, machine_id: int, before: datetime, newest: datetime) -> None:
    """Summarise and drop the days that have grown old between a machine's last two snapshots."""
    if day_of(before) == day_of(newest):
        return
    family = select(entities.c.id).where(or_(entities.c.id == machine_id, entities.c.machine_id == machine_id))
    ours = readings.c.entity_id.in_(family)
    connection.execute(readings.delete().where(ours, readings.c.day <= day_of(newest) - KEPT_DAYS))
    aged = (ours, readings.c.day.between(day_of(before) - DETAILED_DAYS + 1, day_of(newest) - DETAILED_DAYS))
    summaries = []
    for row in connection.execute(select(readings).where(*aged)).mappings():
        (day := day_in(row)).summarise()
        summaries.append({"entity_id": row["entity_id"], "key": row["key"], "day": day.day, **columns_of_day(day)})
    if summaries:
        # Written anew, summaries lie close together. Shrunk in place, they would leave most of each page empty.
        connection.execute(readings.delete().where(*aged))
        connection.execute(readings.insert(), summaries)


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self,
        caller: Caller,
        key: str,
        fact: str,
        since: datetime | None,
        cursor: datetime | None,
        limit: int,
    ) -> Page[Reading]:
        caller.require(Right.READ)
        first, last = utc(since or EARLIEST), utc(cursor) - TICK if cursor else LATEST

        def query(connection: Connection) -> list[Reading]:
            entity = find_entity(connection, caller, MACHINES, key)
            days = (
                select(readings)
                .filter_by(entity_id=entity["id"], key=fact)
                .where(readings.c.day.between(day_of(first), day_of(last)))
                .order_by(readings.c.day.desc())
            )
            with connection.execute(days) as rows:
                found = (reading for row in rows.mappings() for reading in day_in(row).newest_first())
                return list(islice((reading for reading in found if first <= reading.at <= last), limit + 1))

        return page_of(await self._database.read(query), limit, lambda reading: time_cursor(reading.at))

    async def trends(self, caller: Caller, machine: str, types: tuple[str, ...], facts: tuple[str, ...]) -> list[Trend]:
        """Of the machine and its present parts of those types, through the year up to its newest snapshot."""
        caller.require(Right.READ)

        def query(connection: Connection) -> tuple[list[Trend], None]:
            host = find_entity(connection, caller, MACHINES, machine)
            newest = connection.scalar(select(machines.c.collected_at).where(machines.c.entity_id == host["id"]))
            is_part = (entities.c.machine_id == host["id"]) & entities.c.entity_type.in_(types)
            family = select(entities.c.id, entities.c.key).where(or_(entities.c.id == host["id"], is_part))
            keys = dict(connection.execute(family.filter_by(retired_at=None)).tuples().all())
            days = select(readings.c.entity_id, readings.c.key, readings.c.day, readings.c.extremes).where(
                readings.c.entity_id.in_(keys),
                readings.c.day > day_of(newest or now()) - TREND_DAYS,
                readings.c.key.in_(facts),
            )
            series: dict[tuple[int, str], list[tuple[float, Number]]] = {}
            for entity_id, fact, day, (_, high) in connection.execute(
                days.order_by(readings.c.entity_id, readings.c.day)
            ).tuples():
                series.setdefault((entity_id, fact), []).append((day + 0.5, high))
            if all(len(points) <= FEW_DAYS for points in series.values()):
                series = {}
                for row in connection.execute(days.with_only_columns(readings).order_by(readings.c.day)):
                    points = [(row.day + second / 86_400, value) for second, value in row.points]
                    series.setdefault((row.entity_id, row.key), []).extend(points)
            return [Trend(keys[entity_id], fact, points) for (entity_id, fact), points in series.items()], None

        return await self._database.cached(("trends", caller, machine, types, facts), query, is_small=False)
