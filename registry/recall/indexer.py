"""Keeps the index in memory in step with the database, and knows which of its entries each caller may see."""

import asyncio
from dataclasses import dataclass

import numpy as np

from registry.language.effort import map_politely
from registry.model.access import OWNER, Caller
from registry.model.index import Entry, Mask
from registry.model.memory import RawMemory
from registry.model.time import now
from registry.recall import entries
from registry.recall.index import Index
from registry.recall.vectors import Vectors
from registry.store import Store

LOADED_AT_ONCE = 5000
FEWEST_WORTH_DROPPING = 1000


@dataclass(frozen=True)
class _Sight:
    version: int
    visible: Mask


class Indexer:
    def __init__(self, store: Store, *, keeps_vectors: bool) -> None:
        self.index = Index()
        self._store = store
        self._keeps_vectors = keeps_vectors
        self._sights: dict[Caller, _Sight] = {}
        self._is_open = self._is_loaded = False
        self._lock = asyncio.Lock()

    async def catch_up(self) -> None:
        """Afterwards, all that was acknowledged before can be found."""
        rows = self._store.entries
        async with self._lock:
            try:
                if not self._is_open:
                    await rows.open(entries.VERSION)
                    self._is_open = True
                for _ in range(rows.waiting):  # not what is saved meanwhile, or this might never end
                    if not rows.waiting:
                        break
                    self._is_loaded = False
                    await rows.index_memories(_describe)
                    await rows.index_document(entries.of_document)
                while (due := await rows.entities_due()) and due <= now():
                    self._is_loaded = False
                    await rows.index_entities(entries.of_entity)
            finally:  # a full disk must not keep what is already indexed from being found
                if not self._is_loaded:
                    await self._load(self.index)
                    self._is_loaded = True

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
        search = self._store.search
        while True:
            index, version, sight = self.index, self._store.version, self._sights.get(caller)
            known = sight.visible if sight and sight.version == version else np.zeros(1, np.bool_)
            if len(known) < index.size or not sight:
                size, last = index.size, index.last_id
                ids = await search.visible_ids(caller, int(index["id"][len(known) - 1]), last)
                if index is not self.index:
                    continue
                known = np.append(known, index.mask(np.fromstring(ids, np.int64, sep=" "))[len(known) : size])
                self._sights[caller] = _Sight(version, known)
            return known if len(known) == index.size else np.pad(known, (0, index.size - len(known)))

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
        async with self._lock:
            await self._store.entries.put_vectors(made)
            positions = self.index.positions(list(made))
            if len(known := np.flatnonzero(positions)):
                vectors = list(made.values())
                self.index.vectors.put(positions[known], [vectors[place] for place in known])

    async def change_embedder(self, note: bytes) -> None:
        async with self._lock:
            await self._store.entries.change_embedder(note)
            self.index.vectors = Vectors()
            self.index.vectors.make_room(self.index.size)


async def _describe(memories: list[RawMemory]) -> list[Entry]:
    made = await map_politely(entries.of_memory, memories, lambda memory: len(memory.text))
    return [entry for of_one in made for entry in of_one]
