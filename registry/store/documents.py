"""Documents."""

from hashlib import sha256

from sqlalchemy import Connection, select

from registry.model.access import Caller, Right
from registry.model.document import Document, DocumentInfo, NewDocument
from registry.model.errors import NotFound
from registry.model.page import Page, page_of
from registry.model.time import IdMaker, now
from registry.store.database import Database
from registry.store.entries import Entries
from registry.store.namespaces import find_namespace
from registry.store.records import columns_of, given, record
from registry.store.tables import documents, entries
from registry.store.visibility import visible_documents

_new_id = IdMaker("doc")
_INFO = select(*columns_of(DocumentInfo, documents))


def _missing(document_id: str) -> NotFound:
    return NotFound(f"There is no document {document_id}.")


class Documents:
    def __init__(self, database: Database, index: Entries) -> None:
        self._database = database
        self._index = index

    async def save(self, caller: Caller, new: NewDocument) -> DocumentInfo:
        caller.require(Right.WRITE)
        content = {"title": new.title, "hash": sha256(new.text.encode()).hexdigest()}
        place = {"namespace": new.namespace, "external_id": new.external_id}

        def change(connection: Connection) -> tuple[DocumentInfo, bool]:
            find_namespace(connection, caller, new.namespace)
            old = connection.execute(_INFO.filter_by(**place)).mappings().first() if new.external_id else None
            is_changed = not old or any(old[name] != value for name, value in content.items())
            values = given(visibility=new.visibility)
            if is_changed:
                values |= {**content, "text": new.text, "updated_at": now()}
            if not old:
                values = {"id": _new_id(), "visibility": "private", "created_at": values["updated_at"]} | place | values
                connection.execute(documents.insert().values(values))
            elif values:
                connection.execute(documents.update().where(documents.c.id == old["id"]).values(values))
            if old and is_changed:
                connection.execute(entries.delete().where(entries.c.document_id == old["id"]))
            return record(DocumentInfo, {**(old or {}), **values}), is_changed

        saved, is_changed = await self._database.write(change)
        if is_changed:
            self._index.expect_document(saved.id)
        return saved

    async def get(self, caller: Caller, document_id: str) -> Document:
        caller.require(Right.READ)
        query = select(*columns_of(Document, documents)).where(documents.c.id == document_id, visible_documents(caller))
        if (row := await self._database.read(lambda connection: connection.execute(query).first())) is None:
            raise _missing(document_id)
        return Document(*row)

    async def page(self, caller: Caller, limit: int, cursor: str | None, namespace: str | None) -> Page[DocumentInfo]:
        caller.require(Right.READ)
        query = _INFO.where(visible_documents(caller), documents.c.id > (cursor or ""))
        query = query.filter_by(**given(namespace=namespace)).order_by(documents.c.id).limit(limit + 1)
        found = await self._database.read(lambda connection: [DocumentInfo(*row) for row in connection.execute(query)])
        return page_of(found, limit, lambda document: document.id)

    async def delete(self, caller: Caller, document_id: str) -> None:
        caller.require(Right.WRITE)

        def change(connection: Connection) -> None:
            if not connection.execute(documents.delete().where(documents.c.id == document_id)).rowcount:
                raise _missing(document_id)

        await self._database.erase(change)
