"""Gives queries and entries their vectors, and knows how the embedder is doing."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import numpy as np

from registry.model.access import OWNER, Caller
from registry.model.errors import ModelFailure, ModelUnreachable, PromptTooLong, StorageFailure
from registry.model.index import Floats, Mask
from registry.model.status import Condition
from registry.providers.embedders import Embedder
from registry.recall.calibration import PROBES, Calibration, Meaning, unit
from registry.recall.indexer import Indexer
from registry.recall.traits import BY_MODEL
from registry.recall.vectors import quantised
from registry.store import Store

log = logging.getLogger(__name__)

BATCH, MOST_WORTH_WAITING_FOR = 32, 8
PATIENT_SECONDS = 300  # in the background, where a server may first have to load its model
SAME_MODEL = 0.99  # the least cosine between two vectors that one model gives for one text
SHORTEST_CUT = 50
DUTY = "embedding"
CHANGED = "The embedder's model has changed."


class _Note(msgspec.Struct):
    """What the stored vectors were made with. A model is known by what it does, because a name can be reused."""

    probes: list[str]
    vectors: bytes


class Embedding:
    def __init__(self, store: Store, indexer: Indexer, embedder: Embedder | None, query_seconds: float) -> None:
        self.condition = Condition("loading", "The embedder is loading.") if embedder else Condition("off")
        self._is_in_process = bool(embedder and embedder.is_in_process)
        self.patience = 10 if self._is_in_process else 1  # a download is not worth trying as often
        self.wanted = asyncio.Event()  # set when there may be work for `start` or `embed_more`
        self._store = store
        self._indexer = indexer
        self._embedder = embedder
        self._query_seconds = query_seconds
        self._refused: list[int] = []
        self._hidden: dict[int, list[int]] = {}  # since they were chosen, and until the store's version moves
        self._routed: tuple[str, Floats] | None = None
        self._calibration: Calibration | None = None
        self._fingerprint: Floats = np.zeros(0, np.float32)

    @property
    def _is_quick(self) -> bool:
        return self._is_in_process and self.condition.state == "ready"

    def fail(self, error: ModelFailure) -> None:
        """Until it has started again, no query waits for it."""
        if self.condition.notice != str(error):
            log.warning("Recall is by keywords alone. %s", error)
        self.condition = Condition("failed", str(error))
        self.wanted.set()

    async def meaning(self, query: str) -> tuple[Meaning | None, str | None]:
        """Or else why there is none."""
        if self.condition.state == "ready" and not self._indexer.embedder:
            self.fail(ModelFailure(CHANGED))
        if self.condition.state == "ready":
            try:
                vector = await self._embed_query(query)
            except ModelUnreachable as error:
                self.fail(error)
            except ModelFailure as error:  # which may be only for this text
                return None, str(error)
            else:
                if vector.shape != self._fingerprint.shape:
                    self.fail(ModelFailure(CHANGED))
                elif self._calibration and self.condition.state == "ready":
                    return self._calibration.meaning(query, vector), None
        return None, self.condition.notice

    async def builtin_vector(self, query: str) -> Floats | None:
        """As the model gives it. None with another embedder, or until it is ready."""
        if not self._is_quick:
            return None
        self._routed = query, (vector := await self._embed_one(query, self._query_seconds))
        return vector

    async def _embed_query(self, query: str) -> Floats:
        """A chat message is embedded for its route, and need not be again for its recall."""
        routed, self._routed = self._routed, None
        return routed[1] if routed and routed[0] == query else await self._embed_one(query, self._query_seconds)

    async def start(self) -> None:
        """Load the model. If it is not the one that made the stored vectors, calibrate it and drop those."""
        assert self._embedder
        await self._embedder.start(self._report)
        await self._embed_one(PROBES[0], PATIENT_SECONDS)
        self._fingerprint = unit(await self._embed_one(PROBES[0], self._query_seconds))  # now as a query would wait
        stored = await self._store.entries.embedder()
        note = msgspec.msgpack.decode(stored, type=_Note) if stored else _Note([], b"")
        if note.probes != PROBES or not self._is_same_model(_probe_vectors(note)[0]):
            if not await self._store.leads(DUTY):
                raise ModelFailure("Another process on this database has not embedded with the same model.")
            batches = [await self._embed(PROBES[start : start + BATCH]) for start in range(0, len(PROBES), BATCH)]
            note = _Note(PROBES, np.concatenate(batches).astype("<f4").tobytes())
            await self._indexer.change_embedder(msgspec.msgpack.encode(note))
        else:
            self._indexer.embedder = stored
        self._calibration, self._refused = Calibration.of(_probe_vectors(note)), []
        self.condition = Condition("ready")

    def _reader(self, caller: Caller) -> Caller:
        """A secret is never sent to another program for a vector."""
        return caller if self._is_in_process else caller.for_a_model()

    async def lacking(self, caller: Caller) -> Mask:
        """The caller's entries that await a vector."""
        visible, index = await self._indexer.visible(self._reader(caller)), self._indexer.index
        hidden = self._hidden.get(self._store.version, [])
        return visible & ~index.vectors.held[: index.size] & ~index.mask(self._refused + hidden)

    async def catch_up(self, caller: Caller) -> None:
        """So that what was saved a moment ago is found by its meaning too, unless that would take long."""
        index = self._indexer.index
        has_new = self._is_quick and not index.vectors.held[index.size - 1]
        if has_new and 0 < np.count_nonzero(await self.lacking(caller)) <= MOST_WORTH_WAITING_FOR:
            with suppress(ModelFailure, StorageFailure):
                await self.embed_more()

    async def embed_more(self) -> bool:
        """A few entries that have no vector: the owner's words first, and the newest first. False if there are none."""
        lacking, index = np.flatnonzero(await self.lacking(OWNER)), self._indexer.index
        if not len(lacking) or not self._calibration or not await self._store.leads(DUTY):
            return False
        if not self._indexer.embedder:
            raise ModelFailure(CHANGED)
        own = lacking[index["traits"][lacking] & BY_MODEL == 0]
        lacking = own if len(own) else lacking
        ids = index["id"][lacking[np.argpartition(index["at"][lacking], -min(BATCH, len(lacking)))[-BATCH:]]].tolist()
        version = self._store.version
        texts = await self._store.search.texts(self._reader(OWNER), ids)
        self._hidden = {version: [*self._hidden.get(version, []), *set(ids) - texts.keys()]}
        if not texts:
            return True
        probes = [] if self._is_in_process else PROBES[:1]  # a server's model may be replaced at any time
        try:
            vectors = await self._embed([*texts.values(), *probes])
            made, probed = dict(zip(texts, vectors, strict=False)), vectors[len(texts) :]
        except ModelUnreachable:
            raise
        except ModelFailure:
            made, probed = await self._embed_singly(texts), await self._embed(PROBES[:1])
        if not all(map(self._is_same_model, probed)):
            raise ModelFailure(CHANGED)
        self._refused += texts.keys() - made.keys()
        if made:
            centred = self._calibration.centred([texts[entry_id] for entry_id in made], np.array([*made.values()]))
            await self._indexer.put_vectors(dict(zip(made, quantised(centred), strict=True)))
        return True

    async def _embed(self, texts: Sequence[str], seconds: float = PATIENT_SECONDS) -> Floats:
        assert self._embedder
        return await self._embedder.embed(texts, seconds)

    async def _embed_singly(self, texts: dict[int, str]) -> dict[int, Floats]:
        """Less those that the server refuses."""
        made = {}
        for entry_id, text in texts.items():
            try:
                made[entry_id] = await self._embed_one(text, PATIENT_SECONDS)
            except ModelUnreachable:
                raise
            except ModelFailure as error:
                log.warning("An entry is left to be found by keywords until the next start. %s", error)
        return made

    async def _embed_one(self, text: str, seconds: float) -> Floats:
        """A text that is too long for the server is cut until it is taken."""
        try:
            vector: Floats = (await self._embed([text], seconds))[0]
        except PromptTooLong:
            if len(text) <= SHORTEST_CUT:
                raise
            return await self._embed_one(text[: len(text) // 2], seconds)
        return vector

    def _is_same_model(self, vector: Floats) -> bool:
        return vector.shape == self._fingerprint.shape and bool(unit(vector) @ self._fingerprint >= SAME_MODEL)

    def _report(self, progress: str) -> None:
        log.info("%s", progress)
        self.condition = Condition("loading", progress)


def _probe_vectors(note: _Note) -> Floats:
    return np.frombuffer(note.vectors, "<f4").reshape(len(note.probes), -1)
