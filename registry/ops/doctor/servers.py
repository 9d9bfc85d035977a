"""The embedder and the search engine."""

import asyncio
import time

from registry.config import Config
from registry.model.errors import ModelFailure, WebFailure
from registry.ops.doctor.finding import Finding
from registry.providers import granite_files
from registry.providers.embedders import embedder_of
from registry.providers.search import WebSearch

LOADING_SECONDS = 120
# The first two mean the same.
TEXTS = ("The cat is asleep on the sofa.", "A kitten is napping on the couch.", "Interest rates rose in March.")


async def embedder(config: Config) -> Finding:
    if (model := embedder_of(config)) is None:
        return Finding("embedder", "note", "It is off, so recall is by keywords alone.")
    if model.is_in_process:
        if not granite_files.is_installed():
            return Finding("embedder", "note", "The service downloads its model when it starts.")
        if damaged := await asyncio.to_thread(granite_files.damaged):
            advice = f"Delete {granite_files.model_folder()}, and restart the service."
            return Finding("embedder", "fault", f"{damaged} is damaged. {advice}")
    try:
        await model.start(lambda _: None)
        cat, kitten, rates = await model.embed(TEXTS, LOADING_SECONDS)
        began = time.monotonic()
        await model.embed(TEXTS[:1], LOADING_SECONDS)
    except ModelFailure as failure:
        return Finding("embedder", "fault", str(failure))
    seconds = time.monotonic() - began
    if not cat @ kitten * (rates @ rates) ** 0.5 > cat @ rates * (kitten @ kitten) ** 0.5:
        return Finding("embedder", "fault", "Its vectors do not tell like texts from unlike. Name an embedding model.")
    if not model.is_in_process and seconds > config.embedder_timeout:
        text = f"It takes {seconds:.1f} s, so recall gives up on it. Raise LKR_EMBEDDER_TIMEOUT."
        return Finding("embedder", "warning", text)
    return Finding("embedder", "ok", f"It gives {len(cat)} dimensions.")


async def search(config: Config) -> Finding:
    if not config.searxng_url:
        return Finding("search", "note", "No SearXNG is set up, so chats do not search the web.")
    try:
        results = await WebSearch(config.searxng_url).search("weather")
    except WebFailure as failure:
        if cause := failure.__cause__:
            said = str(cause).removesuffix(" Check the key.")
            advice = " Add json to search.formats in its settings.yml." if "403" in said or "API" in said else ""
            return Finding("search", "fault", said + advice)
        return Finding("search", "warning", "SearXNG speaks JSON, but none of its engines gave a result.")
    return Finding("search", "ok", f"SearXNG gave JSON with {len(results)} results.")
