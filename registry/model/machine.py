"""Machines, as their snapshots describe them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from collectors.names import END
from collectors.snapshot import Outcome
from registry.model.knowledge import EntityWithFacts
from registry.model.names import Reference, ShortKey
from registry.model.time import Timestamp

MACHINE_TYPE = "machine"
HAS_COMPONENT = "has_component"
COLLECTED = "collector"  # the source of all that snapshots assert
CHANGE_CURSOR_PATTERN = rf"^-?[0-9]{{1,16}}(\.([0-9a-f]{{2}})*){{2}}{END}"


class Change(Struct):
    """A fact that changed, or, where `fact` is null, a component that came or went."""

    at: Timestamp
    machine: ShortKey
    entity: Annotated[Reference, Meta(examples=["machines/atelier"])]
    entity_type: Annotated[str, Meta(examples=["machine"])]
    name: Annotated[str, Meta(examples=["atelier"])]
    kind: Literal["added", "changed", "removed"]
    fact: Annotated[str | None, Meta(examples=["kernel.release"])]
    old: Annotated[Any, Meta(examples=["6.8.0-51-generic"])]
    new: Annotated[Any, Meta(examples=["6.8.0-60-generic"])]


class Receipt(Struct):
    """The snapshot that the registry last stored for a machine."""

    machine: ShortKey
    collected_at: Timestamp
    hash: Annotated[str, Meta(description="SHA-256 of the snapshot as it was posted.")]


class StoredSnapshot(Receipt):
    """A stored snapshot and what it changed. A machine's first snapshot changes nothing."""

    changes: list[Change]


class Concern(Struct):
    """Something that the machine's owner should look at."""

    entity: Annotated[Reference, Meta(examples=["machines/vault.disk-c05d31"])]
    kind: Literal["failing", "degraded", "growing", "full", "silent"]
    text: Annotated[str, Meta(examples=["disk sdb is degraded: 184 reallocated sectors"])]


class MachineStatus(Struct):
    """How a machine's latest collection went, and what needs attention, the worst first."""

    machine: ShortKey
    collected_at: Timestamp
    collectors: dict[str, Outcome]
    attention: list[Concern]


class Machine(Struct):
    """All that is known of a machine now."""

    entity: EntityWithFacts
    components: list[EntityWithFacts]
    collectors: dict[str, Outcome]
