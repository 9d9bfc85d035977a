"""What runs by the clock: collecting this machine's hardware, and the daily backup."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, timedelta
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from collectors.settings import OWNER_TOKEN_FILE, data_folder
from registry.config import Config
from registry.model.errors import RegistryError
from registry.model.time import now
from registry.process.modules import run_module
from registry.store import Store
from registry.store.upkeep.backups import prune

log = logging.getLogger(__name__)

WAKE_SECONDS = 30
BACKUP, BACKUP_CHECK_SECONDS, BACKUP_INTERVAL = "daily backup", 600, timedelta(days=1)


def scheduled(config: Config, store: Store) -> AbstractContextManager[None]:
    collecting = [(config.collect_minutes * 60, partial(_collect, config, store))] if config.collect else []
    return every((BACKUP_CHECK_SECONDS, partial(_back_up, config, store)), *collecting)


@contextmanager
def every(*tasks: tuple[float, Callable[[], Awaitable[None]]]) -> Iterator[None]:
    """Run each task now, and then every so many seconds. Runs missed in a suspend are made up by one."""
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    for seconds, task in tasks:
        scheduler.add_job(task, "interval", seconds=seconds, next_run_time=now())
    # Timers stand still in a suspend, and the scheduler only reads the wall clock when one of them fires.
    scheduler.add_job(_wake, "interval", seconds=WAKE_SECONDS)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)


async def _wake() -> None:
    pass


async def _collect(config: Config, store: Store) -> None:
    """In a process of its own, the collector delays no request, and its libraries take none of the service's memory."""
    own_service = {
        "LKR_URL": config.local_url,
        "LKR_TOKEN": (data_folder() / OWNER_TOKEN_FILE).read_text().strip(),
        "LKR_MACHINE": config.machine,
    }
    with suppress(asyncio.CancelledError):  # the service is stopping
        is_ours = await store.leads(f"collecting {config.machine}")
        if is_ours and (failure := await run_module("collectors", env=os.environ | own_service)) is not None:
            log.warning("Collection failed: %s", failure)


async def _back_up(config: Config, store: Store) -> None:
    """A day after the last one, or after the first start. A clock that was set back does not put it off."""
    prune(data_folder(), config.backups)
    with suppress(asyncio.CancelledError, RegistryError):
        if (
            config.backups
            and await store.leads(BACKUP)
            and abs(now() - await store.last_done(BACKUP)) >= BACKUP_INTERVAL
        ):
            if (failure := await run_module("registry.ops.daily_backup")) is not None:
                log.warning("The daily backup failed: %s", failure)
                return
            await store.note_done(BACKUP)
            prune(data_folder(), config.backups)
