"""A query to hits, by keywords and vectors together."""

import numpy as np

from registry.language.text import fold
from registry.model.access import Caller, Right
from registry.model.errors import StorageFailure
from registry.model.index import Mask
from registry.model.recall import KINDS, Hits, Search
from registry.model.time import now, ticks, utc
from registry.providers.embedders import Embedder
from registry.recall import signals
from registry.recall.embedding import Embedding
from registry.recall.entries import code
from registry.recall.index import Index
from registry.recall.indexer import Indexer
from registry.recall.query import Query
from registry.recall.ranking import rank
from registry.store import Store


class Recall:
    def __init__(self, store: Store, embedder: Embedder | None, query_seconds: float) -> None:
        self._store = store
        self.indexer = Indexer(store, keeps_vectors=embedder is not None)
        self.embedding = Embedding(store, self.indexer, embedder, query_seconds)

    async def search(self, caller: Caller, asked: Search) -> Hits:
        caller.require(Right.READ)
        query = Query(asked.query, now().astimezone().date())
        trouble = await self._catch_up()
        await self.embedding.catch_up(caller)
        tagged = None if asked.tag is None else await self._store.search.tagged_ids(caller, fold(asked.tag))
        meaning, notice = (
            await self.embedding.meaning(query.text) if any(map(str.isalnum, query.text)) else (None, None)
        )
        scope = await self.indexer.visible(caller)
        index = self.indexer.index
        scope = _narrowed(index, scope, asked)
        wanted = _filtered(index, scope, asked) & (True if tagged is None else index.mask(tagged))
        search = signals.Search(index, query, meaning, scope, wanted, 2 * int(asked.limit))
        embedded = wanted & index.vectors.held[: index.size]
        if meaning and 2 * np.count_nonzero(embedded) < np.count_nonzero(wanted):
            notice, meaning = "Most entries have no vector yet.", meaning if embedded.any() else None
        positions, scores = rank(search)

        chosen: dict[int, tuple[int, float]] = {}  # of a long memory, only its best passage
        ranked = zip(index["id"][positions].tolist(), index["memory"][positions].tolist(), scores.tolist(), strict=True)
        for entry_id, memory, score in ranked:
            if round(score, 4) < asked.min_score or len(chosen) == asked.limit:
                break
            chosen.setdefault(memory or entry_id, (entry_id, round(score, 4)))
        hits = await self._store.search.hits(caller, dict(chosen.values())) if chosen else []
        return Hits(hits, "hybrid" if meaning else "keywords", trouble or notice)

    async def unembedded(self, caller: Caller) -> int:
        await self._catch_up()
        return (
            int(np.count_nonzero(await self.embedding.lacking(caller)))
            if self.embedding.condition.state == "ready"
            else 0
        )

    async def _catch_up(self) -> str | None:
        try:
            await self.indexer.catch_up()
        except StorageFailure:
            return "What was saved last cannot be found yet, because the database cannot be written."
        return None


def _narrowed(index: Index, visible: Mask, asked: Search) -> Mask:
    scope: Mask = index["thread"] == 0
    if asked.thread_id is not None:
        scope |= index["thread"] == code(asked.thread_id)
    if asked.namespace is not None:
        scope &= index["namespace"] == code(asked.namespace)
    return scope & visible


def _filtered(index: Index, wanted: Mask, asked: Search) -> Mask:
    if asked.kind:
        wanted = wanted & (index["kind"] == KINDS.index(asked.kind))
    if asked.since:
        wanted = wanted & (index["at"] >= ticks(utc(asked.since)))
    if asked.until:
        wanted = wanted & (index["at"] < ticks(utc(asked.until)))
    return wanted
