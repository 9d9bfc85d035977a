"""Data in and out: the export, and the merging of whatever an import sends."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, select

from registry.model import export as lines
from registry.model.access import Caller, Right
from registry.model.chat import NewChat, Sorting, transcript
from registry.model.document import text_hash
from registry.model.imports import Batch, FactRow, NewNote, Tally
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.tables import documents
from registry.store.transfer import fact_rows, knowledge, narrative, texts
from registry.store.transfer.export import export_lines
from registry.store.transfer.merge import Merge

_MERGERS: dict[type, Callable[[Merge, list[Any]], None]] = {
    NewChat: texts.merge_chats,
    NewNote: texts.merge_notes,
    FactRow: fact_rows.merge_fact_rows,
    lines.StoredNamespace: knowledge.merge_namespaces,
    lines.StoredEntity: knowledge.merge_entities,
    lines.StoredFact: knowledge.merge_facts,
    lines.StoredRelation: knowledge.merge_relations,
    lines.StoredMachine: knowledge.merge_machines,
    lines.StoredReadings: knowledge.merge_readings,
    lines.StoredDocument: narrative.merge_documents,
    lines.StoredMemory: narrative.merge_memories,
    lines.StoredProposal: narrative.merge_proposals,
    lines.Forgotten: narrative.merge_forgotten,
}


class _Undo(Exception):
    """Rolls a dry run back."""


class Transfer:
    def __init__(self, database: Database, woken: Sequence[asyncio.Event]) -> None:
        self._database = database
        self._woken = woken

    def export(self, caller: Caller) -> AsyncIterator[bytes]:
        caller.require(Right.TRANSFER)
        return self._database.stream(export_lines)

    async def unchanged(self, caller: Caller, chats: Sequence[NewChat]) -> set[int]:
        """The places of those that are stored as they are, so that a repeated import need not sort them."""
        caller.require(Right.TRANSFER)
        names = [documents.c.namespace, documents.c.external_id]
        query = select(*names, documents.c.hash).where(
            *(column.in_({getattr(chat, column.name) for chat in chats}) for column in names)
        )

        def read(connection: Connection) -> set[int]:
            stored = {(row.namespace, row.external_id): row.hash for row in connection.execute(query)}
            digests = (stored.get((chat.namespace, chat.external_id)) for chat in chats)
            pairs = enumerate(zip(chats, digests, strict=True))
            return {
                place for place, (chat, digest) in pairs if digest and digest == text_hash(transcript(chat.turns)[0])
            }

        return await self._database.read(read) if chats else set()

    async def merge(self, caller: Caller, batch: Batch, sortings: Mapping[int, Sorting]) -> Tally:
        """`sortings` is by `id` of each chat, note and row. A chat that has none is known to be stored already."""
        caller.require(Right.TRANSFER)

        def change(connection: Connection) -> None:
            merge = Merge(connection, batch, sortings, tally)
            for kind, alike in groupby(batch.items, type):
                _MERGERS[kind](merge, list(alike))
            if batch.dry_run:
                raise _Undo

        tally = Tally()
        try:
            await self._database.write(change, stales=Stales.NOTHING)
        except _Undo:
            return tally
        for event in self._woken:
            event.set()
        return tally
