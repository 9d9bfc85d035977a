"""How the service is doing."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from registry.model.machine import MachineStatus
from registry.model.time import Timestamp

ModelState = Literal["ready", "loading", "off", "failed"]


class Condition(Struct):
    """How a model is doing."""

    state: ModelState
    notice: str | None = None


class Health(Struct):
    """The service is up."""

    status: Literal["ok"]


class Counts(Struct):
    """How much the caller can see."""

    namespaces: int
    entities: int
    facts: int
    relations: int
    memories: int
    documents: int
    proposals: Annotated[int, Meta(description="Those that await the owner.")]


class Status(Struct):
    """The state of the service and of its background work."""

    version: Annotated[str, Meta(examples=["0.1.0"])]
    database_id: Annotated[str, Meta(description="The same for a database and its backups.")]
    pending: Annotated[int, Meta(description="Jobs that are due or running, and what awaits indexing or a vector.")]
    unindexed: Annotated[
        int, Meta(description="Imported memories, documents and entities that recall cannot find yet.")
    ]
    embedder: ModelState
    llm: Annotated[ModelState, Meta(description="`failed` while it cannot be reached.")]
    notices: Annotated[list[str], Meta(description="What a model is loading, or why it failed.")]
    counts: Counts
    machines: list[MachineStatus]


class Queue(Struct):
    """The jobs of one kind, whether due or put off."""

    kind: str
    is_bulk: bool
    depth: int
    oldest: Timestamp


class Workload(Struct):
    """What waits for the workers, and for the owner."""

    queues: list[Queue]
    failed_analyses: int
    proposals: int
