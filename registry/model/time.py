"""Every time is an aware datetime in UTC."""

import os
import re
import threading
from datetime import UTC, datetime, timedelta
from typing import Annotated

from msgspec import Meta

Timestamp = Annotated[datetime, Meta(tz=True, examples=["2026-06-10T09:00:00Z"])]

TICK = timedelta(microseconds=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Two days inside what datetime can hold, so that any time can be shown in any zone.
EARLIEST = datetime(1, 1, 3, tzinfo=UTC)
LATEST = datetime(9999, 12, 29, tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def utc(moment: datetime) -> datetime:
    return min(max(moment, EARLIEST), LATEST).astimezone(UTC)


def ticks(moment: datetime) -> int:
    return (moment - EPOCH) // TICK


def time_cursor(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")  # a plus sign would need escaping in a query


def local_minute(moment: datetime) -> str:
    return moment.astimezone().isoformat(" ", "minutes")[:16]


def typed_time(text: str) -> datetime:
    """With the year first, and local unless it says otherwise. Raises ValueError."""
    text = text.strip()
    if day := re.fullmatch(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?)日?)?)?[年月]?(?:[ T]+(\d\d?)(\D.*)?)?", text):
        clock = f" {int(day[4]):02}{day[5] or ''}" if day[4] else ""
        text = f"{int(day[1]):04}-{int(day[2] or 1):02}-{int(day[3] or 1):02}{clock}"
    try:
        return datetime.fromisoformat(text).astimezone()
    except OverflowError:
        raise ValueError from None


class IdMaker:
    """Ids that sort in the order they were made, and tell nothing about how many there are."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._last = 0
        self._lock = threading.Lock()

    def __call__(self) -> str:
        with self._lock:
            self._last = max(self._last + 1, ticks(now()))
            return f"{self._prefix}_{self._last:014x}{os.urandom(4).hex()}"
