"""Keeps the index, its vectors and the files on disk up to date."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta

from registry.model.errors import ModelFailure
from registry.model.time import now
from registry.process.aside import Aside
from registry.recall import Recall
from registry.recall.embedding import DUTY, Embedding
from registry.store import Store
from registry.store.narrative.jobs import backoff
from registry.worker.heap import trim_heap
from registry.worker.loop import PEER_SECONDS, forever, lull, sleep_until, until_leading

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


async def index_imports(store: Store, recall: Recall, aside: Aside) -> None:
    """Storing comes first: this waits for a pause in the import."""
    imported = store.entries.imported

    async def step() -> None:
        await until_leading(store, "indexing")
        await lull(imported, INDEX_LULL_SECONDS)
        if await recall.indexer.index_bulk(aside):
            recall.embedding.wanted.set()
            store.entries.changed.set()
        else:
            await sleep_until(now() + timedelta(seconds=PEER_SECONDS) if store.is_shared else None, imported)

    await forever("Indexing an import", step)


async def keep_embedded(store: Store, embedding: Embedding) -> None:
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
            is_ours = await store.leads(DUTY)  # if not, the process that has it may end
            await sleep_until(None if is_ours else now() + timedelta(seconds=PEER_SECONDS), embedding.wanted)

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
