"""Reference text, which recall finds a passage at a time."""

from typing import Annotated

from litestar import delete, get, post
from litestar.params import JSONBody

from registry.api.call import Call
from registry.api.parameters import Cursor, Limit, key_in_path, key_in_query
from registry.model.document import Document, DocumentInfo, NewDocument
from registry.model.errors import Conflict, NotFound
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page

DOCUMENT = "/v1/documents/{document_id:str}"
DocumentId = Annotated[str, key_in_path("The document's id.", "doc_0657a1b2c3d4e5f60718ab")]


@post("/v1/documents", opt={"raises": [NotFound, Conflict]})
async def save_document(request: Call, data: JSONBody[NewDocument]) -> DocumentInfo:
    """Store a document, or update the one with this `external_id`. One that is unchanged is not indexed again."""
    return await request.store.documents.save(request.caller, data)


@get("/v1/documents")
async def list_documents(
    request: Call,
    namespace: Annotated[str | None, key_in_query("Only documents of this namespace.")] = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[DocumentInfo]:
    """Documents without their text, the oldest first."""
    return await request.store.documents.page(request.caller, limit, cursor, namespace)


@get(DOCUMENT)
async def read_document(request: Call, document_id: DocumentId) -> Document:
    """One document, with its text."""
    return await request.store.documents.get(request.caller, document_id)


@delete(DOCUMENT)
async def delete_document(request: Call, document_id: DocumentId) -> None:
    """Delete the document and its passages, from the disk too. With a chat go the memories that came from it."""
    await request.store.documents.delete(request.caller, document_id)


TAG = "Documents"
HANDLERS = [save_document, list_documents, read_document, delete_document]
