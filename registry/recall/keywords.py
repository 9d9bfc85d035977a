"""Which entries hold a query's terms. Only entries in the scope are counted, so that a hidden one moves no score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.model.index import Floats, Mask, Positions
from registry.recall.index import Index
from registry.recall.query import Query

MOST_TERMS = 32  # the rarest that occur. An entry's matches then fit in the bits of one number.
SATURATION, LENGTH_WEIGHT, USUAL_LENGTH = 0.9, 0.4, 30  # BM25's k1, b and average length

DAY = 86_400 * 10**6

_Found = tuple[Positions, Positions, NDArray[Any]]  # of each posting: which term, which entry, how often


class Matches:
    """Scores are shares of the whole query's weight, so that the best of many weak matches is still weak."""

    def __init__(self, index: Index, query: Query, scope: Mask) -> None:
        self._index = index
        which, positions, counts = _with_dates(index.postings.find(query.terms, scope), index, query, scope)
        holders = np.bincount(which, minlength=len(query.terms))
        size = np.count_nonzero(scope)
        rarity = np.log1p((size - holders + 0.5) / (holders + 0.5))
        weights = rarity * query.weights
        total = max(weights.sum(), 1e-9)
        self.unknown = weights[holders == 0].sum() / total
        self.unknown_words = np.count_nonzero(query.is_word & (holders == 0))
        self.has_unknown_name = bool((query.is_name & (holders == 0)).any())
        self.rare_terms = total / np.log1p(2 * size + 1)  # the query's weight, in terms that occur nowhere

        kept = np.argsort(-weights * (holders > 0), kind="stable")[:MOST_TERMS]
        slots = np.full(len(weights), -1)
        slots[kept] = np.arange(len(kept))
        which = slots.take(which)
        if len(kept) < len(weights):
            used = np.flatnonzero(which >= 0)
            which, positions, counts = which.take(used), positions.take(used), counts.take(used)
        self._which, self._positions = which, positions
        self.shares: Floats = np.zeros(MOST_TERMS, np.float32)
        self.shares[: len(kept)] = weights[kept] / total
        self.words = np.uint32(_BITS[: len(kept)] @ query.is_word[kept])  # the bits of all but single characters

        damping = index["length"].take(positions) * (SATURATION * LENGTH_WEIGHT / USUAL_LENGTH)
        gains = counts * (SATURATION + 1) / (counts + damping + SATURATION * (1 - LENGTH_WEIGHT))
        self.bm25: NDArray[Any] = np.bincount(positions, self.shares.take(which) * gains, index.size)
        self._bits = np.bincount(positions, _BITS.take(which), index.size)

    def terms_at(self, positions: Positions) -> NDArray[np.uint32]:
        """A bit for each term that the entry holds."""
        return self._bits[positions].astype("<u4")

    def coverage(self, terms: NDArray[np.uint32]) -> Floats:
        """How much of the query the terms make up."""
        present = np.unpackbits(np.ascontiguousarray(terms)[..., None].view(np.uint8), axis=-1, bitorder="little")
        covered: Floats = present @ self.shares
        return covered

    def terms_in_runs(self, positions: Positions, is_turn: Mask) -> NDArray[np.uint32]:
        """`terms_at`, of the whole conversation or text that each turn is part of."""
        if not is_turn.any():
            return np.zeros(len(positions), "<u4")
        first = self._index["first"]
        slots = np.zeros(self._index.size, np.int16)
        slots[first[positions]] = np.arange(1, len(positions) + 1)
        present = np.zeros((len(positions) + 1, MOST_TERMS), np.bool_)
        present[slots.take(first.take(self._positions)), self._which] = True
        of_runs = np.packbits(present, axis=1, bitorder="little").view("<u4")
        terms: NDArray[np.uint32] = of_runs[slots[first[positions]], 0] * is_turn
        return terms


_BITS = 2.0 ** np.arange(MOST_TERMS)


def said_in(at: NDArray[Any], periods: list[tuple[int, int]], grace: int = 0) -> Mask:
    found = np.zeros(len(at), np.bool_)
    for start, end in periods:
        found |= (at >= start) & (at < end + grace)
    return found


def mentions(starts: NDArray[Any], ends: NDArray[Any], periods: list[tuple[int, int]]) -> Mask:
    """A year does not tell of each of its days, so a mention that is far wider than a period does not count."""
    found = np.zeros(len(starts), np.bool_)
    for start, end in periods:
        found |= (starts < end) & (ends > start) & (ends - starts <= 32 * (end - start)) & (starts != ends)
    return found


def _with_dates(found: _Found, index: Index, query: Query, scope: Mask) -> _Found:
    """An entry that is dated in a period, or tells of it, counts as holding the words that name the period."""
    if not query.is_date.any():
        return found
    dated = said_in(index["at"], query.periods) | mentions(index["mention_from"], index["mention_to"], query.periods)
    dated &= scope
    which, positions, counts = found
    others = np.flatnonzero(~(query.is_date.take(which) & dated.take(positions)))
    terms, entries = np.flatnonzero(query.is_date), np.flatnonzero(dated)
    return (
        np.concatenate([which.take(others), np.repeat(terms, len(entries))]),
        np.concatenate([positions.take(others), np.tile(entries, len(terms))]),
        np.concatenate([counts.take(others), np.ones(len(terms) * len(entries), counts.dtype)]),
    )
