"""How far a message's wording leans to the web, to research and to thought: a sum of weights for its cues.

`leaning.json` holds the weights, and `make fit-routes` rewrites it.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import msgspec

from registry.language.stems import stem
from registry.language.text import LANGUAGES, word_files
from registry.model.index import Floats
from registry.recall.calibration import unit

_WORDS = word_files(__package__)
_PIECE = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+(?:[.,]\d+)*|\S|\n")


class Leaning(NamedTuple):
    """Log-odds."""

    web: float
    web_less_meaning: float  # to which the message's vector adds, where there is one
    research: float  # if it is for the web
    think: float


class _Weights(msgspec.Struct):
    cues: dict[str, Leaning]
    meaning: list[float]  # of the built-in embedder's vector, at unit length


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    joined = {
        name: [one for language in LANGUAGES for one in _WORDS[language][table][name]] for name in _WORDS["en"][table]
    }
    return {name: re.compile("|".join(patterns), re.ASCII) for name, patterns in joined.items()}


@cache
def _weights() -> _Weights:
    return msgspec.json.decode((files(__package__) / "leaning.json").read_bytes(), type=_Weights)


def kinds_in(folded: str, table: str = "routing") -> list[str]:
    """The lists of the word files that it matches."""
    return [name for name, pattern in _patterns(table).items() if pattern.search(folded)]


def is_of_kind(folded: str, kind: str) -> bool:
    return bool(_patterns("routing")[kind].search(folded))


def cues_of(folded: str, kinds: list[str]) -> set[str]:
    """Its words or characters, alone and in pairs, and its kinds, alone and in pairs."""
    pieces = [
        "0" if piece[0].isdigit() else stem(piece) if piece.isalpha() and piece.isascii() else piece
        for piece in _PIECE.findall(folded)
    ]
    marks = [
        *(f"<{kind}>" for kind in kinds),
        f"<{len(pieces).bit_length()}>",
        f"<{min(pieces.count('0'), 3)} numbers>",
    ]
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *pieces, "$"]))
    return {
        "",
        *pieces,
        *pairs,
        *marks,
        *(first + second for place, first in enumerate(marks) for second in marks[:place]),
    }


def leaning_of(cues: set[str]) -> Leaning:
    weights = _weights().cues
    return Leaning(*map(sum, zip(*(weights[cue] for cue in sorted(cues) if cue in weights), strict=True)))


def leaning_to_web(leaning: Leaning, vector: Floats | None) -> float:
    return leaning.web if vector is None else leaning.web_less_meaning + float(unit(vector) @ _weights().meaning)
