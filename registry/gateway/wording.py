"""What the gateway itself says, and the footer in which it says it under a model's reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from registry.answer.writing.values import plain
from registry.language.text import word_files

WORDS = word_files(__package__)

_RULE = "\n\n---\n\n"
_SOURCES, _NOTE = ("|".join(re.escape(words[name]) for words in WORDS.values()) for name in ("sources", "note"))
_NOTES = rf"(?:{_NOTE}) [^\n]*(?:\n\n(?:{_NOTE}) [^\n]*)*"
_FOOTER = re.compile(rf"(?:{_SOURCES})\n(?:\n\d\. \[[^\n]*\))+(?:\n\n{_NOTES})?|{_NOTES}")


@dataclass
class Footer:
    words: dict[str, Any]
    sources: list[tuple[str, str]] = field(default_factory=list)  # title and address
    in_part: list[str] = field(default_factory=list)  # the addresses of pages that were cut
    notices: list[str] = field(default_factory=list)

    def notice(self, name: str, **values: object) -> None:
        self.notices.append(self.words["notices"][name].format(**values))

    def text(self) -> str:
        parts = [f"{self.words['sources']}\n\n{_links(self.sources)}"] if self.sources else []
        cuts = [self.words["notices"]["in_part"].format(url=safe_url(url)) for url in self.in_part]
        parts += [f"{self.words['note']} {notice}" for notice in (*cuts, *self.notices)]
        return _RULE + "\n\n".join(parts) if parts else ""


def safe_url(url: str) -> str:
    return quote(url, safe="%/:?#@!$&+,;=~", errors="replace")


def _links(sources: Sequence[tuple[str, str]]) -> str:
    return "\n".join(f"{n}. [{plain(title or url)}]({safe_url(url)})" for n, (title, url) in enumerate(sources, 1))


def without_footer(reply: str) -> str:
    """A small model that saw its own replies end with sources would go on to invent some."""
    said, rule, footer = reply.rpartition(_RULE)
    return said if rule and _FOOTER.fullmatch(footer.rstrip()) else reply
