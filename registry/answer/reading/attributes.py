"""The words by which an entity's own facts and relations are asked for: keys, labels, and common other words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from registry.answer.reading.lexicon import WORDS, Lexicon, phrases, units_of
from registry.language.stems import stem
from registry.language.text import HIRAGANA, KANJI, KATAKANA
from registry.model.names import Language

_RUN = re.compile(f"[{HIRAGANA}]+|[{KATAKANA}]+|[{KANJI}]+|[^ {HIRAGANA}{KATAKANA}{KANJI}]+")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z][a-z])")
LONGEST_COMPOUND, LONGEST_VALUE = 20, 40


@dataclass(frozen=True)
class Attribute:
    name: str  # a fact's key, or a predicate
    is_relation: bool = False


@dataclass(frozen=True)
class Piece:
    """A part of a phrase for an attribute. "Which branch does it deploy from?" has both pieces of "deploy branch"."""

    attribute: Attribute
    phrase: int
    covers: int  # a bit for each of the phrase's units
    whole: int


@lru_cache(20_000)
def root(unit: str) -> str:
    """One form for expiry, expires and expiration."""
    return stem(unit).removesuffix("i") if unit.isascii() and len(unit) > 2 else unit


def roots_of(phrase: str) -> tuple[str, ...]:
    return tuple(map(root, units_of(_CAMEL.sub(" ", phrase))))


_CONCEPTS = {
    concept: [phrase for file in WORDS.values() for phrase in phrases(file["concepts"][concept])]
    for concept in WORDS["en"]["concepts"]
}
_CONCEPT_OF = {roots_of(phrase): concept for concept, listed in reversed(_CONCEPTS.items()) for phrase in listed}


@lru_cache(4096)
def concept_of(*names: str) -> str | None:
    return next(filter(None, (_CONCEPT_OF.get(roots_of(name)) for name in names)), None)


def concept_name(concept: str, language: Language) -> str:
    return phrases(WORDS[language]["concepts"][concept])[0]


def _cuts(roots: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The whole, each word or run of one script, and the two halves of what may be a Japanese compound."""
    yield 0, len(roots)
    runs = _RUN.findall("".join(unit if len(unit) == 1 and not unit.isascii() else " x " for unit in roots))
    ends = list(accumulate(map(len, runs)))
    for start, end in zip([0, *ends], ends, strict=False):
        yield start, end
        for middle in range(start + 2, end - 1) if end - start <= LONGEST_COMPOUND else ():
            yield from ((start, middle), (middle, end))


def other_words(*names: str) -> list[str]:
    return _CONCEPTS.get(concept_of(*names) or "", [])


def _shortened(names: Sequence[str]) -> list[str]:
    """ "更新はいつ?" asks for 更新日."""
    return [short for name in names if (short := re.sub("(?<=..)(?:日|日時|番号|名)$", "", name)) != name]


def add_attribute(lexicon: Lexicon[Piece], attribute: Attribute, names: Sequence[str]) -> None:
    """A common Japanese phrase is not cut up, because its pieces may be mere endings."""
    names = [*names, *_shortened(names)]
    for number, phrase in enumerate([*names, *other_words(*names)]):
        roots = roots_of(phrase)
        for start, end in set(_cuts(roots)) if phrase.isascii() or phrase in names else [(0, len(roots))]:
            lexicon.add(roots[start:end], Piece(attribute, number, 2**end - 2**start, 2 ** len(roots) - 1))


def add_value(lexicon: Lexicon[Piece], attribute: Attribute, value: object) -> None:
    """It names nothing, but may stand beside its attribute: "Is my shell zsh?" """
    if isinstance(value, str) and len(value) <= LONGEST_VALUE:
        lexicon.add(roots_of(value), Piece(attribute, -1, 0, 1))


def named_by(pieces: Sequence[Sequence[Piece]], *, last_word_will_do: bool) -> tuple[Attribute, set[int]] | None:
    """The attribute that takes the most of the words, and which those are. `pieces` has what each word may be."""
    if not any(pieces):
        return None
    found: dict[tuple[Attribute, int], tuple[int, int, set[int]]] = {}
    for place, of_word in enumerate(pieces):
        for piece in of_word:
            covered, _, places = found.get((piece.attribute, piece.phrase), (0, 0, set()))
            if piece.covers & ~covered:
                found[piece.attribute, piece.phrase] = covered | piece.covers, piece.whole, places | {place}
    whole = [(attribute, places) for (attribute, _), (covered, of, places) in found.items() if covered == of]
    if whole:
        best = max(whole, key=lambda match: len(match[1]))[0]
        return best, {
            place for place, of_word in enumerate(pieces) if any(piece.attribute == best for piece in of_word)
        }
    ends = {attribute: places for (attribute, _), (covered, of, places) in found.items() if covered > of >> 1}
    ends = {attribute: places for attribute, places in ends.items() if not attribute.is_relation}
    return next(iter(ends.items())) if last_word_will_do and len(ends) == 1 else None
