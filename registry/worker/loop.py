"""What every background loop needs: to outlive an error, and to sleep until there is work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime

from registry.model.errors import Unavailable
from registry.model.time import now
from registry.store import Store

log = logging.getLogger(__name__)

LONGEST_SLEEP_SECONDS = 60  # timers stand still in a suspend, so none is trusted for long
PAUSE_AFTER_ERROR_SECONDS = 5
PEER_SECONDS = 1  # how often a process looks at what others on its database have done


async def forever(name: str, step: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await step()
        except Unavailable:
            await asyncio.sleep(PEER_SECONDS)
        except Exception:
            log.exception("%s failed. Trying again in %d s.", name, PAUSE_AFTER_ERROR_SECONDS)
            await asyncio.sleep(PAUSE_AFTER_ERROR_SECONDS)


async def sleep_until(due: datetime | None, woken: asyncio.Event) -> None:
    seconds = (due - now()).total_seconds() if due else LONGEST_SLEEP_SECONDS
    with suppress(TimeoutError):
        async with asyncio.timeout(min(seconds, LONGEST_SLEEP_SECONDS)):
            await woken.wait()


async def lull(busy: asyncio.Event, seconds: float, most_seconds: float | None = None) -> None:
    """Return once the event has not been set for that long."""
    with suppress(TimeoutError):
        async with asyncio.timeout(most_seconds):
            while busy.is_set():
                busy.clear()
                await asyncio.sleep(seconds)


async def until_leading(store: Store, duty: str) -> None:
    """Of the processes that share a database, one has each duty. Another takes over when it ends."""
    while not await store.leads(duty):  # noqa: ASYNC110 - a lock's release is not announced
        await asyncio.sleep(PEER_SECONDS)


async def watch_peers(store: Store) -> None:
    was_there = True

    async def step() -> None:
        nonlocal was_there
        try:
            await store.catch_up()
        except Unavailable as error:
            if was_there:
                log.warning("%s", error)
            was_there = False
        else:
            if not was_there:
                log.info("The database is back.")
            was_there = True
        await asyncio.sleep(PEER_SECONDS)

    await forever("Watching the database", step)
