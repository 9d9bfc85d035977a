"""The values of a JSON array, or of JSON Lines, one at a time. A bad one is passed over, and the next is read.

The standard decoder does the parsing. A streaming parser would stop for good at the first bad value.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from collectors.errors import Failure
from registry.importers.reading import Unrecognised

CHUNK = 2**20
LONGEST_VALUE = 32 * 2**20  # characters
CUT_OFF = "it ends too early, so it was cut off or is damaged"

_DECODE = json.JSONDecoder(strict=False).raw_decode
_ARRAY = re.compile(r'\s*(\{\s*"conversations"\s*:\s*)?\[')
_BETWEEN = re.compile(r"[\s,]*")
_STRUCTURE = re.compile(r'\\.?|["{}\[\]\n]', re.DOTALL)


@dataclass(frozen=True)
class Bad:
    reason: str


class JsonStream:
    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._buffer = text.read(CHUNK)
        self._place = 0
        self._in_array = False

    def __iter__(self) -> Iterator[Any]:
        if "\0" in self._buffer[:4]:
            raise UnicodeError  # UTF-16 with no byte order mark
        if not self._buffer.lstrip().startswith(("[", "{")):
            raise Unrecognised("it is not JSON" if self._buffer.strip() else "it is empty")
        if opening := _ARRAY.match(self._buffer):
            self._place, self._in_array = opening.end(), True
        while self._has_more():
            if self._in_array and self._buffer[self._place] == "]":
                self._place += 1
                if opening and not opening[1] and self._has_more():
                    raise Failure("more follows the end of its JSON array, so it is damaged")
                return
            yield self._value()
        if self._in_array:
            raise Failure(CUT_OFF)

    def _read(self, count: int) -> bool:
        rest, self._buffer = self._buffer[self._place :], ""
        self._buffer, self._place = rest + self._text.read(count), 0
        return len(self._buffer) > len(rest)

    def _has_more(self) -> bool:
        while (between := _BETWEEN.match(self._buffer, self._place)) and between.end() == len(self._buffer):
            self._place = between.end()
            if not self._read(CHUNK):
                return False
        self._place = between.end() if between else self._place
        return True

    def _value(self) -> Any:
        while True:
            held = len(self._buffer) - self._place
            try:
                value, self._place = _DECODE(self._buffer, self._place)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                reason = "it is not valid JSON"
                if may_go_on and held >= LONGEST_VALUE:
                    reason = f"it is over {LONGEST_VALUE // 2**20} million characters of JSON"
                elif may_go_on and self._read(min(max(held, CHUNK), LONGEST_VALUE - held)):
                    continue
            except (RecursionError, ValueError):
                reason = "it is nested too deeply, or holds a number too long to read"
            else:
                return value
            self._pass_over()
            return Bad(reason)

    def _pass_over(self) -> None:
        """To where the brackets balance. In JSON Lines, also to a line that begins a value."""
        depth, in_string = 0, False
        while True:
            end = len(self._buffer)
            for mark in _STRUCTURE.finditer(self._buffer, self._place):
                sign, self._place = mark[0], mark.end()
                if sign == "\\":  # the buffer ends within an escape
                    end = mark.start()
                elif sign == "\n" and not self._in_array and self._buffer.startswith("{", self._place):
                    return
                elif sign == '"':
                    in_string = not in_string
                elif sign in "{}[]" and not in_string and (depth := depth + (1 if sign in "{[" else -1)) <= 0:
                    return
            self._place = end
            if not self._read(CHUNK):
                raise Failure(CUT_OFF)
