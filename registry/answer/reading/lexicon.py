"""Cuts a question into units, and looks phrases up by them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from registry.language.text import HIRAGANA, KANJI, KATAKANA, fold, word_files

T = TypeVar("T")

END, COMMA = "$", ","
WORDS = word_files(__package__)

_JAPANESE = f"{HIRAGANA}{KATAKANA}{KANJI}"
_UNIT = re.compile(rf"[^\W_{_JAPANESE}]+|'(?:s|m|ve|re|d)\b|[{_JAPANESE}?,&+/・$]")
_SPELLINGS = str.maketrans({"’": "'", "ー": None, "、": COMMA})


def units_of(text: str) -> list[str]:
    """Words, and in Japanese characters. Case, width, most punctuation and the long vowel mark make no difference."""
    return _UNIT.findall(fold(text).translate(_SPELLINGS))


def phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",")]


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

    def starting(self, units: Sequence[str], start: int) -> Iterator[tuple[int, list[T]]]:
        """Where each phrase that starts there ends, and its meanings. The shortest comes first."""
        node: Any = self._root
        for end in range(start, len(units)):
            if (node := node.get(units[end])) is None:
                return
            if "" in node:
                yield end + 1, node[""]

    def __contains__(self, units: Sequence[str]) -> bool:
        return any(end == len(units) for end, _ in self.starting(units, 0))


def _grammar() -> Lexicon[tuple[str, str]]:
    """A meaning is a kind of word, and for some kinds which one."""
    lexicon: Lexicon[tuple[str, str]] = Lexicon()
    for language, file in WORDS.items():
        for kind, entry in file["words"].items():
            for which, listed in entry.items() if isinstance(entry, dict) else [("", entry)]:
                for phrase in phrases(listed):
                    lexicon.add(units_of(phrase), (kind, which))
                    if not phrase.isascii():
                        lexicon.add(units_of(phrase), ("language", language))
    lexicon.add([COMMA], ("comma", ""))
    lexicon.add([END], ("filler", ""))
    return lexicon


GRAMMAR = _grammar()
