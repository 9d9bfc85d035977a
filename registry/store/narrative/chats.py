"""What ties an imported chat's document to its memories."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, Text, select, type_coerce

from registry.model.chat import Turn, is_shared_id, transcript, turn_key, turns_in
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.index.revisits import revisit
from registry.store.narrative.documents import delete_document, rewrite_document
from registry.store.tables import documents, entries, memories


def turn_mark(chat: str, turn: str) -> str:
    return mark_of(turn_key(chat, turn))


def read_chat(connection: Connection, chat_id: str) -> tuple[RowMapping, list[Turn]]:
    chat = connection.execute(select(documents).where(documents.c.id == chat_id)).mappings().one()
    return chat, turns_in(chat["text"], chat["turns"])


def content_of(turns: Sequence[Turn]) -> dict[str, Any]:
    return dict(zip(("text", "turns"), transcript(turns), strict=True))


def _chats_with(connection: Connection, memory: RowMapping) -> list[str]:
    """Its own chat, and those that were branched from it after this turn."""
    chat, turns = read_chat(connection, memory["chat_id"])
    own = [turn.id for turn in turns if turn_key(chat["external_id"], turn.id) == memory["external_id"]]
    if not own or not is_shared_id(own[0]):
        return [chat["id"]]
    has_turn = type_coerce(documents.c.turns, Text).contains(own[0])
    return list(connection.scalars(select(documents.c.id).where(documents.c.namespace == chat["namespace"], has_turn)))


def cut_turn(connection: Connection, memory: RowMapping) -> None:
    """Of a memory that has just been deleted. Where the owner said the same again, that goes too."""
    note_forgotten(connection, mark_of(memory["external_id"] or ""))
    for chat_id in _chats_with(connection, memory):
        chat, turns = read_chat(connection, chat_id)
        keys = {turn.id: turn_key(chat["external_id"], turn.id) for turn in turns if not turn.model}
        cut = {
            it.id
            for it in turns
            if not it.model and (it.text == memory["text"] or keys[it.id] == memory["external_id"])
        }
        note_forgotten(connection, *(mark_of(keys[turn]) for turn in cut))
        if left := [turn for turn in turns if turn.id not in cut]:
            unsorted = chat["unsorted_from"] and max(chat["unsorted_from"] - len(cut), 0)
            rewrite_document(connection, chat_id, is_bulk=False, unsorted_from=unsorted, **content_of(left))
        else:  # but the memories of a branch that is no longer the visible one stay
            connection.execute(memories.update().where(memories.c.chat_id == chat_id).values(chat_id=None))
            delete_document(connection, chat)


def note_sensitivity(connection: Connection, memory_id: str) -> None:
    """After it may have changed. A secret hides its chat, which holds its words and whose model may repeat them."""
    revisit(connection, entries.c.memory_id == memory_id)
    secret = select(memories).filter_by(id=memory_id, sensitivity="secret").where(memories.c.chat_id.is_not(None))
    if memory := connection.execute(secret).mappings().first():
        chats = _chats_with(connection, memory)
        connection.execute(documents.update().where(documents.c.id.in_(chats)).values(is_secret=True))
        revisit(connection, entries.c.document_id.in_(chats))
