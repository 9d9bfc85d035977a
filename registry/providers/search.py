"""Web search, through SearXNG."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from registry.model.errors import ModelFailure, WebFailure
from registry.providers.server import Server

SECONDS = 10

# To SearXNG, a word that begins with one of these chooses an engine, a language or a timeout, or another site.
_SYNTAX = re.compile(r"(?<!\S)[!:<?]+")


class Result(Struct):
    url: str = ""
    title: str | None = None
    content: str | None = None
    published: str | None = msgspec.field(default=None, name="publishedDate")


class _Reply(Struct):
    results: list[dict[str, Any]]
    unresponsive_engines: list[Any] = []


class WebSearch:
    def __init__(self, url: str) -> None:
        self._server = Server("search engine", url.rstrip("/").removesuffix("/search"), None)

    async def search(self, query: str) -> list[Result]:
        """Raises WebFailure, with the reason for the owner as its cause."""
        try:
            words = {"q": _SYNTAX.sub("", query), "format": "json"}
            reply = await self._server.call("GET", "search", _Reply, SECONDS, params=words)
        except ModelFailure as error:
            raise WebFailure("search_failed") from error
        if not (found := list(filter(None, map(_result, reply.results)))):
            raise WebFailure("search_failed" if reply.unresponsive_engines else "nothing_found")
        return found


def _result(listed: dict[str, Any]) -> Result | None:
    """One odd result does not spoil the rest."""
    try:
        result = msgspec.convert(listed, Result)
    except msgspec.ValidationError:
        return None
    return result if result.url.startswith(("http://", "https://")) else None
