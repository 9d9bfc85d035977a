"""Remembers that something was deleted, by a hash of its id, so that no import brings it back."""

from collections.abc import Iterable
from hashlib import sha256

from sqlalchemy import Connection, select

from registry.store.records import in_slices
from registry.store.tables import forgotten


def mark_of(*names: str) -> str:
    return sha256("\n".join(names).encode()).hexdigest()[:32]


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
