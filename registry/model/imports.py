"""What an import sends, and what became of it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from registry.model.chat import NewChat
from registry.model.export import Stored
from registry.model.names import DEFAULT, MAX_BATCH, Key, Line, LongText, Reference, Visibility, Words
from registry.model.time import Timestamp

Outcome = Literal["stored", "updated", "already_there", "forgotten"]


class NewNote(Struct, forbid_unknown_fields=True, tag_field="type", tag="note"):
    """A text file. It becomes a private document."""

    external_id: Line
    title: Line
    text: LongText
    namespace: Key = DEFAULT


class FactRow(Struct, forbid_unknown_fields=True, tag_field="type", tag="fact_row"):
    """A fact from a table. Its entity and namespace are made if they are missing."""

    entity: Reference
    key: Key
    value: Any
    unit: Line | None = None
    labels: Words | None = None
    visibility: Visibility | None = None
    valid_from: Timestamp | None = None
    entity_type: Key = "thing"


Item = NewChat | NewNote | FactRow | Stored

_EXAMPLE = [{"type": "fact_row", "entity": "profile/me", "key": "city", "value": "Osaka"}]


class Batch(Struct, forbid_unknown_fields=True):
    """Part of an import. Sending it again adds nothing."""

    items: Annotated[list[Item], Meta(max_length=MAX_BATCH, examples=[_EXAMPLE])]
    dry_run: Annotated[bool, Meta(description="Count, and store nothing.")] = False
    revive: Annotated[bool, Meta(description="Also store what was deleted here before.")] = False


class Skipped(Struct):
    """An item that could not be stored."""

    index: int
    reason: str


class Tally(Struct):
    """What became of the items."""

    counts: Annotated[
        dict[str, dict[Outcome, int]], Meta(description="By kind.", examples=[{"chats": {"stored": 2}}])
    ] = {}
    secrets: Annotated[int, Meta(description="The stored chats and notes that only the owner can read.")] = 0
    skipped: list[Skipped] = []

    def count(self, kind: str, outcome: Outcome, number: int = 1) -> None:
        if number:
            of_kind = self.counts.setdefault(kind, {})
            of_kind[outcome] = of_kind.get(outcome, 0) + number
