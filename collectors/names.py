"""The shapes of names, shared by snapshots and the registry's own records."""

import re
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

# Python's `$` also matches before a final newline. The lookahead closes that gap and is valid JSON Schema too.
END = r"$(?!\n)"
KEY = r"[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*"
KEY_PATTERN = f"^{KEY}{END}"
LINE_PATTERN = rf"^[^\x00-\x1f\x7f]*{END}"
URL_PATTERN = r"^https?://([^\s/@]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[^\s?#]*)?$"
TOKEN_PATTERN = "^[!-~]+$"
PATTERNS_IN_WORDS = {
    KEY_PATTERN: "a key: no space, slash or control character, and no dot in front",
    LINE_PATTERN: "one line with no control character",
    URL_PATTERN: "an address such as http://127.0.0.1:11434",
    TOKEN_PATTERN: "a key in ASCII, with no space",
}

Key = Annotated[str, Meta(pattern=KEY_PATTERN, max_length=200, examples=["kaiten"])]
# A component's entity key is two of these with a dot between them.
ShortKey = Annotated[str, Meta(pattern=KEY_PATTERN, max_length=99, examples=["atelier"])]
Line = Annotated[str, Meta(pattern=LINE_PATTERN, min_length=1, max_length=200)]


def with_patterns_in_words(message: str, patterns: Mapping[str, str] = PATTERNS_IN_WORDS) -> str:
    """A validation error, without its regular expressions."""
    for pattern, words in patterns.items():
        message = message.replace(f"`str` matching regex {pattern!r}", words)
    return re.sub(r"(?s)(.{400}).+", r"\1…", message)
