"""Reads and writes the timelines of facts and of relations."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, RowMapping, Table, and_, bindparam, or_

from registry.model.time import TICK
from registry.model.timeline import Span, merge, place, span_at

Identity = tuple[Any, ...]
Details = Mapping[str, Any]

TIME_COLUMNS = ("valid_from", "valid_to", "confirmed_at", "asserted")


def holds_at(table: FromClause, moment: datetime | ColumnElement[datetime]) -> ColumnElement[bool]:
    return and_(table.c.valid_from <= moment, or_(table.c.valid_to.is_(None), table.c.valid_to > moment))


class History:
    """A table of spans. `identity` names the columns that say whose history a row is part of."""

    def __init__(self, table: Table, identity: Sequence[str], value_of: Callable[[Details], Hashable]) -> None:
        self.table = table
        self.identity = identity
        self.value_of = value_of
        same_span = [table.c[name] == bindparam(f"old_{name}") for name in (*identity, "valid_from")]
        self.insert = table.insert()
        self.update = table.update().where(*same_span)
        self.delete = table.delete().where(*same_span)

    def edit(self, connection: Connection, moment: datetime, rows: Sequence[RowMapping]) -> "Edit":
        """`rows` holds, of every history to be changed, at least the spans that touch or follow the moment."""
        return Edit(self, connection, moment, rows)


class Edit:
    """Assertions for one moment, written together."""

    def __init__(self, history: History, connection: Connection, moment: datetime, rows: Sequence[RowMapping]) -> None:
        self._history = history
        self._connection = connection
        self._moment = moment
        self._stored: dict[Identity, list[Span]] = {}
        self._placed: dict[Identity, list[Span]] = {}
        for row in sorted(rows, key=lambda row: row["valid_from"]):
            asserted = [row["valid_from"] + offset * TICK for offset in row["asserted"]]
            details = _details(row)
            span = Span(history.value_of(details), asserted, row["valid_to"], details)
            self._stored.setdefault(self._identity(details), []).append(span)

    def held(self) -> dict[Identity, Details]:
        """What held at the moment before this edit."""
        spans = {identity: span_at(spans, self._moment) for identity, spans in self._stored.items()}
        return {identity: span.details for identity, span in spans.items() if span}

    def affirm(self, new: Details, always: Details | None = None) -> dict[str, Any]:
        """Assert a value and return its row. `new` fills a span that this opens; `always` also changes an old one."""
        identity = self._identity(new)
        spans = self._placed[identity] = place(
            self._stored.get(identity, []), self._moment, self._history.value_of(new)
        )
        [span] = (span for span in spans if span.holds_at(self._moment))
        span.details = {**(span.details or new), **(always or {})}
        return _row(span)

    def retract(self, identity: Identity) -> None:
        self._placed[identity] = place(self._stored.get(identity, []), self._moment, None)

    def merge(self, rows: Sequence[Details]) -> int:
        """Take in spans from another registry, whose `asserted` are times. Gives the number that changed nothing."""
        theirs: dict[Identity, list[Span]] = {}
        for row in rows:
            span = Span(self._history.value_of(row), row["asserted"], row["valid_to"], _details(row))
            theirs.setdefault(self._identity(row), []).append(span)
        known = 0
        for identity, spans in theirs.items():
            ours = self._stored.get(identity, [])
            self._placed[identity] = merge(ours, spans)
            details = {time: span.details for span in spans for time in span.asserted}
            for span in self._placed[identity]:
                span.details = span.details or details[span.valid_from]
            starts = {time for span in ours for time in span.asserted}
            is_same = self._placed[identity] == ours
            known += sum(is_same or span.valid_from in starts for span in spans)
        return known

    def save(self) -> None:
        deletes, updates, inserts = [], [], []
        for identity, placed in self._placed.items():
            stored = {span.valid_from: span for span in self._stored.get(identity, [])}
            where = {f"old_{name}": value for name, value in zip(self._history.identity, identity, strict=True)}
            for span in placed:
                if (old := stored.pop(span.valid_from, None)) is None:
                    inserts.append(_row(span))
                elif old != span:
                    updates.append({**where, "old_valid_from": span.valid_from, **_row(span)})
            deletes += [{**where, "old_valid_from": start} for start in stored]
        history = self._history
        for statement, rows in ((history.delete, deletes), (history.update, updates), (history.insert, inserts)):
            if rows:
                self._connection.execute(statement, rows)

    def _identity(self, details: Details) -> Identity:
        return tuple(details[name] for name in self._history.identity)


def _details(row: Mapping[Any, Any]) -> Details:
    return {name: value for name, value in row.items() if name not in TIME_COLUMNS}


def _row(span: Span) -> dict[str, Any]:
    return {
        **span.details,
        "valid_from": span.valid_from,
        "valid_to": span.valid_to,
        "confirmed_at": span.asserted[-1],
        "asserted": [(time - span.valid_from) // TICK for time in span.asserted],
    }
