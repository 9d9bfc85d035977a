"""The chats whose turns the LLM has yet to sort. It acts for the service itself."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from registry.model.chat import Kept, Turn, turn_key
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.index.revisits import delete_entries
from registry.store.narrative.chats import read_chat
from registry.store.narrative.memories import add_memories
from registry.store.tables import documents, entries, memories
from registry.store.transfer.texts import memory_of_turn

_NEXT = select(documents.c.id).where(documents.c.unsorted_from >= 0).order_by(documents.c.unsorted_from.desc()).limit(1)


@dataclass(frozen=True)
class Unsorted:
    chat_id: str
    hash: str
    place: int
    turn: Turn | None  # None if the chat has no more to sort


class Sortings:
    def __init__(self, database: Database, woken: Sequence[asyncio.Event]) -> None:
        self._database = database
        self._woken = woken
        self.added = asyncio.Event()
        database.woken_by_peers.append(self.added)

    async def next(self) -> Unsorted | None:
        """The owner's next turn. Nothing of a secret chat goes to the LLM."""

        def query(connection: Connection) -> Unsorted | None:
            if (chat_id := connection.scalar(_NEXT)) is None:
                return None
            chat, turns = read_chat(connection, chat_id)
            left = [] if chat["is_secret"] else list(enumerate(turns))[chat["unsorted_from"] :]
            place, turn = next(((place, turn) for place, turn in left if not turn.model), (0, None))
            return Unsorted(chat_id, chat["hash"], place, turn)

        return await self._database.read(query)

    async def may_send(self, unsorted: Unsorted) -> bool:
        unchanged = select(documents.c.id).filter_by(id=unsorted.chat_id, hash=unsorted.hash, is_secret=False)
        return bool(await self._database.look_up(lambda connection: connection.scalar(unchanged)))

    async def finish(self, unsorted: Unsorted, kept: Kept | None) -> None:
        """The LLM may make a memory of a turn, or class one anew. It never takes one away."""
        of_chat = (documents.c.id == unsorted.chat_id, documents.c.hash == unsorted.hash)

        def change(connection: Connection) -> None:
            onward = documents.update().where(*of_chat).values(unsorted_from=unsorted.turn and unsorted.place + 1)
            chat = connection.execute(onward.returning(documents.c.id, documents.c.namespace, documents.c.external_id))
            if (row := chat.mappings().first()) and unsorted.turn and kept:
                _keep(connection, {**row}, unsorted.turn, kept)

        await self._database.write(change, stales=Stales.NOTHING)
        for event in self._woken if kept else ():
            event.set()


def _keep(connection: Connection, chat: dict[str, str], turn: Turn, kept: Kept) -> None:
    is_said = (memories.c.chat_id == chat["id"]) & (memories.c.text == turn.text)
    is_turn = (memories.c.namespace == chat["namespace"]) & (
        memories.c.external_id == turn_key(chat["external_id"], turn.id)
    )
    known = memories.update().where(is_said | is_turn)
    if not connection.execute(known.values(category=kept.category)).rowcount:
        add_memories(connection, [memory_of_turn(chat, turn, kept)], is_bulk=True)
        own = select(entries.c.id, entries.c.text).filter_by(document_id=chat["id"], model=None, said_at=turn.at)
        passages = [entry_id for entry_id, text in connection.execute(own) if text in turn.text]
        delete_entries(connection, entries.c.id.in_(passages))
