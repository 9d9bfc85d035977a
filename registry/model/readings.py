"""Measurements over time: every one for a while, and then a summary of each day."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated

from msgspec import Meta, Struct

from collectors.smart.health import DAMAGE, LINK_ERRORS
from registry.model.time import EPOCH, Timestamp

# Facts that move all the time. Each has only its latest value, and is never reported as a change.
GAUGES = frozenset(
    {
        *("cpu.temperature_c", "memory.available_bytes", "swap.used_bytes", "temperature_c", "speed_rpm"),
        *("size_bytes", "used_bytes", "available_bytes", "link_up", "link_speed_mbps"),
        *("smart.state", "power_on_hours", "power_cycles", "written_bytes", "self_test.power_on_hours"),
    }
)
ERROR_COUNTERS = DAMAGE | LINK_ERRORS
# The facts whose numbers make a time series. Counters move seldom, and keep their history as facts too.
MEASURED = GAUGES.union(ERROR_COUNTERS, ("percentage_used", "spare_percent")) - {"self_test.power_on_hours"}

DETAILED_DAYS = 14
KEPT_DAYS = 5 * 365
MOST_POINTS_A_DAY = 1440

Number = int | float


class Reading(Struct):
    """One measurement, or the last of a day that is kept only as a summary."""

    at: Timestamp
    value: Annotated[Number, Meta(examples=[41])]
    low: Annotated[Number, Meta(description="In a summary, the lowest of that day (UTC). Otherwise the value.")]
    high: Annotated[Number, Meta(description="Likewise the highest.")]


@dataclass(frozen=True, eq=False)
class Trend:
    """A series to plot."""

    entity: str  # its key
    fact: str
    points: list[tuple[float, Number]]  # days since 1970, and a reading or a day's highest


def day_of(moment: datetime) -> int:
    return (moment - EPOCH).days


@dataclass
class Day:
    """One day of one series. A summary keeps only the last of its points."""

    day: int
    low: Number
    high: Number
    is_summary: bool = False
    points: list[list[Number]] = field(default_factory=list)  # the second of the day and the value, in order

    def add(self, moment: datetime, value: Number) -> None:
        second = (moment - EPOCH).seconds
        self.points = sorted([*(point for point in self.points if point[0] != second), [second, value]])
        self.low, self.high = min(self.low, value), max(self.high, value)
        if self.is_summary:
            self.summarise()
        elif len(self.points) > MOST_POINTS_A_DAY:
            del self.points[-2::-2]

    def summarise(self) -> None:
        self.is_summary, self.points = True, self.points[-1:]

    def newest_first(self) -> Iterator[Reading]:
        for second, value in reversed(self.points):
            extremes = (self.low, self.high) if self.is_summary else (value, value)
            yield Reading(EPOCH + timedelta(self.day, second), value, *extremes)
