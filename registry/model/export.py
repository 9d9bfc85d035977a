"""The lines of an export. Every later release reads these, so a field is only ever added, and with a default."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from collectors.names import END
from collectors.snapshot import Snapshot
from registry.model.chat import Turns
from registry.model.machine import Receipt
from registry.model.memory import Analysis, Category, Correction, MemoryStatus, Sensitivity
from registry.model.names import Key, Line, LongText, Reference, Text, Visibility, Words
from registry.model.proposal import ProposalStatus
from registry.model.readings import MOST_POINTS_A_DAY
from registry.model.time import Timestamp

FORMAT, FORMAT_VERSION = "lkr-export", 1

MemoryId = Annotated[str, Meta(pattern=f"^mem_[0-9a-f]{{22}}{END}")]
DocumentId = Annotated[str, Meta(pattern=f"^doc_[0-9a-f]{{22}}{END}")]
Figure = Annotated[int, Meta(ge=-(10**18), le=10**18)] | Annotated[float, Meta(ge=-1e18, le=1e18)]


class _Line(Struct, forbid_unknown_fields=True, tag_field="type", gc=False):
    pass


class Header(_Line, tag=FORMAT):
    version: int
    release: str
    exported_at: Timestamp


class End(_Line, tag="end"):
    """Without it, the file was cut off."""

    records: int


class StoredNamespace(_Line, tag="namespace"):
    """A namespace, as exported."""

    name: Key


class StoredEntity(_Line, tag="entity"):
    """An entity, as exported. `machine` is the one that a component belongs to."""

    namespace: Key
    key: Key
    entity_type: Key
    name: Line
    aliases: Words
    visibility: Visibility
    written_at: Timestamp
    found_by: Key | None
    retired_at: Timestamp | None
    machine: Key | None


class StoredSpan(_Line):
    labels: Words
    source: Line
    recorded_at: Timestamp
    valid_to: Timestamp | None
    asserted: Annotated[list[Timestamp], Meta(min_length=1, max_length=100, description="The first is `valid_from`.")]


class StoredFact(StoredSpan, tag="fact"):
    """One value in a fact's history, as exported."""

    entity: Reference
    key: Key
    value: Any
    unit: Line | None
    visibility: Visibility


class StoredRelation(StoredSpan, tag="relation"):
    """One span of a relation's history, as exported."""

    subject: Reference
    predicate: Key
    object: Reference


class StoredMachine(_Line, tag="machine"):
    """A machine's newest snapshot, as exported."""

    entity: Reference
    first_collected_at: Timestamp
    collected_at: Timestamp
    snapshot: Snapshot
    receipt: Receipt


class StoredReadings(_Line, tag="readings"):
    """One day (UTC) of one time series, as exported."""

    entity: Reference
    key: Key
    is_summary: bool
    extremes: tuple[Figure, Figure]
    points: Annotated[list[tuple[Timestamp, Figure]], Meta(min_length=1, max_length=MOST_POINTS_A_DAY)]


class StoredDocument(_Line, tag="document"):
    """A document, as exported."""

    id: DocumentId
    namespace: Key
    title: Line
    visibility: Visibility
    is_secret: bool
    external_id: Line | None
    created_at: Timestamp
    updated_at: Timestamp
    awaits_llm: Annotated[bool, Meta(description="Whether an LLM has yet to sort a chat's turns.")]
    content: Annotated[LongText | Turns, Meta(description="Its text, or a chat's turns.")]


class StoredMemory(_Line, tag="memory"):
    """A memory, as exported."""

    id: MemoryId
    namespace: Key
    status: MemoryStatus
    sensitivity: Sensitivity
    created_at: Timestamp
    occurred_at: Timestamp | None
    thread_id: Line | None
    conversation_id: Line | None
    speaker: Line | None
    external_id: Line | None
    category: Category | None
    chat_id: DocumentId | None
    analysis: Analysis
    corrections: Correction
    text: Text


class StoredProposal(_Line, tag="proposal"):
    """A proposal, as exported."""

    id: Key
    memory_id: MemoryId
    entity: Reference
    fact: Key
    value: Any
    valid_from: Timestamp
    status: ProposalStatus


class Forgotten(_Line, tag="forgotten"):
    """A hash of the id of something that was deleted, which no import brings back."""

    mark: Key


Stored = (
    StoredNamespace
    | StoredEntity
    | StoredFact
    | StoredRelation
    | StoredMachine
    | StoredReadings
    | StoredDocument
    | StoredMemory
    | StoredProposal
    | Forgotten
)
