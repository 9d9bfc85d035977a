"""The only wiring: what is built, in what order, and what runs beside the requests."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from litestar import Litestar
from litestar.datastructures import State
from litestar.types import ASGIApp

from registry.api import Call, create_router, to_problem
from registry.app.gate import Gate
from registry.assistant import Assistant
from registry.config import Config
from registry.model.names import MAX_BODY_BYTES
from registry.store import Store
from registry.worker.analysis import analyze_memories
from registry.worker.schedule import collect_here, every


def create_app(config: Config, store: Store) -> ASGIApp:
    @asynccontextmanager
    async def background_work(_app: Litestar) -> AsyncIterator[None]:
        await store.tokens.ensure_owner()
        await store.jobs.release_all()
        async with AsyncExitStack() as running:
            running.callback(asyncio.create_task(analyze_memories(store.jobs)).cancel)
            if config.collect:
                running.enter_context(every(config.collect_minutes * 60, partial(collect_here, config)))
            yield

    app = Litestar(
        [create_router()],
        state=State({"store": store, "assistant": Assistant(store, config.machine)}),
        lifespan=[background_work],
        request_class=Call,
        request_max_body_size=MAX_BODY_BYTES,
        exception_handlers={Exception: to_problem},
        openapi_config=None,
        logging_config=None,
    )
    return Gate(app, store.tokens, config.host_names())
