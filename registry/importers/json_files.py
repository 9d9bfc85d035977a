"""Tells from its keys what a JSON file holds: the chats of ChatGPT, Claude or Open WebUI, or a registry's export."""

from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper
from itertools import chain
from typing import IO, Any

import msgspec

from collectors.errors import Failure
from registry.importers import chatgpt, claude, open_webui
from registry.importers.chats import Unreadable, in_parts
from registry.importers.json_stream import CUT_OFF, Bad, JsonStream
from registry.importers.reading import Found, Reading, Unrecognised, one_line
from registry.importers.sources import Source
from registry.model.export import FORMAT, FORMAT_VERSION, End, Stored
from registry.model.names import in_words

MOST_STRANGERS_FIRST = 100  # values of no known kind, before a file is given up
NOT_KNOWN = (
    "it holds no chats of ChatGPT, Claude or Open WebUI, and is no export of a registry. "
    "If it lists zip files to download, import those"
)

_SERVICES = (chatgpt, claude, open_webui)


def items_in_json(text: IO[str], source: Source, reading: Reading) -> Iterator[Found]:
    values = iter(JsonStream(text))
    for first in values:
        if isinstance(first, dict) and first.get("type") == FORMAT:
            yield from _records(first, values, source, reading)
        elif isinstance(first, dict) and isinstance(first.get("conversations"), list):
            yield from _chats(iter(first["conversations"]), source, reading)
        else:
            yield from _chats(chain([first], values), source, reading)
        return


def _records(header: dict[str, Any], values: Iterator[Any], source: Source, reading: Reading) -> Iterator[Found]:
    if header.get("version") not in range(1, FORMAT_VERSION + 1):
        raise Failure(f"it is from a newer release (format {one_line(header.get('version'))}). Upgrade lkr to read it")
    for count, value in enumerate(values):
        where = f"{source.name}, record {count + 1}"
        try:
            line = value if isinstance(value, Bad) else msgspec.convert(value, Stored | End)
            msgspec.json.encode(line)  # half an emoji could not be sent
        except (msgspec.ValidationError, UnicodeError) as error:
            line = Bad(in_words(str(error)))
        if isinstance(line, End):
            if line.records != count or next(values, None) is not None:
                raise Failure(f"it should hold {line.records:,} records and then end, so it was altered")
            return
        if isinstance(line, Bad):
            reading.failures.append(f"{where}: {line.reason}.")
        else:
            yield Found(line, where)
    raise Failure(CUT_OFF)


def _numbered(values: Iterator[Any]) -> Iterator[tuple[int, Any]]:
    number = 0
    try:
        for number, value in enumerate(values, 1):
            yield number, value
    except Failure as error:
        raise Failure(f"{error}. Nothing after chat {number} was read") from None


def _chats(values: Iterator[Any], source: Source, reading: Reading) -> Iterator[Found]:
    skipped: list[str] = []  # they count only once the file is known to hold chats
    checked: set[object] = set()
    why = NOT_KNOWN
    for number, value in _numbered(values):
        fields = value if isinstance(value, dict) else {}
        title = one_line(fields.get("title") or fields.get("name") or "")[:60]
        where = f"{source.name}, chat {number}" + (f' "{title}"' if title else "")
        service = next((service for service in _SERVICES if service.is_chat(fields)), None)
        if service is open_webui and service not in checked:
            _check_one_user(source, reading)
        why = value.reason if isinstance(value, Bad) and number == 1 else NOT_KNOWN
        checked |= {service} - {None}
        try:
            if service is None:
                raise Unreadable(value.reason if isinstance(value, Bad) else "it holds no messages")
            parts = in_parts(service.read_chat(fields, reading.unknown_types), reading.namespace)
        except Unreadable as error:
            skipped.append(f"{where}: {error}.")
        except (TypeError, AttributeError, LookupError, ValueError):
            skipped.append(f"{where}: it is not laid out as its service's chats are.")
        else:
            yield from (Found(part, where) for part in parts)
        if checked:
            reading.skipped += skipped
            skipped.clear()
        elif number >= MOST_STRANGERS_FIRST:
            break
    if not checked and skipped:
        raise Unrecognised(why)


def _check_one_user(source: Source, reading: Reading) -> None:
    """An admin's export holds everyone's chats, and another person's words must not become the owner's memories."""
    users: set[str] = set()
    with source.open() as stream, TextIOWrapper(stream, reading.encoding) as text, suppress(Failure):
        users.update(user for value in JsonStream(text) if (user := open_webui.user_of(value)))
    if len(users) > 1:
        raise Failure(f"it holds the chats of {len(users)} users. Export your own, from the settings of Open WebUI")
