"""The entries that a write may have deleted, hidden or shown. By these, each process keeps its index in step."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from registry.store.dialects.base import Stales
from registry.store.tables import entries, revisits
from registry.store.writer import stale

KEPT = 10_000  # a process that is further behind looks at every entry again

_LAST = select(func.coalesce(func.max(revisits.c.id), 0))
_BOUNDS = select(select(func.min(revisits.c.id)).scalar_subquery(), _LAST.scalar_subquery())
_PRUNE = revisits.delete().where(revisits.c.id <= _LAST.scalar_subquery() - KEPT)
_SINCE = select(revisits.c.entry_id).where(revisits.c.id > bindparam("after"))


class Revisited(NamedTuple):
    last: int
    entries: set[int] | None  # None if any may have changed


def revisit(connection: Connection, chosen: ColumnElement[bool] | None) -> None:
    """Those entries, or with None all. Call it before they are deleted."""
    if chosen is None:
        connection.execute(revisits.insert().values(entry_id=None))
    else:
        connection.execute(revisits.insert().from_select(["entry_id"], select(entries.c.id).where(chosen)))
    connection.execute(_PRUNE)
    stale(connection, Stales.RECORDS)


def delete_entries(connection: Connection, chosen: ColumnElement[bool]) -> None:
    revisit(connection, chosen)
    connection.execute(entries.delete().where(chosen))


def revisited_since(connection: Connection, after: int | None) -> Revisited:
    first, last = connection.execute(_BOUNDS).one()
    if after is None or (first or 0) > after + 1:
        return Revisited(last, None)
    ids = set(connection.scalars(_SINCE, {"after": after})) if last > after else set()
    return Revisited(last, None if None in ids else ids)
