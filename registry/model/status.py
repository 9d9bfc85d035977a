"""How the service is doing."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from registry.model.machine import MachineStatus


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


class Status(Struct):
    """The state of the service and of its background work."""

    version: Annotated[str, Meta(examples=["0.1.0"])]
    pending: Annotated[int, Meta(description="Jobs that are due or running.")]
    embedder: Literal["ready", "loading", "off", "failed"]
    counts: Counts
    machines: list[MachineStatus]
