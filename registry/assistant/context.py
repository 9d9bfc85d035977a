"""The block of reference text that goes into a model's prompt, and how to know one when it comes back."""

import hmac
import re
from collections.abc import Sequence

from registry.language.text import fold, language_of, sentences, shorten, word_files
from registry.model.recall import Hit, Source
from registry.recall.terms import terms_of

TAG, WEB_TAG = "registry-context", "web-reference"
SIGNATURE_LENGTH = 10
FEWEST_BYTES_WORTH_CUTTING_TO = 90
ORIGIN_LENGTH = 30

_WORDS = word_files(__package__)
_OPEN = f"<{TAG}>"
_CLOSE = re.compile(rf"</{TAG} ([0-9a-f]{{{SIGNATURE_LENGTH}}})>(?:\r?\n)*")
# Stored text must not be able to end the block, or to pass for the marks with which a chat template starts a turn.
_MARKUP = re.compile(
    rf"<(?=/?\s*(?:{TAG}|{WEB_TAG})|[|｜]|/?(?:s|start_of_turn|end_of_turn|think)>)|\[(?=/?INST\])", re.IGNORECASE
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _size(text: str) -> int:
    return len(text.encode())


def inert(text: str) -> str:
    """Later lines are indented, so that none can pass for an item of its own."""
    lines = _MARKUP.sub(lambda mark: {"<": "‹", "[": "［"}[mark[0]], _UNPRINTABLE.sub("", text)).splitlines()
    return "\n  ".join(line.rstrip() for line in lines if line.strip())


def _item(hit: Hit, kind: str, text: str, *, is_whole: bool) -> str:
    """An id takes a model many tokens to read, so it is there only when there is more to read by it."""
    origin = inert(shorten(hit.origin or "", ORIGIN_LENGTH))
    label = (hit.at.astimezone().date().isoformat(), kind, origin, "" if is_whole else hit.id)
    return f"- [{' '.join(filter(None, label))}] {text}\n"


def _excerpt(text: str, query: str, most_bytes: int) -> str:
    """From the sentence that has the most of the query's terms."""
    asked = set(terms_of(fold(query[:2000])))
    start = text.find(max(sentences(text), key=lambda sentence: len(asked.intersection(terms_of(fold(sentence))))))
    rest = ("…" if start else "") + inert(text[start:])
    return rest if _size(rest) <= most_bytes else rest.encode()[: most_bytes - 3].decode(errors="ignore").rstrip() + "…"


class Blocks:
    def __init__(self, key: bytes) -> None:
        self._key = key

    def _signature(self, content: str) -> str:
        """Of the letters and digits alone, so that it outlasts other line ends, indenting and quoting."""
        return hmac.digest(self._key, re.sub(r"\W+", "", content).encode(), "sha256").hex()[:SIGNATURE_LENGTH]

    def issue(self, query: str, hits: Sequence[Hit], max_bytes: int) -> tuple[str, list[Source]]:
        words = _WORDS[language_of(query)]
        content, seen = f"\n{words['preface']}\n", set()
        sources: list[Source] = []
        room = max_bytes - _size(f"{_OPEN}{content}</{TAG} >") - SIGNATURE_LENGTH
        for hit in hits:
            model = hit.model and words["by_model"].format(inert(shorten(hit.model, ORIGIN_LENGTH)))
            kind, text = model or words["kinds"][hit.kind], inert(hit.text)
            item = _item(hit, kind, text, is_whole=hit.is_whole)
            if is_cut := _size(item) > room:
                left = room - _size(_item(hit, kind, "", is_whole=False))
                is_worth_it = text and left >= (FEWEST_BYTES_WORTH_CUTTING_TO if sources else 20)
                item = _item(hit, kind, _excerpt(hit.text, query, left), is_whole=False) if is_worth_it else ""
            if item and text and text not in seen:
                seen.add(text)
                content, room = content + item, room - _size(item)
                sources.append(Source(hit.id, hit.kind, hit.score, _size(item), is_cut))
        return f"{_OPEN}{content}</{TAG} {self._signature(content)}>" if sources else "", sources

    def without_issued(self, text: str) -> str:
        """The text, less every block that was signed here."""
        kept, start, searched = [], 0, 0
        for close in _CLOSE.finditer(text):
            opening = text.rfind(_OPEN, searched, close.start())
            searched = close.end()
            if opening >= 0 and close[1] == self._signature(text[opening + len(_OPEN) : close.start()]):
                kept.append(text[start:opening])
                start = close.end()
        return "".join([*kept, text[start:]])
