"""What a machine says about itself at one moment."""

import hashlib
from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from collectors.names import Key, Line, ShortKey

MAX_TEXT = 1000

ShortText = Annotated[str, Meta(max_length=MAX_TEXT)]
Value = (
    ShortText
    | bool
    | Annotated[int, Meta(ge=-(10**18), le=10**18)]
    | Annotated[float, Meta(ge=-1e18, le=1e18)]
    | Annotated[list[ShortText], Meta(max_length=256)]
)
Facts = Annotated[dict[Key, Value], Meta(max_length=500, description="A value that is not known is absent.")]
Status = Literal["ok", "absent", "denied", "failed"]


class Component(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A part of a machine. It becomes the entity `machines/{machine}.{key}`."""

    entity_type: Key
    key: ShortKey
    name: Line
    facts: Facts
    found_by: Annotated[Key, Meta(description="Only this collector can report the component gone.")] | None = None
    tentative: Annotated[
        list[Key], Meta(max_length=500, description="Facts from a second-best source. They replace no known value.")
    ] = []


class Outcome(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """How one collector fared."""

    status: Status
    covers: Annotated[
        list[Key],
        Meta(
            max_length=100,
            description="What an `ok` collector saw all of, so that anything missing from it is retired: prefixes "
            "of machine facts (`cpu.`), entity types (`gpu`), and prefixes of component facts (`gpu.driver`).",
        ),
    ] = []
    detail: Annotated[ShortText, Meta(description="Why something is missing, and what to do.")] | None = None


class Snapshot(Struct, forbid_unknown_fields=True):
    """A machine's hardware at one moment."""

    schema: Literal[1]
    machine: ShortKey
    collected_at: Annotated[datetime, Meta(tz=True, examples=["2026-06-10T09:00:00Z"])]
    facts: Annotated[Facts, Meta(examples=[{"os.name": "Linux Mint 22.1", "cpu.physical_cores": 8}])] = {}
    components: Annotated[list[Component], Meta(max_length=2000)] = []
    collectors: Annotated[dict[Key, Outcome], Meta(max_length=100)] = {}

    def all_facts(self) -> list[dict[str, Value]]:
        """The machine's, and each component's."""
        return [self.facts, *(component.facts for component in self.components)]

    def digest(self) -> str:
        """The hash that a registry gives back as proof that it stored this snapshot."""
        return hashlib.sha256(msgspec.json.encode(self, order="deterministic")).hexdigest()
