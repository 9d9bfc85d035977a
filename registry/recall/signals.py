"""Finds the candidates for a query, and measures what speaks for each. `ranking.py` weighs it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from registry.model.index import Floats, Mask, Positions
from registry.recall.calibration import Meaning
from registry.recall.index import NOTHING, Index
from registry.recall.keywords import DAY, Matches, mentions, said_in
from registry.recall.query import Query
from registry.recall.traits import TRAITS
from registry.recall.vectors import best

BY_VECTOR, BY_KEYWORD = 400, 150  # first looks, which are then measured exactly
SHORTLIST = 60  # the best of those. With their neighbours they are the candidates.
NEIGHBOURS = ("before", "after", "two_before", "two_after")


@dataclass(frozen=True)
class Search:
    """`scope` is all that the caller may see where they look. `wanted` is the part of it that may be a hit."""

    index: Index
    query: Query
    meaning: Meaning | None
    scope: Mask
    wanted: Mask
    count: int = SHORTLIST


class Candidates:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._matches = Matches(search.index, search.query, search.scope)
        self.positions = self._shortlist()
        self.signals: dict[str, Any] = {}
        if len(self.positions):
            self._window = self._windows()
            self.signals = self._by_keywords() | self._by_kind() | self._by_speaker() | self._by_date()
            if search.meaning:
                self.signals |= self._by_meaning()

    def _similarity(self, positions: Positions) -> Floats:
        """Where an entry has no vector yet, its keywords stand in."""
        vectors, meaning = self._search.index.vectors, self._search.meaning
        assert meaning
        found = vectors.cosines(positions, meaning.vector)
        if len(missing := np.flatnonzero(~vectors.held[positions])):
            found[missing] = self._matches.bm25[positions[missing]]
        return found

    def _shortlist(self) -> Positions:
        search, bm25 = self._search, self._matches.bm25
        count = max(search.count, SHORTLIST)
        matching = np.flatnonzero((bm25 > 0) & search.wanted)
        found = matching[best(bm25[matching], max(count, BY_KEYWORD))]
        if not search.wanted.any():
            return found
        if search.meaning:
            found = np.union1d(found, search.index.vectors.near(search.meaning.vector, search.wanted, BY_VECTOR))
        scores = bm25[found] + (self._similarity(found) + 9 if search.meaning else 0)
        found = found[best(scores, count)]
        beside = [search.index.neighbours(found, side, search.scope) for side in ("before", "after")]
        found = np.unique(np.concatenate([found, *beside]))
        result: Positions = found[search.wanted[found]]
        return result

    def _windows(self) -> Positions:
        """A row of the candidates, and then a row for each of NEIGHBOURS."""
        rows = [self.positions]
        for row, side in ((0, "before"), (0, "after"), (1, "before"), (2, "after")):
            rows.append(self._search.index.neighbours(rows[row], side, self._search.scope))
        return np.array(rows)

    def _with_neighbours(self, name: str, values: Floats) -> dict[str, Any]:
        """A neighbour that is missing counts as the entry itself does, so that a lone note is not at a loss."""
        values = np.where(self._window == NOTHING, values[0], values)
        asked = self._search.index["traits"][self._window[1]] & 1
        return {
            name: values[0],
            f"{name}_behind_best": values[0] - values[0].max(),
            f"{name}_of_question": (values[1] - values[0]) * asked,
            **{f"{name}_{side}": row - values[0] for side, row in zip(NEIGHBOURS, values[1:], strict=True)},
        }

    def _by_keywords(self) -> dict[str, Any]:
        matches = self._matches
        own, before, after, two_before, two_after = matches.terms_at(self._window)
        near = own | before | after
        spans = [own, before & ~own, after & ~own, own & ~(before | two_before), near | two_before | two_after]
        coverage = matches.coverage(np.array([*spans, matches.terms_in_runs(self.positions)]))
        names = ("coverage", "added_before", "added_after", "first_to_say", "window_coverage", "run_coverage")
        return {
            **self._with_neighbours("bm25", matches.bm25[self._window]),
            **dict(zip(names, coverage, strict=True)),
            "rare_matches": np.log1p(coverage[0] * matches.rare_terms),
        }

    def _by_meaning(self) -> dict[str, Any]:
        distinct, places = np.unique(self._window, return_inverse=True)
        similarity = self._similarity(distinct)[places].reshape(self._window.shape)
        vectors = self._search.index.vectors.at(self.positions)
        fused = similarity[0] + self._matches.bm25[self.positions]
        leaders = np.argsort(-fused, kind="stable")[:5]
        return {
            **self._with_neighbours("similarity", similarity),
            "like_leaders": vectors @ vectors[leaders].mean(axis=0),
            "like_all": vectors @ vectors.mean(axis=0),
        }

    def _by_kind(self) -> dict[str, Any]:
        index, query = self._search.index, self._search.query
        traits = index["traits"][self._window[:2]]
        has = dict(zip(TRAITS, traits[0] >> np.arange(len(TRAITS))[:, None] & 1, strict=True))
        is_turn = (self._window[1] | self._window[2]) != NOTHING
        return {
            "is_turn": is_turn,
            "is_foreign": has.pop("japanese") != query.is_japanese,
            **{f"turn_{name}": flags * is_turn for name, flags in has.items()},
            "turn_length": np.log1p(index["length"][self.positions]) * is_turn,
            "follows_question": traits[1] & 1,
            "opens": is_turn & (self._window[3] == NOTHING),
            "tells_time": has["time"] * query.asks_time,
            "tells_number": has["number"] * query.asks_number,
        }

    def _by_speaker(self) -> dict[str, Any]:
        """A speaker counts as named only if a candidate is theirs, and so never through a hidden entry."""
        speakers = self._search.index["speaker"][self.positions]
        present = set(speakers.tolist())
        named = [term for term in self._search.query.terms.tolist() if term in present]
        is_named = np.logical_or.reduce([speakers == term for term in named] or [np.zeros(len(speakers), np.bool_)])
        return {
            "speaker_named": is_named,
            "speaker_named_first": is_named & (speakers == (named or [0])[0]),
            "another_named": ~is_named & (speakers != 0) & bool(named),
        }

    def _by_date(self) -> dict[str, Any]:
        index, periods = self._search.index, self._search.query.periods
        at = index["at"][self.positions]
        return {
            "said_then": said_in(at, periods),
            "said_soon_after": said_in(at, periods, 10 * DAY),
            "tells_of_then": mentions(
                index["mention_from"][self.positions], index["mention_to"][self.positions], periods
            ),
        }

    def of_the_whole(self) -> dict[str, Any]:
        """What tells, beside the best candidate's own signals, whether the store holds an answer at all."""
        matches, query, meaning, signals = self._matches, self._search.query, self._search.meaning, self.signals
        whole = {
            "best_coverage": signals["coverage"].max(),
            "unknown_share": matches.unknown,
            "unknown_name": matches.has_unknown_name,
            "terms": np.log1p(query.weights.sum()),
            "size": np.log(np.count_nonzero(self._search.wanted)),
            "is_personal": query.is_personal,
        }
        if meaning:
            similarity = np.sort(signals["similarity"])[::-1]
            whole |= {
                "best_similarity": similarity[0],
                "lead": similarity[0] - (similarity[4:10].mean() if len(similarity) > 4 else 0),
                "small_talk": meaning.small_talk,
            }
        return whole
