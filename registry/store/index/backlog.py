"""The memories and documents that await indexing. A recall waits for all of them but an import's, which are bulk."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, Row, String, bindparam, select

from registry.model.chat import turns_in
from registry.model.index import Source, Text
from registry.model.memory import RawMemory
from registry.store.records import columns_of
from registry.store.tables import backlog, documents, memories

MOST_AT_ONCE, CHARACTERS_AT_ONCE = 500, 200_000

_ADD = backlog.insert()
_IDS = bindparam("ids", type_=String, expanding=True)
_REMOVE = backlog.delete().where(backlog.c.is_bulk.in_((False, True)), backlog.c.id.in_(_IDS)).returning(backlog.c.id)
_WAITING = select(backlog.c.id).where(backlog.c.is_bulk == bindparam("is_bulk")).order_by(backlog.c.id)
_WAITING_MEMORIES = _WAITING.where(backlog.c.id > "mem").limit(MOST_AT_ONCE)
_WAITING_DOCUMENTS = _WAITING.limit(MOST_AT_ONCE)
_MEMORIES = select(*columns_of(RawMemory, memories)).where(memories.c.id.in_(_IDS)).order_by(memories.c.id)
_DOCUMENT = select(*columns_of(Text, documents)).where(documents.c.id == bindparam("id"))
_REMEMBERED = select(memories.c.text).where(memories.c.chat_id == bindparam("id"))


def await_indexing(connection: Connection, ids: Iterable[str], *, is_bulk: bool = False) -> None:
    """Of sources that are not waiting already."""
    if rows := [{"is_bulk": is_bulk, "id": source_id} for source_id in ids]:
        connection.execute(_ADD, rows)


def stop_waiting(connection: Connection, ids: Sequence[str]) -> set[str]:
    """Those of them that did."""
    return set(connection.scalars(_REMOVE, {"ids": ids}))


def next_waiting(connection: Connection, *, is_bulk: bool) -> dict[str, Source | None]:
    """Memories before documents. None for one that has been deleted."""
    taken: dict[str, Source | None] = {}
    characters = 0
    if ids := connection.scalars(_WAITING_MEMORIES, {"is_bulk": is_bulk}).all():
        with connection.execute(_MEMORIES, {"ids": ids}) as rows:
            for row in rows:
                taken[row.id] = RawMemory(*row)
                if (characters := characters + len(row.text)) > CHARACTERS_AT_ONCE:
                    return taken
        return dict.fromkeys(ids) | taken
    for document_id in connection.scalars(_WAITING_DOCUMENTS, {"is_bulk": is_bulk}).all():
        found = connection.execute(_DOCUMENT, {"id": document_id}).first()
        taken[document_id] = _text(connection, found) if found else None
        if (characters := characters + (len(found.text) if found else 0)) > CHARACTERS_AT_ONCE:
            break
    return taken


def _text(connection: Connection, row: Row[*tuple[object, ...]]) -> Text:
    turns = None
    if row.turns:
        remembered = set(connection.scalars(_REMEMBERED, {"id": row.id}))
        said = turns_in(row.text, row.turns)
        turns = [turn for turn in said if turn.model or turn.text not in remembered]
    return Text(row.id, row.namespace, row.title, row.hash, row.updated_at, row.text, turns)
