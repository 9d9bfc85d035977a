"""Keeps the index, its vectors and the files on disk up to date."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from registry.model.errors import ModelFailure
from registry.recall import Recall
from registry.recall.embedding import Embedding
from registry.store import Store
from registry.store.jobs import backoff
from registry.worker.heap import trim_heap
from registry.worker.loop import forever, lull, sleep_until

INDEX_LULL_SECONDS = 0.2
TRIM_AFTER_ENTRIES = 2000
SWEEP_LULL_SECONDS, SWEEP_WITHIN_SECONDS = 0.5, 5
SWEEP_REST = 10  # times as long as the last sweep took, so that sweeping never takes over a tenth of the time


async def keep_indexed(store: Store, recall: Recall) -> None:
    """Saves come first: indexing waits for a pause in them, unless a recall needs it sooner."""
    trimmed_at = -TRIM_AFTER_ENTRIES

    async def step() -> None:
        nonlocal trimmed_at
        await recall.indexer.catch_up()
        await recall.indexer.tidy()
        if abs(recall.indexer.index.size - trimmed_at) > TRIM_AFTER_ENTRIES:
            trimmed_at = recall.indexer.index.size
            trim_heap()
        recall.embedding.wanted.set()
        await sleep_until(await store.entries.entities_due(), store.entries.changed)
        await lull(store.entries.changed, INDEX_LULL_SECONDS)

    await forever("Indexing", step)


async def keep_embedded(embedding: Embedding) -> None:
    failures = 0

    async def step() -> None:
        nonlocal failures
        embedding.wanted.clear()
        try:
            if embedding.condition.state != "ready":
                await embedding.start()
                trim_heap()
            batches = 0
            while embedding.condition.state == "ready" and await embedding.embed_more():
                failures, batches = 0, batches + 1
            if batches > 1:
                trim_heap()
        except ModelFailure as error:
            embedding.fail(error)
            failures += 1
            await asyncio.sleep(backoff(failures).total_seconds() * embedding.patience)
        else:
            failures = 0
            await sleep_until(None, embedding.wanted)

    await forever("Embedding", step)


async def keep_swept(store: Store, catch_up: Callable[[], Awaitable[None]]) -> None:
    """Removes the last traces of what was deleted, also of what was deleted just before a crash."""

    async def step() -> None:
        await lull(store.erased, SWEEP_LULL_SECONDS, SWEEP_WITHIN_SECONDS)
        await catch_up()  # which deletes an erased fact's entry
        start = time.monotonic()
        await store.sweep()
        await asyncio.sleep(SWEEP_REST * (time.monotonic() - start))
        await store.erased.wait()

    await forever("Clearing deleted text from the disk", step)
