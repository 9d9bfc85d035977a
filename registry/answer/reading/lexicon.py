"""Cuts a question into units, and looks phrases up by them."""

import re
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from registry.language.text import HIRAGANA, KANJI, KATAKANA, fold, word_files

T = TypeVar("T")

END, COMMA = "$", ","
WORDS = word_files(__package__)

_JAPANESE = f"{HIRAGANA}{KATAKANA}{KANJI}"
_UNIT = re.compile(rf"[^\W_{_JAPANESE}]+|'(?:s|m|ve|re|d)\b|[{_JAPANESE}?,&+/・$]")
_TE_FORM = re.compile(f"[{KANJI}].*(?:て|んで)")
_SPELLINGS = str.maketrans({"’": "'", "ー": None, "、": COMMA})


def units_of(text: str) -> list[str]:
    """Words, and in Japanese characters. Case, width, most punctuation and the long vowel mark make no difference."""
    return _UNIT.findall(fold(text).translate(_SPELLINGS))


def phrases(listed: str) -> list[str]:
    """With the western form of each verb that ends in て: 載っとる beside 載ってる."""
    found = [phrase.strip() for phrase in listed.split(",")]
    return found + [
        phrase[:-1] + {"て": "と", "で": "ど"}[phrase[-1]] for phrase in found if _TE_FORM.fullmatch(phrase)
    ]


class Lexicon(Generic[T]):
    """A tree of units, so that a look-up takes no longer with 10,000 phrases than with ten."""

    def __init__(self) -> None:
        self._root: dict[str, Any] = {}

    def add(self, units: Sequence[str], meaning: T) -> None:
        if units:
            node = self._root
            for unit in units:
                node = node.setdefault(unit, {})
            node.setdefault("", []).append(meaning)

    def starting(self, units: Sequence[str], start: int) -> list[tuple[int, list[T]]]:
        """Where each phrase that starts there ends, and its meanings. The shortest comes first."""
        found, node = [], self._root.get(units[start])
        while node:
            start += 1
            if "" in node:
                found.append((start, node[""]))
            node = node.get(units[start]) if start < len(units) else None
        return found

    def starts(self, units: Sequence[str]) -> list[int]:
        """Where a phrase may start."""
        return [start for start, unit in enumerate(units) if unit in self._root]

    def __contains__(self, units: Sequence[str]) -> bool:
        return any(end == len(units) for end, _ in self.starting(units, 0))


def _grammar() -> dict[tuple[str, ...], dict[str, str]]:
    """For each phrase, its kinds of word, and for some kinds which one it is."""
    marks: dict[tuple[str, ...], dict[str, str]] = {(COMMA,): {"comma": ""}, (END,): {"filler": ""}}
    for language, file in WORDS.items():
        for kind, entry in file["words"].items():
            for which, listed in entry.items() if isinstance(entry, dict) else [("", entry)]:
                for phrase in phrases(listed):
                    of_phrase = marks.setdefault(tuple(units_of(phrase)), {})
                    of_phrase |= {kind: which} if phrase.isascii() else {kind: which, "language": language}
    return marks


GRAMMAR: Lexicon[dict[str, str]] = Lexicon()
MACHINE_WORDS: Lexicon[None] = Lexicon()
for _units, _marks in _grammar().items():
    GRAMMAR.add(_units, _marks)
    if "machine" in _marks:
        MACHINE_WORDS.add(_units, None)
