"""What a caller may find in the index, and the hits as they may read them."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache

from sqlalchemy import Connection, String, Text, bindparam, case, cast, func, or_, select, type_coerce

from registry.model.access import Caller, Right
from registry.model.index import headed
from registry.model.recall import Hit
from registry.model.time import now
from registry.store.access.visibility import visible_documents, visible_entities, visible_facts, visible_memories
from registry.store.columns import Time
from registry.store.database import Database
from registry.store.index.revisits import Revisited, revisited_since
from registry.store.knowledge.history import holds_at
from registry.store.records import Query, in_slices
from registry.store.tables import documents, entities, entries, facts, memories

FEW = 200  # entries, which are looked at sooner than a thread could be asked to

_MOMENT = bindparam("moment", type_=Time)
_PRESENT = case((entities.c.written_at > _MOMENT, entities.c.written_at), else_=_MOMENT)
_IN_RANGE = (entries.c.id > bindparam("after"), entries.c.id <= bindparam("last"))
_AMONG = entries.c.id.in_(bindparam("ids", expanding=True))
# As one string, 100,000 ids are read in a tenth of the time that they take as rows.
_ALL_IDS = func.aggregate_strings(cast(entries.c.id, String), " ")


@lru_cache(256)
def _visible(caller: Caller) -> Query:
    """Entries with their sources. A fact's entry is hidden from the time that it may be stale until it is renewed."""
    is_fresh = or_(entities.c.index_due.is_(None), entities.c.index_due > _MOMENT)
    of_entry = (facts.c.entity_id == entities.c.id) & (facts.c.key == entries.c.fact)
    joined = (
        entries.outerjoin(memories, (memories.c.id == entries.c.memory_id) & visible_memories(caller))
        .outerjoin(documents, (documents.c.id == entries.c.document_id) & visible_documents(caller))
        .outerjoin(entities, (entities.c.id == entries.c.entity_id) & visible_entities(caller) & is_fresh)
        .outerjoin(facts, of_entry & visible_facts(caller) & holds_at(facts, _PRESENT))
    )
    sources = (memories.c.id, documents.c.id, facts.c.key)
    return select(entries.c.id).select_from(joined).where(or_(*(source.is_not(None) for source in sources)))


@lru_cache(256)
def _ids(caller: Caller) -> Query:
    return _visible(caller).with_only_columns(_ALL_IDS).where(*_IN_RANGE)


@lru_cache(256)
def _ids_among(caller: Caller) -> Query:
    return _visible(caller).where(_AMONG)


@lru_cache(256)
def _hits(caller: Caller) -> Query:
    return (
        _visible(caller)
        .add_columns(
            func.coalesce(
                memories.c.id, documents.c.id, entities.c.namespace + "/" + entities.c.key + "/" + facts.c.key
            ),
            case((memories.c.id.is_not(None), "memory"), (documents.c.id.is_not(None), "passage"), else_="fact"),
            entries.c.text,
            func.coalesce(memories.c.namespace, documents.c.namespace, entities.c.namespace),
            func.coalesce(
                memories.c.occurred_at,
                memories.c.created_at,
                entries.c.said_at,
                documents.c.updated_at,
                facts.c.valid_from,
            ),
            func.coalesce(memories.c.speaker, documents.c.title, facts.c.source),
            entries.c.is_whole,
            entries.c.model,
        )
        .where(_AMONG)
    )


class Search:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def visible_ids(self, caller: Caller, after: int, last: int) -> str:
        """With spaces between."""
        caller.require(Right.READ)
        values = {"after": after, "last": last, "moment": now()}
        run = self._database.look_up if last - after < FEW else self._database.read
        return await run(lambda connection: connection.scalar(_ids(caller), values) or "")

    async def revisited(self, after: int | None) -> Revisited:
        return await self._database.look_up(lambda connection: revisited_since(connection, after))

    async def visible_among(self, caller: Caller, ids: Sequence[int]) -> Sequence[int]:
        caller.require(Right.READ)
        run = self._database.look_up if len(ids) < FEW else self._database.read
        return await run(lambda connection: connection.scalars(_ids_among(caller), {"ids": ids, "moment": now()}).all())

    async def texts(self, caller: Caller, ids: Sequence[int]) -> dict[int, str]:
        """Of those that the caller may see at this moment."""
        caller.require(Right.READ)
        query = _ids_among(caller).add_columns(entries.c.heading, entries.c.text)
        values = {"ids": ids, "moment": now()}
        rows = await self._database.read(lambda connection: connection.execute(query, values).all())
        return {entry_id: headed(heading, text) for entry_id, heading, text in rows}

    async def tagged_ids(self, caller: Caller, tag: str) -> list[int]:
        """The entries of the memories that have the tag. It reads every memory: an index would slow every analysis."""
        caller.require(Right.READ)
        columns = (memories.c.analysis, memories.c.corrections)
        quoted = json.dumps(tag, ensure_ascii=False)
        likely = or_(*(type_coerce(column, Text).contains(quoted, autoescape=True) for column in columns))

        def read(connection: Connection) -> list[int]:
            rows = connection.execute(select(memories.c.id, *columns).where(likely, visible_memories(caller)))
            tagged = [id_ for id_, analysis, corrected in rows if tag in (analysis | corrected).get("tags", ())]
            queries = (select(entries.c.id).where(entries.c.memory_id.in_(some)) for some in in_slices(tagged))
            return [entry for query in queries for entry in connection.scalars(query)]

        return await self._database.read(read)

    async def hits(self, caller: Caller, scores: Mapping[int, float]) -> list[Hit]:
        """In the order of `scores`, which is by entry."""
        caller.require(Right.READ)
        values = {"ids": list(scores), "moment": now()}
        rows = await self._database.look_up(lambda connection: connection.execute(_hits(caller), values).all())
        found = {entry: Hit(source, kind, scores[entry], *rest) for entry, source, kind, *rest in rows}
        return [found[entry] for entry in scores if entry in found]
