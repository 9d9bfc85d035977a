"""The rule of every import: it adds what is missing, unless that was deleted here."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from sqlalchemy import Connection, Row, RowMapping, Table, select

from registry.model.chat import Sorting
from registry.model.imports import Batch, Skipped, Tally
from registry.model.names import split_reference
from registry.store.forgotten import forgotten_among, mark_of, revive
from registry.store.tables import entities, namespaces

S = TypeVar("S", bound=Struct)


def entity_marks(reference: str) -> list[str]:
    return [mark_of("entity", reference), mark_of("namespace", split_reference(reference)[0])]


class Merge:
    def __init__(self, connection: Connection, batch: Batch, sortings: Mapping[int, Sorting], tally: Tally) -> None:
        self.connection = connection
        self.sortings = sortings
        self.tally = tally
        self.revives = batch.revive
        self.is_dry_run = batch.dry_run
        self._places = {id(item): place for place, item in enumerate(batch.items)}

    def forgotten(self, marks: Iterable[str]) -> set[str]:
        """Those of the marks that keep something out."""
        found = forgotten_among(self.connection, marks)
        if self.revives:
            revive(self.connection, found)
            return set()
        return found

    def skip(self, item: Struct, reason: str) -> None:
        self.tally.skipped.append(Skipped(self._places[id(item)], reason))

    def new(
        self,
        kind: str,
        items: Sequence[S],
        stored: Iterable[Hashable],
        names: Callable[[S], Iterable[Hashable]],
        marks: Callable[[S], Iterable[str]],
    ) -> list[S]:
        """Those that are neither stored under any of their names nor forgotten. All are counted."""
        known, missing = set(stored), []
        for item in items:
            if known.isdisjoint(own := list(names(item))):
                known.update(own)
                missing.append(item)
        barred = self.forgotten(mark for item in missing for mark in marks(item))
        new = [item for item in missing if barred.isdisjoint(marks(item))] if barred else missing
        self.tally.count(kind, "already_there", len(items) - len(missing))
        self.tally.count(kind, "forgotten", len(missing) - len(new))
        self.tally.count(kind, "stored", len(new))
        return new

    def housed(self, kind: str, items: Sequence[S], lacks: Callable[[S], tuple[str, list[str]] | None]) -> list[S]:
        """Those that have what they belong to. `lacks` gives the name and the marks of that, if it is missing."""
        found = []
        for item in items:
            if (lack := lacks(item)) is None:
                found.append(item)
            elif not self.revives and forgotten_among(self.connection, lack[1]):
                self.tally.count(kind, "forgotten")
            elif self.is_dry_run:  # an earlier batch would have stored it
                self.tally.count(kind, "stored")
            else:
                self.skip(item, f"It belongs to {lack[0]}, which is not stored")
        return found

    def in_namespaces(self, kind: str, items: Sequence[S]) -> list[S]:
        def lacks(item: Any) -> tuple[str, list[str]] | None:
            name = item.namespace
            return None if name in stored else (f"the namespace {name}", [mark_of("namespace", name)])

        stored = {row.name for row in self.rows(namespaces, ["name"], name=_values(items, "namespace"))}
        return self.housed(kind, items, lacks)

    def of_entities(self, kind: str, items: Sequence[S], *fields: str) -> tuple[list[S], dict[str, RowMapping]]:
        """Those whose entities are stored, and these by reference. The fields hold the references."""

        def lacks(item: S) -> tuple[str, list[str]] | None:
            missing = (name for field in fields if (name := getattr(item, field)) not in stored)
            return next(((name, entity_marks(name)) for name in missing), None)

        stored = self.entities(name for field in fields for name in _values(items, field))
        return self.housed(kind, items, lacks), stored

    def entities(self, references: Iterable[str]) -> dict[str, RowMapping]:
        pairs = [split_reference(reference) for reference in references]
        rows = self.rows(entities, None, namespace={pair[0] for pair in pairs}, key={pair[1] for pair in pairs})
        return {f"{row.namespace}/{row.key}": row._mapping for row in rows}

    def rows(self, table: Table, columns: Sequence[str] | None, **among: set[Any]) -> Sequence[Row[*tuple[Any, ...]]]:
        query = select(*(table.c[name] for name in columns or table.c.keys()))
        return self.connection.execute(query.where(*(table.c[name].in_(among[name]) for name in among))).all()

    def by_external_id(self, table: Table, columns: Sequence[str], items: Sequence[Struct]) -> dict[Any, Any]:
        """By namespace and external_id."""
        names = {name: _values(items, name) - {None} for name in ("namespace", "external_id")}
        return {(row.namespace, row.external_id): row for row in self.rows(table, [*names, *columns], **names)}


def _values(items: Sequence[Struct], field: str) -> set[Any]:
    return {getattr(item, field) for item in items}
