"""Stores imported chats and notes."""

from collections.abc import Sequence
from typing import Any

from registry.model.chat import Kept, NewChat, Turn, is_shared_id, turn_key
from registry.model.document import text_hash
from registry.model.imports import NewNote
from registry.model.memory import NewMemory
from registry.model.names import MAX_DOCUMENT_CHARACTERS
from registry.model.time import now, utc
from registry.store.forgotten import mark_of
from registry.store.knowledge.namespaces import ensure_namespace
from registry.store.narrative.chats import content_of, turn_mark
from registry.store.narrative.documents import add_documents, document_row, import_marks, rewrite_document
from registry.store.narrative.memories import add_memories, memory_row
from registry.store.tables import documents, memories
from registry.store.transfer.merge import Merge

Row = dict[str, Any]

_STORED = ["id", "hash", "title", "updated_at", "is_chat", "is_secret"]


def unforgotten(merge: Merge, chat: str, turns: Sequence[Turn]) -> list[Turn]:
    marks = {turn.id: turn_mark(chat, turn.id) for turn in turns if not turn.model or is_shared_id(turn.id)}
    barred = merge.forgotten(marks.values())
    return [turn for turn in turns if marks.get(turn.id) not in barred]


def memory_of_turn(chat: Row, turn: Turn, kept: Kept) -> Row:
    source = chat["external_id"]
    new = NewMemory(
        turn.text, chat["namespace"], turn.at, conversation_id=source, external_id=turn_key(source, turn.id)
    )
    return memory_row(new, kept.sensitivity) | {"category": kept.category, "chat_id": chat["id"]}


def _distinct(merge: Merge, kind: str, items: Sequence[Any]) -> list[Any]:
    """Of those with one id, the last."""
    for name in {item.namespace for item in items}:
        ensure_namespace(merge.connection, name)
    last = {(item.namespace, item.external_id): item for item in items}
    merge.tally.count(kind, "already_there", len(items) - len(last))
    return list(last.values())


def merge_chats(merge: Merge, items: list[NewChat]) -> None:
    chats: list[NewChat] = _distinct(merge, "chats", sorted(items, key=lambda chat: chat.updated_at))
    stored = merge.by_external_id(documents, _STORED, chats)
    barred = merge.forgotten(mark_of("document", chat.external_id) for chat in chats)
    new, remembered = [], []
    for chat in chats:
        old, sorting = stored.get((chat.namespace, chat.external_id)), merge.sortings.get(id(chat))
        if old and not old.is_chat:
            merge.skip(chat, f"Its id is that of the document {old.id}")
        elif not sorting or (old and old.updated_at > chat.updated_at):
            merge.tally.count("chats", "already_there")
        elif (not old and mark_of("document", chat.external_id) in barred) or not (
            turns := unforgotten(merge, chat.external_id, chat.turns)
        ):
            merge.tally.count("chats", "forgotten")
        elif row := _store_chat(merge, chat, turns, old, is_secret=sorting.holds_secret):
            new += [] if old else [row]
            remembered += _new_memories(merge, row, turns, sorting.kept, is_new=not old)
    add_documents(merge.connection, new, is_bulk=True)
    names = {name: {row[name] for row in remembered} for name in ("namespace", "external_id")}
    taken = {tuple(row) for row in merge.rows(memories, [*names], **names)}  # by another branch, or an earlier text
    firsts = {(row["namespace"], row["external_id"]): row for row in reversed(remembered)}
    rows = sorted((row for name, row in firsts.items() if name not in taken), key=lambda row: row["id"])
    add_memories(merge.connection, rows, is_bulk=True)
    for row in rows:
        merge.tally.count(f"memories: {row['category'].replace('_', ' ')}", "stored")


def _store_chat(merge: Merge, chat: NewChat, turns: list[Turn], old: Any, *, is_secret: bool) -> Row | None:
    """Its row, unless nothing is new. One that was not stored before is left to the caller to add."""
    values: Row = content_of(turns) | {"title": chat.title, "updated_at": utc(chat.updated_at), "unsorted_from": 0}
    if len(values["text"]) > MAX_DOCUMENT_CHARACTERS:
        merge.skip(chat, f"It is longer than {MAX_DOCUMENT_CHARACTERS:,} characters")
        return None
    if old and old.hash == text_hash(values["text"]):
        merge.tally.count("chats", "already_there")
        return None
    values["is_secret"] = is_secret or bool(old and old.is_secret)
    merge.tally.secrets += values["is_secret"]
    merge.tally.count("chats", "updated" if old else "stored")
    place = {"namespace": chat.namespace, "external_id": chat.external_id}
    if old:
        return rewrite_document(merge.connection, old.id, is_bulk=True, **values) | place | {"id": old.id}
    return document_row(**place, **values, is_chat=True, created_at=utc(chat.created_at))


def _new_memories(merge: Merge, chat: Row, turns: list[Turn], kept: list[Kept], *, is_new: bool) -> list[Row]:
    """What is said twice in a chat is remembered once."""
    said = set() if is_new else {row.text for row in merge.rows(memories, ["text"], chat_id={chat["id"]})}
    verdicts, rows = {verdict.turn: verdict for verdict in kept}, []
    for turn in turns:
        if not turn.model and turn.text not in said and (verdict := verdicts.pop(turn.id, None)):
            said.add(turn.text)
            rows.append(memory_of_turn(chat, turn, verdict))
    return rows


def merge_notes(merge: Merge, items: list[NewNote]) -> None:
    notes: list[NewNote] = _distinct(merge, "notes", items)
    digests = {id(note): text_hash(note.text) for note in notes}
    stored = merge.by_external_id(documents, _STORED, notes)
    copies = {tuple(row) for row in merge.rows(documents, ["namespace", "title", "hash"], hash={*digests.values()})}
    barred = merge.forgotten(mark for note in notes for mark in import_marks(note.external_id, digests[id(note)]))
    new = []
    for note in notes:
        old, digest = stored.get((note.namespace, note.external_id)), digests[id(note)]
        values: Row = {"title": note.title, "text": note.text, "is_secret": merge.sortings[id(note)].holds_secret}
        if old and old.is_chat:
            merge.skip(note, f"Its id is that of the chat {old.id}")
        elif old.hash == digest if old else (note.namespace, note.title, digest) in copies:  # which a moved folder is
            merge.tally.count("notes", "already_there")
        elif not old and not barred.isdisjoint(import_marks(note.external_id, digest)):
            merge.tally.count("notes", "forgotten")
        else:
            merge.tally.count("notes", "updated" if old else "stored")
            merge.tally.secrets += values["is_secret"]
            copies.add((note.namespace, note.title, digest))
            if old:
                rewrite_document(merge.connection, old.id, is_bulk=True, updated_at=now(), **values)
            else:
                new.append(document_row(namespace=note.namespace, external_id=note.external_id, **values))
    add_documents(merge.connection, new, is_bulk=True)
