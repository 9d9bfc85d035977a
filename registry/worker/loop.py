"""What every background loop needs: to outlive an error, and to sleep until there is work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime

from registry.model.time import now

log = logging.getLogger(__name__)

LONGEST_SLEEP_SECONDS = 60  # timers stand still in a suspend, so none is trusted for long
PAUSE_AFTER_ERROR_SECONDS = 5


async def forever(name: str, step: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await step()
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
