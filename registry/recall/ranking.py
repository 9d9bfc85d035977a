"""Weighs the signals. One small network ranks the candidates, and another says whether any of them is relevant.

`weights.json` holds a pair for keywords alone and a pair for keywords with vectors. `make fit` rewrites it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
import numpy as np

from registry.model.index import Floats, Positions
from registry.model.recall import RELEVANT
from registry.recall.keywords import Matches
from registry.recall.signals import Candidates, Search
from registry.recall.traits import BY_MODEL

# How fast scores fall behind the best one's. At the default gate, a hit is at least a sixteenth as likely as the best.
FALL = 0.25
REPLY_BEHIND = 1.5  # at most, when the best is a question, which is of little use without it
FOUND = 1.5  # the least log-odds of a query whose words are all found
SMALL_TALK = 1  # the similarity, or share of its words, from which a query counts as small talk

Ranked = tuple[Positions, Floats]


@dataclass(frozen=True)
class Network:
    """A linear score, and one layer of rectified units that adjusts it."""

    signals: list[str]
    inner: Floats  # a row for each signal and a last for the bias; a column for each unit, of which the first is linear
    outer: Floats

    def __call__(self, signals: Mapping[str, Any]) -> Floats:
        units = np.array([signals[name] for name in self.signals], np.float32).T @ self.inner[:-1] + self.inner[-1]
        np.maximum(units[..., 1:], 0, out=units[..., 1:])
        scores: Floats = units @ self.outer
        return scores


@cache
def networks() -> dict[str, Network]:
    stored = msgspec.json.decode((files(__package__) / "weights.json").read_bytes())
    return {
        name: Network(list(part["inner"])[:-1], np.float32([*part["inner"].values()]), np.float32(part["outer"]))  # type: ignore[arg-type]
        for name, part in stored.items()
    }


def log_odds(gate: Network, signals: Mapping[str, Any]) -> float:
    """That something relevant is stored. Words that are all found in one entry are never refused, unless they greet."""
    is_found = signals["best_coverage"] > 0.999 and max(signals["chatter"], signals.get("small_talk", 0)) < SMALL_TALK
    return max(float(gate(signals)), FOUND) if is_found else float(gate(signals))


def rank(search: Search) -> Ranked:
    """The candidates, the best first, and their scores. A model's words in a chat come after the owner's own."""
    matches = Matches(search.index, search.query, search.scope)
    by_model = search.wanted & (search.index["traits"] >= BY_MODEL)
    if not by_model.any():
        return _rank_by_what_is_known(search, matches)
    own, (positions, scores) = (
        _rank_by_what_is_known(replace(search, wanted=part), matches) for part in (search.wanted & ~by_model, by_model)
    )
    least = own[1][own[1] >= RELEVANT].min(initial=1)
    weak = np.minimum(scores, own[1].max(initial=0) or 1)
    return _joined(
        own, (positions, np.where(scores < RELEVANT, weak, np.interp(scores, [RELEVANT, 1], [RELEVANT, least])))
    )


def _rank_by_what_is_known(search: Search, matches: Matches) -> Ranked:
    """While most entries await their vectors, those are ranked by keywords, and the rest as usual."""
    embedded = search.wanted & search.index.vectors.held[: search.index.size]
    if not search.meaning or 2 * np.count_nonzero(embedded) >= np.count_nonzero(search.wanted):
        return _rank(search, matches)
    waiting = replace(search, wanted=search.wanted & ~embedded, meaning=None)
    return _joined(_rank(replace(search, wanted=embedded), matches), _rank(waiting, matches))


def _joined(*parts: Ranked) -> Ranked:
    positions, scores = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(-scores, kind="stable")
    return positions[order], scores[order]


def _rank(search: Search, matches: Matches) -> Ranked:
    """Of equals, the one saved last comes first."""
    if not search.wanted.any():
        return np.zeros(0, np.intp), np.zeros(0, np.float32)
    candidates = Candidates(search, matches)
    if not len(candidates.positions):
        return candidates.positions, np.zeros(0, np.float32)
    method = "hybrid" if search.meaning else "keywords"
    merit = networks()[f"{method} ranker"](candidates.signals).round(4)
    replies = candidates.replies_to(int(merit.argmax()))
    merit[replies] = np.maximum(merit[replies], merit.max() - REPLY_BEHIND)
    order = np.argsort(merit, kind="stable")[::-1]
    of_the_best = {name: values[order[0]] for name, values in candidates.signals.items()}
    odds = log_odds(networks()[f"{method} gate"], of_the_best | candidates.of_the_whole())
    return candidates.positions[order], np.exp(FALL * (merit[order] - merit[order[0]]) - np.logaddexp(0, -odds))
