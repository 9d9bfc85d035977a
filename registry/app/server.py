"""Runs the app as a process: one to a data folder, ready when it says so, and stopped cleanly by a signal."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import uvicorn

from collectors.errors import Failure
from collectors.settings import data_folder
from collectors.terminal import say
from registry.app import create_app
from registry.app.logs import start_logging
from registry.config import Config
from registry.ops.systemd import notify
from registry.store import Store
from registry.store.dialects import Dialect, dialect_of
from registry.store.upkeep.lock import folder_lock
from registry.store.upkeep.migrate import is_current, migrate

GRACE_SECONDS = 10


def serve(config: Config, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    os.umask(0o077)
    start_logging()
    with ExitStack() as held:
        held.enter_context(folder_lock(folder := data_folder(), "Stop it, or set LKR_HOME."))
        _migrate_aside(dialect_of(folder, config.database_url), folder)
        store = held.enter_context(closing(Store(folder, config.database_url)))
        settings = uvicorn.Config(
            create_app(config, store),
            interface="asgi3",
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,  # paths hold the owner's keys
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        # uvicorn raises the signal again once it has stopped, which would end the process before the store closes.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: None)
        # By default a busy thread keeps the interpreter for 5 ms, and every request would wait that long.
        sys.setswitchinterval(0.0001)
        gc.freeze()
        gc.set_threshold(5000)  # a request makes hundreds of objects, and nearly all go without a collection
        _Server(settings, on_ready).run([listener])


def _migrate_aside(dialect: Dialect, folder: Path) -> None:
    """In a copy of this process, so that the service does not keep Alembic in memory."""
    if is_current(dialect):
        return
    if child := os.fork():
        if os.waitpid(child, 0)[1]:
            raise SystemExit(1)  # it has said why
        return
    try:
        migrate(dialect, folder)
        os._exit(0)
    except Failure as error:
        say(str(error), err=True)
    finally:
        os._exit(1)


class _Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(settings)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if not self.started:
            raise Failure("The service could not start. The lines above say where it failed.")
        notify("READY=1")
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        notify("STOPPING=1")
        await super().shutdown(sockets)
