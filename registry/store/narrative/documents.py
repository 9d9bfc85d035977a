"""Documents."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, select

from registry.model.access import Caller, Right
from registry.model.chat import PART_MARK, is_shared_id, turn_key
from registry.model.document import Document, DocumentInfo, NewDocument, text_hash
from registry.model.errors import Conflict, NotFound
from registry.model.page import Page, page_of
from registry.model.time import IdMaker, now
from registry.store.access.visibility import visible_documents
from registry.store.database import Database
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.index.backlog import await_indexing, stop_waiting
from registry.store.index.revisits import delete_entries, revisit
from registry.store.knowledge.namespaces import find_namespace
from registry.store.records import columns_of, given, record
from registry.store.tables import documents, entries, memories

INFO = select(*columns_of(DocumentInfo, documents))

_new_id = IdMaker("doc")
_INSERT = documents.insert()


def _missing(document_id: str) -> NotFound:
    return NotFound(f"There is no document {document_id}.")


def document_row(**values: Any) -> dict[str, Any]:
    moment = now()
    plain = {"visibility": "private", "is_secret": False, "is_chat": False, "unsorted_from": None, "turns": []}
    return (
        {"id": _new_id(), "created_at": moment, "updated_at": moment, "hash": text_hash(values["text"])}
        | plain
        | values
    )


def add_documents(connection: Connection, rows: list[dict[str, Any]], *, is_bulk: bool) -> None:
    if rows:
        connection.execute(_INSERT, rows)
        stop_waiting(connection, ids := [row["id"] for row in rows])  # an export may bring back a deleted id
        await_indexing(connection, ids, is_bulk=is_bulk)


def rewrite_document(connection: Connection, document_id: str, *, is_bulk: bool, **values: Any) -> dict[str, Any]:
    """Give it another text. Gives the values that were stored."""
    values["hash"] = text_hash(values["text"])
    connection.execute(documents.update().where(documents.c.id == document_id).values(values))
    index_again(connection, document_id, is_bulk=is_bulk)
    return values


def index_again(connection: Connection, document_id: str, *, is_bulk: bool) -> None:
    delete_entries(connection, entries.c.document_id == document_id)
    stop_waiting(connection, [document_id])
    await_indexing(connection, [document_id], is_bulk=is_bulk)


def import_marks(external_id: str | None, digest: str) -> list[str]:
    """How an import knows a deleted document: by where it came from, and for a file that has moved, by its text."""
    return [mark_of("document", name) for name in (external_id, digest) if name]


def delete_document(connection: Connection, document: RowMapping) -> None:
    remembered = select(memories.c.id).where(memories.c.chat_id == document["id"])
    revisit(connection, entries.c.memory_id.in_(remembered))
    revisit(connection, entries.c.document_id == document["id"])
    turns = connection.scalar(documents.delete().where(documents.c.id == document["id"]).returning(documents.c.turns))
    shared = (turn["id"] for turn in turns or () if is_shared_id(turn["id"]))  # which a branch of the chat has too
    note_forgotten(connection, *(mark_of(turn_key("", turn)) for turn in shared))
    note_forgotten(connection, mark_of(document["id"]), *import_marks(document["external_id"], document["hash"]))


def _parts_of(connection: Connection, chat: RowMapping) -> Sequence[RowMapping]:
    """A very long chat is stored as several documents."""
    whole = chat["external_id"].partition(PART_MARK)[0]
    is_part = (documents.c.external_id == whole) | documents.c.external_id.startswith(
        whole + PART_MARK, autoescape=True
    )
    return connection.execute(INFO.filter_by(namespace=chat["namespace"], is_chat=True).where(is_part)).mappings().all()


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, caller: Caller, new: NewDocument) -> DocumentInfo:
        caller.require(Right.WRITE)
        content = {"title": new.title, "text": new.text}
        place = {"namespace": new.namespace, "external_id": new.external_id}
        access = given(visibility=new.visibility, is_secret=False)

        def change(connection: Connection) -> DocumentInfo:
            find_namespace(connection, caller, new.namespace)
            old = connection.execute(INFO.filter_by(**place)).mappings().first() if new.external_id else None
            if not old:
                add_documents(connection, [row := document_row(**content, **place, **access)], is_bulk=False)
                return record(DocumentInfo, row)
            if old["is_chat"]:
                raise Conflict(f"The external_id {new.external_id} names an imported chat.")
            if (old["title"], old["hash"]) == (new.title, text_hash(new.text)):
                connection.execute(documents.update().where(documents.c.id == old["id"]).values(values := access))
                revisit(connection, entries.c.document_id == old["id"])
            else:
                values = rewrite_document(connection, old["id"], is_bulk=False, updated_at=now(), **content, **access)
            return record(DocumentInfo, {**old, **values})

        return await self._database.write(change)

    async def get(self, caller: Caller, document_id: str) -> Document:
        caller.require(Right.READ)
        query = select(*columns_of(Document, documents)).where(documents.c.id == document_id, visible_documents(caller))
        if (row := await self._database.read(lambda connection: connection.execute(query).first())) is None:
            raise _missing(document_id)
        return Document(*row)

    async def page(self, caller: Caller, limit: int, cursor: str | None, namespace: str | None) -> Page[DocumentInfo]:
        caller.require(Right.READ)
        query = INFO.where(visible_documents(caller), documents.c.id > (cursor or ""))
        query = query.filter_by(**given(namespace=namespace)).order_by(documents.c.id).limit(limit + 1)
        found = await self._database.read(lambda connection: [DocumentInfo(*row) for row in connection.execute(query)])
        return page_of(found, limit, lambda document: document.id)

    async def delete(self, caller: Caller, document_id: str) -> None:
        caller.require(Right.WRITE)

        def change(connection: Connection) -> None:
            if not (document := connection.execute(INFO.where(documents.c.id == document_id)).mappings().first()):
                raise _missing(document_id)
            for part in _parts_of(connection, document) if document["is_chat"] else [document]:
                delete_document(connection, part)

        await self._database.erase(change)
