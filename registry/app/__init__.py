"""The only wiring: what is built, in what order, and what runs beside the requests."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager

from litestar import Litestar
from litestar.datastructures import State
from litestar.types import ASGIApp

from registry import console
from registry.api import Call, create_router
from registry.api.metrics import Requests
from registry.app.gate import Gate, refusal
from registry.assistant import Assistant
from registry.assistant.tools import Tools
from registry.config import Config
from registry.gateway import gateway_handlers
from registry.gateway.replies import Replies
from registry.mcp.http import McpEndpoint
from registry.model.names import MAX_BODY_BYTES
from registry.model.status import Condition
from registry.process.aside import Aside
from registry.providers.chat import ChatModel
from registry.providers.embedders import embedder_of
from registry.providers.llm import LLM
from registry.recall import Recall
from registry.store import Store
from registry.worker.analysis import analyze_memories
from registry.worker.indexing import index_imports, keep_embedded, keep_indexed, keep_swept
from registry.worker.loop import watch_peers
from registry.worker.model_analysis import ModelAnalysis
from registry.worker.schedule import scheduled
from registry.worker.sorting import keep_sorted


def create_app(config: Config, store: Store) -> ASGIApp:
    embedder, llm = embedder_of(config), LLM(config) if config.llm_url else None
    recall = Recall(store, embedder, config.embedder_timeout)
    llm_condition = Condition("ready" if llm else "off")

    aside = Aside()
    assistant = Assistant(store, recall, aside, llm_condition, config.machine)
    replies, mcp = Replies(assistant, ChatModel(llm) if llm else None, config), McpEndpoint(Tools(assistant, store))

    def loops() -> Iterator[Coroutine[None, None, None]]:
        yield analyze_memories(store.jobs, aside, has_model=bool(llm))
        yield keep_indexed(store, recall)
        yield index_imports(store, recall, aside)
        yield keep_swept(store, recall.indexer.catch_up)
        if store.is_shared:
            yield watch_peers(store)
        if embedder:
            yield keep_embedded(store, recall.embedding)
        if llm:
            yield ModelAnalysis(store.jobs, llm, llm_condition).run()
            yield keep_sorted(store, llm)

    @asynccontextmanager
    async def background_work(_app: Litestar) -> AsyncIterator[None]:
        await store.catch_up()
        await store.tokens.ensure_owner()
        await store.jobs.release_all(has_model=bool(llm))
        async with AsyncExitStack() as running:
            for part in (aside, mcp):
                running.callback(part.close)
            for loop in loops():
                running.callback(asyncio.create_task(loop).cancel)
            running.enter_context(scheduled(config, store))
            yield

    app = Litestar(
        [create_router(*gateway_handlers(replies), mcp.handler()), console.create_router()],
        state=State({"store": store, "assistant": assistant, "requests": (requests := Requests())}),
        lifespan=[background_work],
        request_class=Call,
        request_max_body_size=MAX_BODY_BYTES,
        exception_handlers={Exception: refusal},
        openapi_config=None,
        logging_config=None,
    )
    return Gate(app, store, config.host_names(), requests)
