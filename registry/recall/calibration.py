"""Puts any embedding model's similarities on one scale, so that one ranker and one gate serve every model.

A model is measured on the probe sentences in `words/`. On the scale, 0 is a question and a note that have nothing to
do with each other, and 1 is a question and the note that answers it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from registry.language.text import LANGUAGES, language_of
from registry.model.index import Floats
from registry.recall.terms import WORDS

_PAIRS = [pair for language in LANGUAGES for pair in WORDS[language]["probes"]["pairs"]]
_SMALL_TALK = [line for language in LANGUAGES for line in WORDS[language]["probes"]["small_talk"]]
_GENERAL = [line for language in LANGUAGES for line in WORDS[language]["probes"]["general"]]
PROBES: list[str] = [*(note for note, _ in _PAIRS), *(question for _, question in _PAIRS), *_SMALL_TALK, *_GENERAL]


def unit(vectors: Floats) -> Floats:
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return result


def _languages(texts: Sequence[str]) -> list[int]:
    return [LANGUAGES.index(language_of(text)) for text in texts]


@dataclass(frozen=True)
class Meaning:
    """A query's vector, scaled so that its product with an entry's is on the scale."""

    vector: Floats
    small_talk: float  # its similarity to the nearest greeting or remark that needs no memory
    general: float  # how much it is like a question of general knowledge


@dataclass(frozen=True)
class Calibration:
    centres: Floats  # what all texts of a language have in common, which says nothing of any
    small_talk: Floats
    general: Floats
    scales: list[float]  # by language, because a model may know one better than the other

    @classmethod
    def of(cls, probes: Floats) -> Self:
        """From the model's vectors of PROBES."""
        probes, languages, count = unit(probes), np.array(_languages(PROBES)), len(_PAIRS)
        centres = np.stack([probes[: 2 * count][languages[: 2 * count] == n].mean(axis=0) for n in range(2)])
        ends = [count, 2 * count, 2 * count + len(_SMALL_TALK)]
        notes, questions, small_talk, general = np.split(unit(probes - centres[languages]), ends)
        related = (notes * questions).sum(axis=1)
        scales = [1 / max(float(related[languages[:count] == n].mean()), 0.1) for n in range(2)]
        return cls(centres, small_talk, unit(general.mean(axis=0)), scales)

    def centred(self, texts: Sequence[str], vectors: Floats) -> Floats:
        return unit(unit(vectors) - self.centres[_languages(texts)])

    def meaning(self, query: str, vector: Floats) -> Meaning:
        scaled = self.centred([query], vector[None])[0] * self.scales[_languages([query])[0]]
        return Meaning(scaled, float((self.small_talk @ scaled).max()), float(self.general @ scaled))
