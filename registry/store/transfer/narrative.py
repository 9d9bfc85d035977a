"""Merges an export's documents, memories and proposals with those that are here. Ids are kept."""

from collections.abc import Hashable
from datetime import datetime
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from registry.model import export as lines
from registry.model.document import text_hash
from registry.model.time import utc
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.index.backlog import stop_waiting
from registry.store.narrative.chats import content_of, note_sensitivity
from registry.store.narrative.documents import add_documents, document_row, index_again, rewrite_document
from registry.store.narrative.memories import add_memories
from registry.store.records import given
from registry.store.tables import documents, entries, memories, proposals
from registry.store.transfer.knowledge import with_sound_values
from registry.store.transfer.merge import Merge
from registry.store.transfer.texts import unforgotten


def _row(item: Struct) -> dict[str, Any]:
    return {name: utc(value) if isinstance(value, datetime) else value for name, value in asdict(item).items()}


def _names(item: lines.StoredDocument | lines.StoredMemory) -> list[Hashable]:
    return [item.id, (item.namespace, item.external_id)] if item.external_id else [item.id]


def merge_documents(merge: Merge, items: list[lines.StoredDocument]) -> None:
    def marks(item: lines.StoredDocument) -> list[str]:
        return [
            mark_of(item.id),
            *([mark_of("document", item.external_id or "")] if contents[item.id]["is_chat"] else []),
        ]

    columns = ["id", "hash", "updated_at", "is_chat", "is_secret"]
    stored = {row.id: row for row in merge.rows(documents, columns, id={item.id for item in items})}
    stored |= merge.by_external_id(documents, columns, items)
    rest: list[lines.StoredDocument] = []
    contents: dict[str, dict[str, Any]] = {}
    for item in merge.in_namespaces("documents", items):
        old = next((stored[name] for name in _names(item) if name in stored), None)
        if not isinstance(item.content, str) and not item.external_id:
            merge.skip(item, "A chat needs an external_id")
        elif not (content := _content(merge, item)):
            merge.tally.count("documents", "forgotten")
        elif old and old.is_chat == content["is_chat"] and _is_newer(merge, item, content["text"], old):
            content |= {"title": item.title, "updated_at": utc(item.updated_at)}
            content |= {"visibility": "private"} if item.visibility == "private" else {}
            rewrite_document(
                merge.connection, old.id, is_bulk=True, is_secret=old.is_secret or item.is_secret, **content
            )
            merge.tally.count("documents", "updated")
        else:
            contents.setdefault(item.id, content)
            rest.append(item)
    new = merge.new("documents", rest, stored, _names, marks)
    add_documents(merge.connection, [document_row(**_row(item), **contents[item.id]) for item in new], is_bulk=True)


def _is_newer(merge: Merge, item: lines.StoredDocument, text: str, old: Any) -> bool:
    """A chat of the same age differs only by turns that are being revived."""
    is_revived = merge.revives and old.is_chat and text_hash(text) != old.hash
    return bool(utc(item.updated_at) > old.updated_at or (is_revived and utc(item.updated_at) == old.updated_at))


def _content(merge: Merge, item: lines.StoredDocument) -> dict[str, Any] | None:
    if isinstance(item.content, str):
        return {"text": item.content, "is_chat": False}
    left = unforgotten(merge, item.external_id or "", item.content)
    return content_of(left) | {"is_chat": True, "unsorted_from": 0 if item.awaits_llm else None} if left else None


def merge_memories(merge: Merge, items: list[lines.StoredMemory]) -> None:
    def marks(item: lines.StoredMemory) -> list[str]:
        return [mark_of(item.id), *([mark_of(item.external_id or "")] if item.chat_id else [])]

    def lacks_chat(item: lines.StoredMemory) -> tuple[str, list[str]] | None:
        if item.chat_id and (item.namespace, item.conversation_id) not in chats:
            return item.chat_id, [mark_of(item.chat_id), mark_of("document", item.conversation_id or ""), *marks(item)]
        return None

    # The same chat has another id here if it was imported on both sides.
    among: dict[str, set[Any]] = {
        "namespace": {it.namespace for it in items},
        "external_id": {it.conversation_id for it in items if it.chat_id},
    }
    found = merge.rows(documents, ["namespace", "external_id", "id", "is_chat"], **among)
    chats = {(row.namespace, row.external_id): row.id for row in found if row.is_chat}
    housed = merge.housed("memories", merge.in_namespaces("memories", items), lacks_chat)
    stored = [row.id for row in merge.rows(memories, ["id"], id={item.id for item in housed})]
    new = merge.new("memories", housed, [*stored, *merge.by_external_id(memories, [], housed)], _names, marks)
    stop_waiting(merge.connection, [item.id for item in new])  # a deleted id that is brought back
    rows = [
        _row(item)
        | {"corrections": given(**to_builtins(item.corrections))}
        | {"chat_id": item.chat_id and chats[item.namespace, item.conversation_id]}
        for item in new
    ]
    add_memories(merge.connection, rows, is_bulk=True)
    for item in new:
        if item.chat_id and item.sensitivity == "secret":
            note_sensitivity(merge.connection, item.id)
    # A chat that was indexed before its memories came has their turns as passages too.
    for chat_id in {
        row.document_id
        for row in merge.rows(entries, ["document_id"], document_id={row["chat_id"] for row in rows} - {None})
    }:
        index_again(merge.connection, chat_id, is_bulk=True)


def merge_proposals(merge: Merge, items: list[lines.StoredProposal]) -> None:
    def lacks(item: lines.StoredProposal) -> tuple[str, list[str]] | None:
        return None if item.memory_id in known else (item.memory_id, [mark_of(item.memory_id)])

    known = {row.id for row in merge.rows(memories, ["id"], id={item.memory_id for item in items})}
    sound = with_sound_values(merge, items)
    # Its memory may also be missing because the same turn is stored here under another id.
    housed = merge.housed("proposals", [item for item in sound if merge.is_dry_run or item.memory_id in known], lacks)
    stored = [row.id for row in merge.rows(proposals, ["id"], id={item.id for item in housed})]
    if new := merge.new("proposals", housed, stored, lambda item: [item.id], lambda _: []):
        merge.connection.execute(proposals.insert(), [_row(item) for item in new])


def merge_forgotten(merge: Merge, items: list[lines.Forgotten]) -> None:
    new = note_forgotten(merge.connection, *(item.mark for item in items))
    merge.tally.count("ids not to import again", "stored", new)
    merge.tally.count("ids not to import again", "already_there", len(items) - new)
