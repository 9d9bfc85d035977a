"""What the services' chats have in common: a tree of messages, of which one branch is visible."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from registry.importers.reading import LINE_LENGTH, one_line, storable
from registry.model.chat import PART_MARK, NewChat, Turn
from registry.model.time import now, utc

PART_CHARACTERS = 1_500_000  # a longer chat is stored as several documents
TURN_OVERHEAD = 250  # at most, for its heading
MILLISECONDS_FROM = 10**11


class Unreadable(Exception):
    """This chat is skipped."""


@dataclass
class Message:
    id: str
    model: str | None
    at: datetime | None
    text: str


@dataclass
class Chat:
    service: str
    id: object
    title: object
    created_at: datetime | None
    updated_at: datetime | None
    messages: list[Message]


def moment_of(value: Any) -> datetime | None:
    """From seconds or milliseconds since 1970, or from ISO 8601. A time that cannot be read is a missing one."""
    try:
        if isinstance(value, str) and not value.replace(".", "").isdigit():
            moment = datetime.fromisoformat(value)
            return utc(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
        count = float(value or 0)
        return utc(datetime.fromtimestamp(count / 1000 if count > MILLISECONDS_FROM else count, UTC)) if count else None
    except (ValueError, TypeError, OverflowError, OSError):
        return None


def visible_branch(parents: Mapping[str, Any], times: Mapping[str, datetime | None], leaf: Any) -> list[str]:
    """The ids from the root to the leaf. If that is not known, it is the newest one, and of equals the last."""
    if leaf not in parents:
        leaves = parents.keys() - set(parents.values())
        dated = (((times[name] or datetime.min.replace(tzinfo=UTC), place), name) for place, name in enumerate(parents))
        leaf = max((pair for pair in dated if pair[1] in leaves), default=(None, None))[1]
    branch: dict[str, None] = {}
    while leaf in parents and leaf not in branch:
        branch[leaf], leaf = None, parents[leaf]
    return list(branch)[::-1]


def _short(name: str) -> str:
    is_usable = name and len(name) <= LINE_LENGTH // 2 and one_line(name) == name
    return name if is_usable else sha256(name.encode(errors="replace")).hexdigest()[:32]


def _turns(messages: list[Message], at: datetime) -> Iterator[Turn]:
    """One with no time has that of the one before."""
    for message in messages:
        at, text = message.at or at, storable(message.text)
        for start in range(0, len(text), PART_CHARACTERS):
            name = _short(message.id) + (f":{start}" if start else "")
            yield Turn(
                name, message.model and (one_line(message.model) or "AI"), at, text[start : start + PART_CHARACTERS]
            )


def in_parts(chat: Chat, namespace: str) -> list[NewChat]:
    messages = [message for message in chat.messages if message.text.strip()]
    if not messages:
        raise Unreadable("it holds no visible text")
    times = [message.at for message in messages if message.at]
    created = chat.created_at or min(times, default=chat.updated_at)
    # A title is never made from a turn, which it would keep after that was forgotten.
    title = one_line(chat.title or "") or f"{chat.service} chat" + (f", {created.date()}" if created else "")
    known_by = chat.id or (messages[0].id, created, messages[0].text)
    name = f"{chat.service.lower().replace(' ', '-')}:{_short(str(known_by))}"
    created = created or now().replace(hour=0, minute=0, second=0, microsecond=0)
    parts: list[NewChat] = []
    room = 0
    for turn in _turns(messages, created):
        if len(turn.text) > room:
            suffix = f" ({len(parts) + 1})" if parts else ""
            updated = max(chat.updated_at or created, *times, created)
            parts.append(
                NewChat(
                    name + (f"{PART_MARK}{len(parts) + 1}" if parts else ""),
                    title[: LINE_LENGTH - len(suffix)] + suffix,
                    created,
                    updated,
                    [],
                    namespace,
                )
            )
            room = PART_CHARACTERS
        parts[-1].turns.append(turn)
        room -= len(turn.text) + TURN_OVERHEAD
    return parts
