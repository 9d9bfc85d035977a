"""The shapes and limits of what callers send."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from collectors.names import END, KEY, PATTERNS_IN_WORDS, Key, Line, ShortKey, with_patterns_in_words

MAX_BODY_BYTES = 16 * 2**20
MAX_TEXT_CHARACTERS = 200_000
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_VALUE_BYTES = 64 * 2**10
MAX_VALUE_DEPTH = 32
MAX_FACTS_PER_ENTITY = 5000
MAX_FACTS_PER_SNAPSHOT = 50_000
MAX_BATCH = 1000
MAX_HITS = 100
MAX_PAGE = 1000
DEFAULT_PAGE = 100

DEFAULT, PROFILE, MACHINES = "default", "profile", "machines"
BUILT_IN_NAMESPACES = (DEFAULT, PROFILE, MACHINES)
OWNER_ENTITY = (PROFILE, "me")

_BOUNDED_KEY = KEY.removesuffix("*") + "{0,199}"
REFERENCE_PATTERN = f"^{_BOUNDED_KEY}/{_BOUNDED_KEY}{END}"
DATE_PATTERN = f"^[0-9]{{4}}(-[0-9]{{2}}){{0,2}}(/[0-9]{{4}}(-[0-9]{{2}}){{1,2}})?{END}"
TEXT_PATTERN = r"^[^\x00]*$"  # PostgreSQL cannot store NUL
_IN_WORDS = PATTERNS_IN_WORDS | {
    REFERENCE_PATTERN: "a reference such as profile/me",
    DATE_PATTERN: "a date such as 2026, 2026-06 or 2026-06-10",
    TEXT_PATTERN: "text with no NUL character",
}

Reference = Annotated[str, Meta(pattern=REFERENCE_PATTERN, max_length=401, description="`namespace/key`")]
Text = Annotated[str, Meta(pattern=TEXT_PATTERN, min_length=1, max_length=MAX_TEXT_CHARACTERS)]
LongText = Annotated[str, Meta(pattern=TEXT_PATTERN, min_length=1, max_length=MAX_DOCUMENT_CHARACTERS)]
Words = Annotated[list[Line], Meta(max_length=50)]
Visibility = Literal["private", "public"]
Language = Literal["ja", "en"]

__all__ = ["Key", "Line", "ShortKey"]


def split_reference(reference: str) -> tuple[str, str]:
    namespace, _, key = reference.partition("/")
    return namespace, key


def check_value(value: Any) -> None:
    """Raise ValueError for a fact's value that is too large or too deep."""
    if (size := len(msgspec.json.encode(value))) > MAX_VALUE_BYTES:
        raise ValueError(f"The value is {size:,} bytes as JSON, and the limit is {MAX_VALUE_BYTES:,}")
    level = [value]
    for _ in range(MAX_VALUE_DEPTH + 1):
        containers = [
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        ]
        if not containers:
            return
        level = [child for container in containers for child in container]
    raise ValueError(f"The value is nested more than {MAX_VALUE_DEPTH} levels deep")


def typed_value(text: str) -> Any:
    """JSON if that loses nothing. A version such as 3.10 or a code such as 0120 stays text."""
    try:
        value = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return text
    return text if isinstance(value, int | float) and msgspec.json.encode(value).decode() != text else value


def in_words(message: str) -> str:
    return with_patterns_in_words(message, _IN_WORDS)
