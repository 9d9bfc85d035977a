"""The built-in embedder. It runs in this process, on one CPU core, without torch."""

import asyncio
import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from registry.model.errors import ModelFailure
from registry.model.index import Floats
from registry.process.modules import run_module
from registry.providers import granite_files as files

START, END, UNKNOWN = 0, 2, 3
FIRST_POSITION = 2


@cache
def tokeniser() -> Any:
    """Loading it takes a quarter of a second, in which other threads may run."""
    import sentencepiece

    return sentencepiece.SentencePieceProcessor(str(files.model_folder() / files.PIECES.name))


class Encoder:
    def __init__(self) -> None:
        # Unless told before it is imported, the runtime reports to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # which would keep the memory of the longest text for ever
        self._session = onnxruntime.InferenceSession(files.model_folder() / files.ENCODER, options)
        self._pieces = tokeniser()
        self._weights = files.Weights()
        positions = self._weights.tensor("embeddings.position_embeddings.weight")[FIRST_POSITION:]
        self._places = positions + self._weights.tensor("embeddings.token_type_embeddings.weight")[0]

    def token_ids(self, text: str) -> list[int]:
        pieces = self._pieces.encode(text)[: files.MOST_TOKENS - 2]
        return [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]

    def encode(self, texts: Sequence[str]) -> Floats:
        """A text at a time: it needs no padding, and its vector does not depend on its neighbours in a batch."""
        vectors = np.empty((len(texts), files.WIDTH), np.float32)
        for row, text in enumerate(texts):
            ids = self.token_ids(text)
            vectors[row] = self._session.run(
                None, {"tokens": (self._weights.words(ids) + self._places[: len(ids)])[None]}
            )[0]
        return vectors


class BuiltinEmbedder:
    is_in_process = True

    def __init__(self) -> None:
        self._encoder: Encoder | None = None

    async def start(self, report: Callable[[str], None]) -> None:
        if not files.is_installed():
            await _set_up(report)
        try:
            self._encoder = self._encoder or await asyncio.to_thread(Encoder)
        except Exception as error:  # the runtime's errors share no base class
            advice = f"Delete {files.model_folder()} to download it again."
            raise ModelFailure(f"The embedding model cannot be loaded ({type(error).__name__}). {advice}") from error

    async def embed(self, texts: Sequence[str], seconds: float) -> Floats:
        assert self._encoder
        return await asyncio.to_thread(self._encoder.encode, texts)


async def _set_up(report: Callable[[str], None]) -> None:
    report(f"Fetching the embedding model {files.MODEL}, once. LKR_EMBEDDER=none turns this off.")
    if (failure := await run_module("registry.providers.granite_setup", on_line=report)) is not None:
        raise ModelFailure(failure or "The download was stopped.")
