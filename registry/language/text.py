"""Normal forms, languages and sentences."""

import math
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import groupby
from typing import Any, get_args

from registry.model.names import Language

LANGUAGES: tuple[Language, ...] = get_args(Language)

HIRAGANA = "ぁ-ゟ"
KATAKANA = "ァ-ヺーヽヾ"
KANJI = "々〆一-鿿㐀-䶿豈-﫿"

_JAPANESE = re.compile(f"[{HIRAGANA}{KATAKANA}{KANJI}ｦ-ﾟ]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_SENTENCE_END = re.compile(
    r"[。！？!?.\n](?:(?<=\n)|(?<=[。！？])[。！？]*(?![」』）])|(?<=[!?])[!?]*(?![!-~])"
    r"|(?<=\.)(?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|vs)\.)(?<!\bMrs\.)(?=\s))"
)
_PLACES_TO_CUT = [re.compile(place) for place in (r"\n(?=#+ )", r"\n\s*\n", r"[。！？]|[.!?]\s", r"\n", r"[、\s]")]


def word_files(package: str) -> dict[Language, dict[str, Any]]:
    """The package's `words/ja.toml` and `words/en.toml`."""
    folder = files(package) / "words"
    return {language: tomllib.loads((folder / f"{language}.toml").read_text("utf-8")) for language in LANGUAGES}


def fold(text: str) -> str:
    """One spelling for full and half width, and for upper and lower case."""
    return unicodedata.normalize("NFKC", text).lower()


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the phrases that prefers the longest. As a tree, it is several times quicker than a list."""
    by_first = groupby(sorted(set(phrases), reverse=True), lambda phrase: phrase[:1])
    branches = [first and re.escape(first) + any_of(phrase[1:] for phrase in alike) for first, alike in by_first]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def language_of(text: str) -> Language:
    """Japanese text often holds English words, and English text a Japanese name. The larger share decides."""
    sample = text[:2000]
    japanese = 0 if sample.isascii() else len(_JAPANESE.findall(sample))
    return "ja" if japanese and japanese >= len(_LATIN_WORD.findall(sample)) else "en"


def sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if sentence := text[start : end.end()].strip():
            yield sentence
        start = end.end()
    if rest := text[start:].strip():
        yield rest


def passages(text: str, most_bytes: int) -> list[str]:
    """Pieces of like size, cut at the best place there is: a heading, a paragraph, a sentence, a line or a word."""
    pieces, start, left = [], 0, len(text.encode())
    while left > most_bytes:
        share = min(most_bytes, left // math.ceil(left / most_bytes) + most_bytes // 5)
        window = text[start : start + share].encode()[:share].decode(errors="ignore")
        ends = ([end.end() for end in place.finditer(window, len(window) // 2)] for place in _PLACES_TO_CUT)
        pieces.append(window[: next((found[-1] for found in ends if found), len(window))])
        start, left = start + len(pieces[-1]), left - len(pieces[-1].encode())
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def both_ends(message: str, each: int = 500) -> str:
    """Of a long message, the start and the end. What is pasted between them seldom says what is asked."""
    return message if len(message) <= 2 * each else f"{message[:each]}\n{message[-each:]}"


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words where it has words."""
    line = " ".join(text[: limit * 20].split())
    if len(line) <= limit:
        return line
    cut = line.rfind(" ", limit // 2, limit)
    return line[: cut if cut > 0 else limit - 1].rstrip(" ,、") + "…"
