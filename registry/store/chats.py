"""What ties an imported chat's document to its memories."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, select

from registry.model.chat import Turn, transcript, turn_key, turns_in
from registry.store.documents import delete_document, rewrite_document
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.tables import documents, memories


def turn_mark(chat: str, turn: str) -> str:
    return mark_of(turn_key(chat, turn))


def read_chat(connection: Connection, chat_id: str) -> tuple[RowMapping, list[Turn]]:
    chat = connection.execute(select(documents).where(documents.c.id == chat_id)).mappings().one()
    return chat, turns_in(chat["text"], chat["turns"])


def content_of(turns: Sequence[Turn]) -> dict[str, Any]:
    return dict(zip(("text", "turns"), transcript(turns), strict=True))


def cut_turn(connection: Connection, memory: RowMapping) -> None:
    """Of a memory that has just been deleted. Where the owner said the same again, that goes too."""
    chat, turns = read_chat(connection, memory["chat_id"])
    cut = {
        turn.id
        for turn in turns
        if not turn.model
        and (turn.text == memory["text"] or turn_key(chat["external_id"], turn.id) == memory["external_id"])
    }
    note_forgotten(
        connection, mark_of(memory["external_id"] or ""), *(turn_mark(chat["external_id"], id_) for id_ in cut)
    )
    if left := [turn for turn in turns if turn.id not in cut]:
        unsorted = chat["unsorted_from"] and max(chat["unsorted_from"] - len(cut), 0)
        rewrite_document(connection, chat["id"], is_bulk=False, unsorted_from=unsorted, **content_of(left))
    else:  # but the memories of a branch that is no longer the visible one stay
        connection.execute(memories.update().where(memories.c.chat_id == chat["id"]).values(chat_id=None))
        delete_document(connection, chat)


def hide_if_secret(connection: Connection, memory_id: str) -> None:
    """A chat holds its memories' words, and the model may have repeated them."""
    chat = select(memories.c.chat_id).where(memories.c.id == memory_id, memories.c.sensitivity == "secret")
    connection.execute(documents.update().where(documents.c.id == chat.scalar_subquery()).values(is_secret=True))
