"""An imported chat: its turns, and the document that keeps them whole."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated

from msgspec import Meta, Struct, convert

from registry.model.memory import Category, Sensitivity
from registry.model.names import DEFAULT, Key, Line, LongText
from registry.model.time import Timestamp, utc

OWNER_HEADING = "Owner"
PART_MARK = " part "  # in the external_id of each later document of a very long chat
_UUID = re.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
ModelName = Annotated[Line | None, Meta(description="The AI that wrote it, or null for the owner.")]


class Turn(Struct, forbid_unknown_fields=True, gc=False):
    """One message of a chat."""

    id: Annotated[Line, Meta(description="The same in every export.")]
    model: ModelName
    at: Timestamp
    text: LongText


Turns = Annotated[list[Turn], Meta(min_length=1)]


class NewChat(Struct, forbid_unknown_fields=True, tag_field="type", tag="chat"):
    """The visible branch of a chat. It becomes a document, and the owner's lasting turns become memories."""

    external_id: Annotated[Line, Meta(description="The same in every export, such as `chatgpt:` and its id there.")]
    title: Line
    created_at: Timestamp
    updated_at: Timestamp
    turns: Turns
    namespace: Key = DEFAULT


class TurnPlace(Struct, gc=False):
    """Where a turn's text is in its chat's document."""

    id: str
    model: str | None
    at: Timestamp
    start: int
    end: int


class Kept(Struct, gc=False):
    """A turn that is worth a memory."""

    turn: str
    category: Category
    sensitivity: Sensitivity


class Sorting(Struct):
    kept: list[Kept]
    holds_secret: bool


def transcript(turns: Iterable[Turn]) -> tuple[str, list[TurnPlace]]:
    pieces, places, end = [], [], 0
    for turn in turns:
        at = utc(turn.at)
        heading = f"## {turn.model or OWNER_HEADING}, {at.isoformat(' ', 'minutes')[:16]} UTC\n\n"
        start = end + len(heading)
        pieces += [heading, turn.text, "\n\n"]
        places.append(TurnPlace(turn.id, turn.model, at, start, start + len(turn.text)))
        end = start + len(turn.text) + 2
    return "".join(pieces)[:-1], places


def turns_in(text: str, stored: object) -> list[Turn]:
    places = convert(stored, list[TurnPlace])
    return [Turn(place.id, place.model, place.at, text[place.start : place.end]) for place in places]


def is_shared_id(turn: str) -> bool:
    """A UUID names one message everywhere, and a chat that is branched or cloned keeps those of the original."""
    return bool(_UUID.fullmatch(turn))


def turn_key(chat: str, turn: str) -> str:
    """The external_id of the memory that a turn becomes."""
    name = turn if is_shared_id(turn) else f"{chat} {turn}"
    return f"turn:{sha256(name.encode()).hexdigest()[:32]}"
