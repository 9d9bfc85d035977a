"""The entries' vectors, at a byte a dimension, with their signs packed apart for a quick first look."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.model.index import Floats, Mask, Positions


def with_room(array: NDArray[Any], size: int) -> NDArray[Any]:
    """Rows that nothing has been written to take no memory, so doubling wastes none."""
    if size <= len(array):
        return array
    larger = np.zeros((2 * size, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def quantised(vectors: Floats) -> list[bytes]:
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    return [row.tobytes() for row in np.round(vectors * (127 / largest)).astype(np.int8)]


def _signs(vectors: NDArray[Any]) -> NDArray[np.uint64]:
    packed = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 8), np.uint8)
    packed[:, : -(-vectors.shape[1] // 8)] = np.packbits(vectors > 0, axis=1)
    return packed.view(np.uint64)


class Vectors:
    def __init__(self) -> None:
        self.held: Mask = np.zeros(1, np.bool_)
        self._rows: NDArray[np.int8] = np.zeros((1, 0), np.int8)
        self._scales: Floats = np.zeros(1, np.float32)
        self._signs: list[NDArray[np.uint64]] = []

    def make_room(self, size: int) -> None:
        self.held, self._rows, self._scales = (with_room(part, size) for part in (self.held, self._rows, self._scales))
        self._signs = [with_room(word, size) for word in self._signs]

    def put(self, positions: Positions, vectors: Sequence[bytes]) -> None:
        rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
        signs = _signs(rows).T
        if not self._signs:
            self._rows = np.zeros((len(self.held), rows.shape[1]), np.int8)
            self._signs = [np.zeros(len(self.held), np.uint64) for _ in signs]
        self._rows[positions] = rows
        self._scales[positions] = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", rows, rows, dtype=np.int32), 1))
        for word, bits in zip(self._signs, signs, strict=True):
            word[positions] = bits
        self.held[positions] = True

    def at(self, positions: Positions) -> Floats:
        """Of unit length, and zero where there is none yet."""
        vectors: Floats = self._rows.take(positions, axis=0).astype(np.float32)
        vectors *= self._scales[positions, None]
        return vectors

    def cosines(self, positions: Positions, vector: Floats) -> Floats:
        return (self._rows.take(positions, axis=0).astype(np.float32) @ vector) * self._scales[positions]

    def near(self, vector: Floats, scope: Mask, count: int) -> Positions:
        """About `count` positions, which hold nearly all of the nearest: those whose signs agree most."""
        size = len(scope)
        scope = scope & self.held[:size]
        if np.count_nonzero(scope) <= count:
            return np.flatnonzero(scope)
        # Only the larger half of the query's dimensions vote. The sign of a small one is noise.
        [signs, voters] = _signs(np.stack([vector, np.abs(vector) - np.median(np.abs(vector))]))
        agreeing, scratch = np.ones(size, np.uint16), np.empty(size, np.uint64)
        for word, sign, voter in zip(self._signs, ~signs, voters, strict=True):
            agreeing += np.bitwise_count(np.bitwise_and(np.bitwise_xor(word[:size], sign, scratch), voter, scratch))
        agreeing *= scope
        return best(agreeing, count)


def best(scores: NDArray[Any], count: int) -> Positions:
    """The places of the `count` highest scores above 0. Of equal ones, the later are taken."""
    least = np.partition(scores, -count)[-count] if len(scores) > count else 0
    found = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    return found if len(found) <= count else found[np.argsort(scores[found], kind="stable")[-count:]]
