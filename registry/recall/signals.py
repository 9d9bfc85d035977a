"""Finds the candidates for a query, and measures what speaks for each. `ranking.py` weighs it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.model.index import Floats, Mask, Positions
from registry.recall.calibration import Meaning, unit
from registry.recall.index import NOTHING, Index
from registry.recall.keywords import DAY, Matches, mentions, said_in
from registry.recall.query import Query
from registry.recall.traits import TRAITS
from registry.recall.vectors import best

BY_VECTOR, BY_KEYWORD = 400, 150  # first looks, which are then measured exactly
SHORTLIST, WITH_NEIGHBOURS = 60, 40  # the best of those are the candidates, and the very best bring their neighbours
PASSAGES = 2  # of one memory
SAME_SUBJECT = 0.6  # the similarity from which two notes are tied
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
    def __init__(self, search: Search, matches: Matches) -> None:
        self._search = search
        self._matches = matches
        self.positions = self._shortlist()
        self.signals: dict[str, Any] = {}
        if len(self.positions):
            self._is_turn = search.index["is_turn"][self.positions]
            self._window = self._windows()
            self._turns = np.vstack([self.positions, self._window[1:] * self._is_turn])
            self.signals = self._by_keywords() | self._by_kind() | self._by_speaker() | self._by_date()
            if search.meaning:
                self.signals |= self._by_meaning(search.meaning)

    def _or_keywords(self, similarity: Floats, positions: Positions) -> Floats:
        """Where an entry has no vector yet, its keywords stand in."""
        return np.where(self._search.index.vectors.held[positions], similarity, self._matches.bm25[positions])

    def _shortlist(self) -> Positions:
        index, meaning, wanted = self._search.index, self._search.meaning, self._search.wanted
        count, bm25 = max(self._search.count, SHORTLIST), self._matches.bm25
        matching = np.flatnonzero((bm25 > 0) & wanted)
        matching = matching[_few_of_each(index["memory"][matching], bm25[matching])]
        found = matching[best(bm25[matching], max(count, BY_KEYWORD))]
        scores = bm25[found]
        if meaning and wanted.any():
            found = np.union1d(found, index.vectors.near(meaning.vector, wanted, BY_VECTOR))
            scores = bm25[found] + self._or_keywords(index.vectors.cosines(found, meaning.vector), found)
        kept = _few_of_each(index["memory"][found], scores)
        found = found[kept][np.argsort(scores[kept], kind="stable")[-count:]]
        beside = [index.neighbours(found[-WITH_NEIGHBOURS:], side, self._search.scope) for side in ("before", "after")]
        found = np.unique(np.concatenate([found, *beside]))
        if not meaning:  # then nothing ties a note that has none of the terms to the query
            found = found[index["is_turn"][found] | (bm25[found] > 0)]
        result: Positions = found[wanted[found]]
        return result

    def _windows(self) -> Positions:
        """A row of the candidates, and then a row for each of NEIGHBOURS."""
        rows = [self.positions]
        for row, side in ((0, "before"), (0, "after"), (1, "before"), (2, "after")):
            rows.append(self._search.index.neighbours(rows[row], side, self._search.scope))
        return np.array(rows)

    def _with_turns(self, name: str, values: Floats) -> dict[str, Any]:
        """A missing neighbour counts as the entry itself does, so that what stands alone is at no loss."""
        ahead = (values[1:] - values[0]) * (self._turns[1:] != NOTHING)
        return {
            name: values[0],
            f"{name}_behind_best": values[0] - values[0].max(),
            f"{name}_of_question": ahead[0] * (self._search.index["traits"][self._turns[1]] & 1),
            **{f"{name}_{side}": row for side, row in zip(NEIGHBOURS, ahead, strict=True)},
        }

    def _with_notes(self, merit: Floats, ties: Floats) -> dict[str, Any]:
        """A note shares in the merit of the one saved before or after it, as far as their subject ties them."""
        before, after = np.maximum(merit[1:3] - merit[0], 0) * ties * ~self._is_turn
        return {"note_before": before, "note_after": after}

    def _by_keywords(self) -> dict[str, Any]:
        matches = self._matches
        bm25, terms = matches.bm25[self._window], matches.terms_at(self._window)
        own, (before, after, two_before, two_after) = terms[0], terms[1:] * self._is_turn
        spans = {
            "coverage": own,
            "added_before": before & ~own,
            "added_after": after & ~own,
            "first_to_say": own & ~(before | two_before),
            "window_coverage": own | before | after | two_before | two_after,
            "run_coverage": matches.terms_in_runs(self.positions, self._is_turn) | own,
        }
        coverage = matches.coverage(np.array([*spans.values(), *(own & terms[1:3])]))
        return {
            **self._with_turns("bm25", bm25),
            **self._with_notes(bm25, np.sqrt(coverage[-2:])),
            **dict(zip(spans, coverage, strict=False)),
            "words_matched": np.log1p(np.bitwise_count(own & matches.words), dtype=np.float32),
            "rare_matches": np.log1p(coverage[0] * matches.rare_terms),
        }

    def _by_meaning(self, meaning: Meaning) -> dict[str, Any]:
        distinct, places = np.unique(self._window, return_inverse=True)
        places, known = places.reshape(self._window.shape), self._search.index.vectors.at(distinct)
        similarity = self._or_keywords(known @ meaning.vector, distinct)[places]
        vectors, scale = known[places[0]], np.linalg.norm(meaning.vector)
        alike = np.array([np.einsum("ij,ij->i", vectors, known[side]) for side in places[1:3]]) * scale
        centre = vectors.mean(axis=0)
        distinctive = unit(vectors - centre) @ unit(meaning.vector / scale - centre)
        return {
            **self._with_turns("similarity", similarity),
            **self._with_notes(similarity + self._matches.bm25[self._window], np.clip(alike - SAME_SUBJECT, 0, 0.5)),
            "distinctive": distinctive - distinctive.max(),  # less what all candidates share, such as a speaker's name
        }

    def _by_kind(self) -> dict[str, Any]:
        index, query = self._search.index, self._search.query
        traits = index["traits"][self._turns[:2]]
        has = dict(zip(TRAITS, traits[0] >> np.arange(len(TRAITS))[:, None] & 1, strict=True))
        is_turn = self._is_turn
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

    def replies_to(self, candidate: int) -> Mask:
        """Which candidate, if any, is the turn after that one's question."""
        found: Mask = (self._turns[1] == self.positions[candidate]) & (self.signals["follows_question"] > 0)
        return found

    def of_the_whole(self) -> dict[str, Any]:
        """What tells, beside the best candidate's own signals, whether the store holds an answer at all."""
        matches, query, meaning, signals = self._matches, self._search.query, self._search.meaning, self.signals
        whole = {
            "best_coverage": signals["coverage"].max(),
            "unknown_share": matches.unknown,
            "unknown_words": np.log1p(matches.unknown_words),
            "words": np.log1p(np.count_nonzero(query.is_word)),
            "bm25_lead": _lead(signals["bm25"]),
            "bm25_of_another": _of_another(signals["bm25"], signals),
            "chatter": query.chatter,
            "is_japanese": query.is_japanese,
            "is_own_affair": query.is_own_affair,
            "unknown_name": matches.has_unknown_name,
            "terms": np.log1p(query.weights.sum()),
            "size": np.log(np.count_nonzero(self._search.wanted)),
            "is_personal": query.is_personal,
        }
        if meaning:
            whole |= {
                "best_similarity": signals["similarity"].max(),
                "similarity_lead": _lead(signals["similarity"]),
                "similarity_of_another": _of_another(signals["similarity"], signals),
                "small_talk": meaning.small_talk,
                "general": meaning.general,
            }
        return whole


def _few_of_each(memories: NDArray[Any], scores: Floats) -> Mask:
    """All but the lesser passages of each long memory, which is only one hit and must not crowd out the others."""
    kept, passages = np.ones(len(memories), np.bool_), np.flatnonzero(memories)
    passages = passages[np.lexsort((-scores[passages], memories[passages]))]
    kept[passages[PASSAGES:]] = memories[passages[PASSAGES:]] != memories[passages[:-PASSAGES]]
    return kept


def _lead(values: Floats) -> float:
    """How far the best stands out from those that are only near."""
    ranked = np.sort(values)[::-1]
    return float(ranked[0] - (ranked[3:10].mean() if len(ranked) > 3 else 0))


def _of_another(values: Floats, signals: dict[str, Any]) -> float:
    """How much better the query fits another speaker than the one that it names."""
    named, others = values[signals["speaker_named"]], values[signals["another_named"]]
    return float(others.max() - named.max()) if len(named) and len(others) else 0
