"""Remembers that something was deleted, by a hash of its id, so that no import brings it back."""

from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256

from sqlalchemy import Connection, select

from registry.model.time import ticks
from registry.store.records import in_slices
from registry.store.tables import forgotten


def mark_of(*names: str) -> str:
    return sha256("\n".join(names).encode()).hexdigest()[:32]


def span_mark(history: str, valid_from: datetime) -> str:
    """Of one value of a fact or a relation, so that a later one is not kept out."""
    return mark_of(history, str(ticks(valid_from)))


def forgotten_among(connection: Connection, marks: Iterable[str]) -> set[str]:
    known = select(forgotten.c.mark)
    return {mark for some in in_slices(marks) for mark in connection.scalars(known.where(forgotten.c.mark.in_(some)))}


def note_forgotten(connection: Connection, *marks: str) -> int:
    """Gives the number that are new."""
    if new := set(marks) - forgotten_among(connection, marks):
        connection.execute(forgotten.insert(), [{"mark": mark} for mark in new])
    return len(new)


def revive(connection: Connection, marks: Iterable[str]) -> None:
    for some in in_slices(marks):
        connection.execute(forgotten.delete().where(forgotten.c.mark.in_(some)))
