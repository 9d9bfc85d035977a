"""Collects this machine's hardware at start and on an interval."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from collectors.settings import OWNER_TOKEN_FILE, data_folder
from registry.config import Config
from registry.model.time import now
from registry.process import run_module

log = logging.getLogger(__name__)

WAKE_SECONDS = 30


@contextmanager
def every(seconds: float, job: Callable[[], Awaitable[None]]) -> Iterator[None]:
    """Run the job now and then on an interval. Runs missed in a suspend are made up by one."""
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    scheduler.add_job(job, "interval", seconds=seconds, next_run_time=now())
    # Timers stand still in a suspend, and the scheduler only reads the wall clock when one of them fires.
    scheduler.add_job(_wake, "interval", seconds=WAKE_SECONDS)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)


async def _wake() -> None:
    pass


async def collect_here(config: Config) -> None:
    """In a process of its own, the collector delays no request, and its libraries take none of the service's memory."""
    own_service = {
        "LKR_URL": config.local_url,
        "LKR_TOKEN": (data_folder() / OWNER_TOKEN_FILE).read_text().strip(),
        "LKR_MACHINE": config.machine,
    }
    with suppress(asyncio.CancelledError):  # the service is stopping
        if (failure := await run_module("collectors", env=os.environ | own_service)) is not None:
            log.warning("Collection failed: %s", failure)
