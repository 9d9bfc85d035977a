"""Text to keywords. English words are stemmed; Japanese, which has no spaces, gives pairs of characters."""

import re
from array import array
from collections.abc import Iterable
from zlib import crc32

from registry.language.stems import stem
from registry.language.text import HIRAGANA, KANJI, KATAKANA, any_of, fold, word_files

WORDS = word_files(__package__)

_CJK = f"{HIRAGANA}{KATAKANA}{KANJI}가-힣"
_ENGLISH_STOP = frozenset(WORDS["en"]["stop"].split())
_WORD = re.compile(rf"[^\W_{_CJK}]{{1,64}}[+#]{{0,2}}")
_RUN = re.compile(f"[{_CJK}]+")
_KANJI = re.compile(f"[{KANJI}]")
_HIRAGANA_RUN = re.compile(f"[{HIRAGANA}]{{2,}}")
_GRAMMAR = re.compile(any_of(WORDS["ja"]["stop"].split()))
_PARTICLES = "はがをのにでともへ"
_ASKING = re.compile(rf"\b{any_of(WORDS['en']['asking'].split())}\b|{any_of(WORDS['ja']['asking'].split())}", re.ASCII)

# A kanji with its inflection, or hiragana alone, is more often grammar than a word.
WEAK = 0.4


def _is_hiragana(character: str) -> bool:
    return "ぁ" <= character <= "ゟ"


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def terms_of(folded: str) -> list[str]:
    terms = [stem(word) for word in _WORD.findall(folded) if word not in _ENGLISH_STOP]
    if folded.isascii():
        return terms
    terms += _KANJI.findall(folded)
    for run in _RUN.findall(folded):
        terms += [
            pair
            for pair in _pairs(run)
            if not _is_hiragana(pair[0]) and pair[1] not in _PARTICLES  # 食べ and 寿司, but not 猫の or の名
        ]
    for run in _HIRAGANA_RUN.findall(folded):
        terms += [pair for rest in _GRAMMAR.split(run) for pair in _pairs(rest)]
    return terms


def query_terms(folded: str) -> dict[str, float]:
    """Each with its weight."""
    terms = terms_of(_ASKING.sub(" ", folded)) or terms_of(folded)
    return {term: WEAK if _is_hiragana(term[-1]) else 1 for term in terms}


def name_term(name: str) -> int:
    """The hash of the term by which a query names someone: the first word, or the first two characters."""
    terms = terms_of(fold(name))
    return crc32(next((term for term in terms if len(term) > 1), terms[0]).encode()) if terms else 0


def hashed(terms: Iterable[str]) -> bytes:
    """Four bytes a term. The index holds only these, and so needs no dictionary."""
    return array("I", [crc32(term.encode()) for term in terms]).tobytes()
