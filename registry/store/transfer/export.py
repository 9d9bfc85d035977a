"""Everything but tokens and what is derived, as JSON Lines. A record comes after those that it belongs to."""

from collections.abc import Generator, Iterator
from datetime import timedelta
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, FromClause, Row, Table, select

from registry.model import export as lines
from registry.model.chat import turns_in
from registry.model.time import EPOCH, TICK, now
from registry.release import VERSION
from registry.store import tables
from registry.store.records import Query
from registry.store.tables import documents, entities, facts, machines, readings, relations

PIECE_BYTES = 256 * 2**10


def _reference(table: FromClause) -> ColumnElement[str]:
    return table.c.namespace + "/" + table.c.key


def _select(kind: type[msgspec.Struct], table: Table, **others: ColumnElement[Any]) -> Query:
    columns = (others[name].label(name) if name in others else table.c[name] for name in kind.__struct_fields__)
    return select(*columns, *(table.c[name] for name in ("valid_from", "day", "turns") if name in table.c)).select_from(
        table
    )


def _queries() -> Iterator[tuple[type[msgspec.Struct], Query]]:
    other, entity = entities.alias("other"), _reference(entities)
    yield lines.StoredNamespace, _select(lines.StoredNamespace, tables.namespaces).order_by("name")
    hosted = _select(lines.StoredEntity, entities, machine=other.c.key)
    hosted = hosted.outerjoin(other, other.c.id == entities.c.machine_id)
    yield lines.StoredEntity, hosted.order_by(entities.c.machine_id.is_not(None), entities.c.id)
    for kind, table, order in (
        (lines.StoredFact, facts, ("entity_id", "key", "valid_from")),
        (lines.StoredMachine, machines, ("entity_id",)),
        (lines.StoredReadings, readings, ("entity_id", "day", "key")),
    ):
        yield kind, _select(kind, table, entity=entity).join(entities).order_by(*(table.c[name] for name in order))
    linked = _select(lines.StoredRelation, relations, subject=entity, object=_reference(other))
    linked = linked.join(entities, entities.c.id == relations.c.subject_id)
    linked = linked.join(other, other.c.id == relations.c.object_id)
    yield lines.StoredRelation, linked.order_by(relations.c.id, relations.c.valid_from)
    texts = {"awaits_llm": documents.c.unsorted_from.is_not(None), "content": documents.c.text}
    yield lines.StoredDocument, _select(lines.StoredDocument, documents, **texts).order_by(documents.c.id)
    for by_id, table in (
        (lines.StoredMemory, tables.memories),
        (lines.StoredProposal, tables.proposals),
        (lines.Forgotten, tables.forgotten),
    ):
        yield by_id, _select(by_id, table).order_by(*table.primary_key)


def _line(kind: type[msgspec.Struct], row: Row[*tuple[Any, ...]]) -> msgspec.Struct:
    """With times and turns written out, in place of the offsets that are stored."""
    line = kind(*row[: len(kind.__struct_fields__)])
    if isinstance(line, lines.StoredSpan):
        line.asserted = [row.valid_from + offset * TICK for offset in row.asserted]
    elif isinstance(line, lines.StoredReadings):
        line.points = [(EPOCH + timedelta(row.day, second), value) for second, value in row.points]
    elif isinstance(line, lines.StoredDocument) and row.turns:
        line.content = turns_in(row.content, row.turns)
    return line


def export_lines(connection: Connection) -> Generator[bytes, None, None]:
    encode, count = msgspec.json.Encoder().encode, 0
    piece = bytearray(encode(lines.Header(lines.FORMAT_VERSION, VERSION, now())) + b"\n")
    for kind, query in _queries():
        for row in connection.execute(query.execution_options(yield_per=20 if kind is lines.StoredDocument else 200)):
            piece += encode(_line(kind, row)) + b"\n"
            count += 1
            if len(piece) > PIECE_BYTES:
                yield bytes(piece)
                piece.clear()
    yield bytes(piece) + encode(lines.End(count)) + b"\n"
