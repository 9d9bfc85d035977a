"""Covers a question with known words. One unknown word may change all its meaning, so then there is no cover."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from registry.answer.reading.attributes import Piece, root
from registry.answer.reading.lexicon import GRAMMAR, Lexicon


@dataclass(slots=True)
class Word:
    marks: dict[str, str]  # its kinds in the grammar
    pieces: Sequence[Piece] = ()


def cover(
    units: Sequence[str], given: Mapping[int, tuple[int, Word]], own: Sequence[Lexicon[Piece]], types: Lexicon[str]
) -> list[Word] | None:
    """The longest phrases first. `given` has the names and dates by where they start, and `own` the attributes."""
    roots = [*map(root, units)]
    dead_ends: set[int] = set()

    def rest(start: int) -> list[Word] | None:
        if start == len(units):
            return []
        if start in given:
            options = dict([given[start]])
        else:
            options = {end: Word(dict(meanings)) for end, meanings in GRAMMAR.starting(units, start)}
            for end, named in types.starting(roots, start):
                options.setdefault(end, Word({"type": named[0]}))
            for lexicon in own:
                for end, pieces in lexicon.starting(roots, start):
                    word = options.setdefault(end, Word({}))
                    word.pieces = [*word.pieces, *pieces]
        for end in sorted(options, reverse=True):
            is_open = end not in dead_ends and not any(start < fixed < end for fixed in given)
            if is_open and (words := rest(end)) is not None:
                words.append(options[end])
                return words
        dead_ends.add(start)
        return None

    words = rest(0)
    return words and words[::-1]
