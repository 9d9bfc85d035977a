"""Covers a question with known words. One unknown word may change all its meaning, so then there is no cover."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from registry.answer.reading.attributes import Piece, root
from registry.answer.reading.lexicon import GRAMMAR, Lexicon

_AMOUNT = re.compile(r"\d+(?:[gt]i?b?)?")


@dataclass(slots=True)
class Word:
    marks: dict[str, str]  # its kinds in the grammar
    pieces: Sequence[Piece] = ()


def _stored_words(
    units: Sequence[str], own: Sequence[Lexicon[Piece]], types: Lexicon[str]
) -> dict[int, dict[int, Word]]:
    """The words that come from what is stored, by where they start and end."""
    roots = [*map(root, units)]
    extra: dict[int, dict[int, Word]] = {}
    for start in types.starts(roots):
        extra[start] = {end: Word({"type": named[0]}) for end, named in types.starting(roots, start)}
    for lexicon in own:
        for start in lexicon.starts(roots):
            for end, pieces in lexicon.starting(roots, start):
                word = extra.setdefault(start, {}).setdefault(end, Word({}))
                word.pieces = [*word.pieces, *pieces]
    return extra


def cover(
    units: Sequence[str], given: Mapping[int, tuple[int, Word]], own: Sequence[Lexicon[Piece]], types: Lexicon[str]
) -> list[Word] | None:
    """The longest phrases first. `given` has the names and dates by where they start, and `own` the attributes."""
    extra = _stored_words(units, own, types)
    dead_ends: set[int] = set()

    def options(start: int) -> list[tuple[int, Word]]:
        if start in given:
            return [given[start]]
        known = [(end, Word(marks)) for end, [marks] in GRAMMAR.starting(units, start)]
        if not known and _AMOUNT.fullmatch(units[start]):
            known = [(start + 1, Word({"amount": ""}))]
        if more := extra.get(start):
            both = more | {end: Word(word.marks, more[end].pieces) if end in more else word for end, word in known}
            known = sorted(both.items(), key=itemgetter(0))
        return known

    def rest(start: int) -> list[Word] | None:
        if start == len(units):
            return []
        for end, word in reversed(options(start)):
            is_open = end not in dead_ends and (not given or given.keys().isdisjoint(range(start + 1, end)))
            if is_open and (words := rest(end)) is not None:
                words.append(word)
                return words
        dead_ends.add(start)
        return None

    words = rest(0)
    return words and words[::-1]
