"""Where the built-in embedding model's files come from, where they are kept, and how to read its weights."""

import hashlib
import json
import os
import weakref
from pathlib import Path
from typing import NamedTuple

import numpy as np

from collectors.settings import xdg_folder
from registry.model.index import Floats

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
LAYERS, HEADS, WIDTH, MOST_TOKENS = 6, 12, 384, 512


class Download(NamedTuple):
    name: str
    size: int
    sha256: str


WEIGHTS = Download("model.safetensors", 214_000_232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283")
PIECES = Download(
    "sentencepiece.bpe.model", 5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
)
ENCODER = "encoder-1.onnx"  # built from the weights


def model_folder() -> Path:
    return xdg_folder("XDG_CACHE_HOME", ".cache") / "lkr" / MODEL.partition("/")[2]


def is_whole(file: Download) -> bool:
    path = model_folder() / file.name
    return path.is_file() and path.stat().st_size == file.size


def is_installed() -> bool:
    return is_whole(WEIGHTS) and is_whole(PIECES) and (model_folder() / ENCODER).exists()


def damaged() -> Path | None:
    """The first download that is no longer as it came."""
    for file in (PIECES, WEIGHTS):
        with (path := model_folder() / file.name).open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != file.sha256:
                return path
    return None


class Weights:
    """A safetensors file of bfloat16. It is read a row at a time, so that the 190 MB word table stays on disk."""

    def __init__(self) -> None:
        self._file = (model_folder() / WEIGHTS.name).open("rb")
        weakref.finalize(self, self._file.close)
        self._tensors = json.loads(self._file.read(int.from_bytes(self._file.read(8), "little")))
        self._start = self._file.tell()

    def tensor(self, name: str) -> Floats:
        start, end = self._tensors[name]["data_offsets"]
        return _widened(os.pread(self._file.fileno(), end - start, self._start + start), self._tensors[name]["shape"])

    def words(self, ids: list[int]) -> Floats:
        table = self._start + self._tensors["embeddings.word_embeddings.weight"]["data_offsets"][0]
        rows = b"".join([os.pread(self._file.fileno(), 2 * WIDTH, table + 2 * WIDTH * word) for word in ids])
        return _widened(rows, [len(ids), WIDTH])


def _widened(bfloat16: bytes, shape: list[int]) -> Floats:
    return (np.frombuffer(bfloat16, "<u2").astype(np.uint32) << 16).view(np.float32).reshape(shape)
