"""For each term, the entries that hold it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.model.index import Floats, Mask, Positions

COUNT_BITS = 6  # a posting is an entry's position, and below it how often the term occurs there
LARGEST_SEGMENT = 1_000_000  # postings. Merging larger ones would take more memory than it saves time.

Words = NDArray[np.uint32]


class _Segment:
    def __init__(self, pairs: NDArray[Any]) -> None:
        """`pairs` is sorted, with a term in each high half and a posting in each low half."""
        terms = (pairs >> 32).astype(np.uint32)
        starts = np.flatnonzero(np.diff(terms, prepend=~terms[:1]))
        self.terms = terms[starts]
        self.bounds = np.append(starts, len(terms)).astype(np.int32)
        self.postings = pairs.astype(np.uint32)

    def pairs(self) -> NDArray[Any]:
        return np.repeat(self.terms, np.diff(self.bounds)).astype(np.uint64) << 32 | self.postings


class Postings:
    def __init__(self) -> None:
        self._segments: list[_Segment] = []

    def add(self, first_position: int, hashed_terms: Sequence[bytes]) -> None:
        terms = np.frombuffer(b"".join(hashed_terms), np.uint32).astype(np.uint64)
        if not len(terms):
            return
        positions = np.arange(first_position, first_position + len(hashed_terms), dtype=np.uint64)
        owners = np.repeat(positions, [len(hashes) // 4 for hashes in hashed_terms])
        pairs, counts = np.unique(terms << 32 | owners << COUNT_BITS, return_counts=True)
        pairs |= np.minimum(counts, 2**COUNT_BITS - 1).astype(np.uint64)
        # Merging only segments of like size keeps both their number and the work of merging logarithmic.
        while self._segments and len(self._segments[-1].postings) <= min(2 * len(pairs), LARGEST_SEGMENT // 2):
            pairs = np.sort(np.concatenate([self._segments.pop().pairs(), pairs]))
        self._segments.append(_Segment(pairs))

    def find(self, terms: Words, scope: Mask) -> tuple[Positions, Positions, Floats]:
        """The terms' postings in the scope: which term it is of, the entry's position, and the count."""
        which, found = [np.empty(0, np.intp)], [np.empty(0, np.uint32)]
        for segment in self._segments:
            places = np.minimum(np.searchsorted(segment.terms, terms), len(segment.terms) - 1)
            held = np.flatnonzero(segment.terms[places] == terms)
            starts, ends = segment.bounds[places[held]], segment.bounds[places[held] + 1]
            which.append(np.repeat(held, ends - starts))
            found += [segment.postings[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        postings = np.concatenate(found)
        owners, positions = np.concatenate(which), (postings >> COUNT_BITS).astype(np.intp)
        if not (seen := scope.take(positions)).all():
            kept = np.flatnonzero(seen)
            owners, positions, postings = owners.take(kept), positions.take(kept), postings.take(kept)
        return owners, positions, (postings & 2**COUNT_BITS - 1).astype(np.float32)
