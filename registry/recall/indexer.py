"""Keeps the index in memory in step with the database, and knows which of its entries each caller may see."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from registry.model.access import OWNER, Caller
from registry.model.index import Entry, Mask, Source
from registry.model.time import now
from registry.process.aside import Aside
from registry.process.slices import map_politely
from registry.recall import entries
from registry.recall.index import NOTHING, Index
from registry.recall.vectors import Vectors
from registry.store import Store

LOADED_AT_ONCE = 5000
FEWEST_WORTH_DROPPING = 1000


@dataclass(frozen=True)
class _Sight:
    version: int
    revisit: int
    visible: Mask


class Indexer:
    def __init__(self, store: Store, *, keeps_vectors: bool) -> None:
        self.index = Index()
        self._store = store
        self._keeps_vectors = keeps_vectors
        self._sights: dict[Caller, _Sight] = {}
        self.embedder: bytes | None = None  # what was noted of the model whose vectors these are
        self._is_open = False
        self._caught_up_at = -1  # the store's count of commits
        self._last_batch: int | None = None  # of the vectors that are loaded
        self._lock = asyncio.Lock()

    async def catch_up(self) -> None:
        """Afterwards, all that was acknowledged before can be found, but for the bulk of an import."""
        rows = self._store.entries
        async with self._lock:
            commits = self._store.commits
            try:
                if not self._is_open:
                    await rows.open(entries.VERSION)
                    self._is_open = True
                # Not what is saved meanwhile, or this might never end.
                waiting = (await rows.extent()).waiting if commits != self._caught_up_at else 0
                while waiting > 0:
                    waiting -= await rows.index_next(partial(_describe, map_politely), is_bulk=False) or waiting
                while (due := await rows.entities_due()) and due <= now():
                    await rows.index_entities(entries.of_entity, is_bulk=False)
            finally:  # a full disk must not keep what is already indexed from being found
                if self._store.commits != self._caught_up_at:
                    await self._load_new()
            self._caught_up_at = commits

    async def index_bulk(self, aside: Aside) -> bool:
        """A little more of an import. False if there is none."""
        if not self._is_open:  # which must find the index as it was left
            await self.catch_up()
        rows = self._store.entries
        found = await rows.index_next(partial(_describe, aside.map), is_bulk=True)
        if found := found or await rows.index_entities(entries.of_entity, is_bulk=True):
            await self.catch_up()
        return bool(found)

    async def _load_new(self) -> None:
        extent = await self._store.entries.extent()
        if self._keeps_vectors and extent.last_batch != self._last_batch:
            await self._note_embedder()
        if extent.last_entry > self.index.last_id:
            await self._load(self.index)
        if self._keeps_vectors and self._last_batch is not None and extent.last_batch > self._last_batch:
            made = await self._store.entries.vectors_between(self._last_batch, extent.last_batch)
            positions, vectors = self.index.positions(list(made)), list(made.values())
            if len(known := np.flatnonzero(positions)):
                self.index.vectors.put(positions[known], [vectors[place] for place in known])
        self._last_batch = max(extent.last_batch, self._last_batch or 0)

    async def _note_embedder(self) -> None:
        """Another process may have changed the model, and the vectors with it."""
        if self._store.is_shared and self.embedder and self.embedder != await self._store.entries.embedder():
            self._drop_vectors(None)

    async def _load(self, index: Index) -> None:
        while rows := await self._store.entries.after(index.last_id, LOADED_AT_ONCE):
            start = index.size
            ids, terms, details, vectors = zip(*rows, strict=True)
            index.add(ids, terms, details)
            if self._keeps_vectors and (held := [place for place, vector in enumerate(vectors) if vector]):
                index.vectors.put(np.array(held) + start, [vectors[place] for place in held])
            if len(rows) < LOADED_AT_ONCE:
                break

    async def visible(self, caller: Caller) -> Mask:
        """For `index` as it is on return."""
        while True:
            index = self.index
            sight = await self._with_new(caller, index, await self._revised(caller, index))
            if index is self.index:
                self._sights[caller], missing = sight, index.size - len(sight.visible)
                return np.pad(sight.visible, (0, missing)) if missing else sight.visible

    async def _revised(self, caller: Caller, index: Index) -> _Sight:
        """The caller's last sight, put right for the writes since."""
        sight, version = self._sights.get(caller), self._store.version
        if sight and sight.version == version:
            return sight
        revisit, ids = await self._store.search.revisited(sight.revisit if sight else None)
        if sight is None or ids is None:
            return _Sight(version, revisit, np.zeros(1, np.bool_))
        visible = sight.visible
        if known := sorted(entry for entry in ids if entry <= index["id"][len(visible) - 1]):
            (visible := visible.copy())[index.positions(known)] = False
            visible[index.positions(await self._store.search.visible_among(caller, known))] = True
            visible[NOTHING] = False
        return _Sight(version, revisit, visible)

    async def _with_new(self, caller: Caller, index: Index, sight: _Sight) -> _Sight:
        known, size = len(sight.visible), index.size
        if known == size:
            return sight
        ids = await self._store.search.visible_ids(caller, int(index["id"][known - 1]), index.last_id)
        new = index.mask(np.fromstring(ids, np.int64, sep=" "))[known:size]
        return replace(sight, visible=np.append(sight.visible, new))

    async def tidy(self) -> None:
        """Work out ahead what the callers may see, and drop deleted entries once they are most of the index."""
        for caller in [*self._sights]:
            await self.visible(caller)
        kept = int(np.count_nonzero(await self.visible(OWNER)))
        if self.index.size - kept > max(kept, FEWEST_WORTH_DROPPING):
            async with self._lock:
                await self._load(fresh := Index())
                self.index, self._sights = fresh, {}

    async def put_vectors(self, made: dict[int, bytes]) -> None:
        """By entry id."""
        await self._store.entries.put_vectors(made)
        async with self._lock:
            await self._load_new()

    async def change_embedder(self, note: bytes) -> None:
        async with self._lock:
            await self._store.entries.change_embedder(note)
            self._drop_vectors(note)

    def _drop_vectors(self, note: bytes | None) -> None:
        self.embedder, self.index.vectors = note, Vectors()
        self.index.vectors.make_room(self.index.size)


async def _describe(mapper: Callable[..., Awaitable[list[list[Entry]]]], sources: list[Source]) -> list[Entry]:
    made = await mapper(entries.of_source, sources, lambda source: len(source.text))
    return [entry for of_one in made for entry in of_one]
