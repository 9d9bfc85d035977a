"""Places an assertion in the history of a fact or a relation, whatever order assertions arrive in."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

# A span remembers its first assertion and its latest ones, so that a late arrival can split it at the right place.
REMEMBERED_ASSERTIONS = 32


@dataclass
class Span:
    """A time through which one value held."""

    value: Hashable
    asserted: list[datetime]
    valid_to: datetime | None = None
    details: Mapping[str, Any] = field(default_factory=dict)  # whatever else is stored with it

    @property
    def valid_from(self) -> datetime:
        return self.asserted[0]

    def holds_at(self, moment: datetime) -> bool:
        return self.valid_from <= moment and (self.valid_to is None or moment < self.valid_to)


def span_at(spans: Sequence[Span], moment: datetime) -> Span | None:
    return next((span for span in spans if span.holds_at(moment)), None)


def place(spans: Sequence[Span], moment: datetime, value: Hashable | None) -> list[Span]:
    """The spans after `value` is asserted for `moment`. None asserts that nothing holds.

    `spans` is any unbroken run of a history that includes the spans on both sides of the moment. A span that the
    assertion opens has no details yet.
    """
    points = _points(spans)
    replaced = points.get(moment)
    if replaced is None or replaced.value != value:
        points[moment] = None if value is None else Span(value, [moment])
    return _spans(points)


def merge(ours: Sequence[Span], theirs: Sequence[Span]) -> list[Span]:
    """One history from two. Where both assert something for one moment, ours stands, and so do our details."""
    known = {time: span for time, span in _points(ours).items() if span}
    return _spans(_points(ours) | _points([Span(s.value, s.asserted, s.valid_to) for s in theirs]) | known)


def _points(spans: Sequence[Span]) -> dict[datetime, Span | None]:
    ends: dict[datetime, Span | None] = {span.valid_to: None for span in spans if span.valid_to}
    return ends | {time: span for span in spans for time in span.asserted}


def _spans(points: Mapping[datetime, Span | None]) -> list[Span]:
    placed: list[Span] = []
    for time in sorted(points):
        point = points[time]
        held = placed[-1] if placed and placed[-1].valid_to is None else None
        if held and point and held.value == point.value:
            held.asserted.append(time)
            held.details = held.details or point.details
            continue
        if held:
            held.valid_to = time
        if point:
            placed.append(Span(point.value, [time], None, point.details))
    for span in placed:
        del span.asserted[1 : 1 - REMEMBERED_ASSERTIONS]
    return placed
