"""What every reader is given, and what it gives."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from collectors.errors import Failure
from registry.model.imports import Item
from registry.model.names import DEFAULT

LINE_LENGTH = 200

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Found(NamedTuple):
    item: Item
    where: str


class Unrecognised(Failure):
    """The file is of no known kind. That is an error only if it was asked for by name."""


@dataclass
class Reading:
    """One import's options, progress, and all that it could not take."""

    namespace: str = DEFAULT
    encoding: str = "utf-8-sig"
    bytes_read: int = 0
    total_bytes: int = 0
    passed_over: int = 0  # files of other kinds
    skipped: list[str] = field(default_factory=list)  # a chat or a note each
    failures: list[str] = field(default_factory=list)
    unknown_types: Counter[str] = field(default_factory=Counter)  # of the messages that were left out


def whole(text: IO[str], most: int) -> str:
    if "\0" in (content := text.read(most + 1)):
        raise UnicodeError  # UTF-16 with no byte order mark, or no text at all
    if len(content) > most:
        raise Failure(f"it is over {most:,} characters. Split it")
    return content


def storable(text: str) -> str:
    """Half an emoji, which exports do hold, is not UTF-8, and PostgreSQL takes no NUL."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _UNSTORABLE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")


def one_line(text: object) -> str:
    return " ".join(re.sub("[\0-\x1f\x7f]", " ", storable(str(text)[:2000])).split())[:LINE_LENGTH]
