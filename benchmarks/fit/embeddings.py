"""The built-in model's vectors, kept on disk between fits."""

import pickle

import numpy as np

from benchmarks.filler import CACHE
from registry.providers.granite import Encoder


class Embeddings:
    def __init__(self):
        self._file = CACHE / "vectors.pickle"
        self._known = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._saved = len(self._known)
        self._encoder = Encoder()

    def __call__(self, texts):
        if new := list({text for text in texts if text not in self._known}):
            self._known |= zip(new, self._encoder.encode(new).astype(np.float16), strict=True)
        return np.array([self._known[text] for text in texts], np.float32)

    def save(self):
        if len(self._known) > self._saved:
            CACHE.mkdir(exist_ok=True)
            self._file.write_bytes(pickle.dumps(self._known))
