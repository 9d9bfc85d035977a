"""Finds out why something does not work. It changes nothing, and needs no running service."""

from collections.abc import AsyncGenerator

from collectors.errors import Failure
from registry.config import Config
from registry.ops.doctor import data, files, host, llm, servers
from registry.ops.doctor.finding import Finding


async def examine() -> AsyncGenerator[Finding, None]:
    """Each as it is found, the slowest last."""
    try:
        config = Config.load()
    except Failure as failure:
        yield Finding("settings", "fault", f"{failure} Nothing else can be checked until it is mended.")
        return
    except OSError as error:
        yield Finding("permissions", "fault", f"Cannot reach {error.filename}. You must be able to enter its folder.")
        return
    stored, of_database = data.database(config)
    for finding in (*files.settings(config), *files.permissions(), *of_database):
        yield finding
    is_up, of_service = host.service(config, stored)
    for finding in (
        of_service,
        *host.units(),
        *data.backups(config, stored),
        *data.queue(stored, is_up=is_up),
        *host.collectors(config, stored),
    ):
        yield finding
    yield await servers.embedder(config)
    yield await servers.search(config)
    async for finding in llm.examine(config):
        yield finding
