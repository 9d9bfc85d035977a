"""The embedder that the settings name: the built-in one, or a server's."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct

from registry.config import Config
from registry.model.errors import ModelFailure
from registry.model.index import Floats
from registry.providers.granite import BuiltinEmbedder
from registry.providers.server import Server


class Embedder(Protocol):
    is_in_process: bool

    async def start(self, report: Callable[[str], None]) -> None: ...

    async def embed(self, texts: Sequence[str], seconds: float) -> Floats: ...


class _Vector(Struct):
    embedding: list[float]
    index: int = 0


class _Reply(Struct):
    embeddings: list[list[float]] = []  # Ollama's
    data: list[_Vector] = []  # OpenAI's


class ServedEmbedder:
    is_in_process = False

    def __init__(self, config: Config) -> None:
        assert config.embedder_url
        self._server = Server("embedder", config.embedder_url, config.embedder_key)
        self._path = "api/embed" if config.embedder == "ollama" else "embeddings"
        self._model = config.embedder_model

    async def start(self, report: Callable[[str], None]) -> None:
        """The server loads its model when it is first asked."""

    async def embed(self, texts: Sequence[str], seconds: float) -> Floats:
        body = {"model": self._model, "input": [text.strip() or "-" for text in texts]}  # Ollama fails on ""
        reply = await self._server.post(self._path, body, _Reply, seconds)
        rows = reply.embeddings or [item.embedding for item in sorted(reply.data, key=lambda item: item.index)]
        if len(rows) != len(texts) or len({len(row) for row in rows}) != 1 or not rows[0]:
            raise ModelFailure(f"{self._server.name} did not send one vector for each text.")
        return np.array(rows, np.float32)


def embedder_of(config: Config) -> Embedder | None:
    if config.embedder == "none":
        return None
    return BuiltinEmbedder() if config.embedder == "builtin" else ServedEmbedder(config)
