"""A claim that a model read in a memory. It is no fact until the owner accepts it."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct

from registry.model.names import Key, Reference, check_value
from registry.model.time import Timestamp

ProposalStatus = Literal["pending", "accepted", "rejected"]


class Proposal(Struct):
    """A fact that a memory suggests."""

    id: Annotated[str, Meta(examples=["prop_0657a1b2c3d4e5f60718ab"])]
    memory_id: Annotated[str, Meta(description="The memory that it cites.", examples=["mem_0657a1b2c3d4e5f60718ab"])]
    entity: Annotated[Reference, Meta(examples=["profile/me"])]
    fact: Annotated[str, Meta(examples=["lives_in"])]
    value: Annotated[Any, Meta(examples=["Osaka"])]
    valid_from: Annotated[Timestamp, Meta(description="When the memory occurred, or else was saved.")]
    status: ProposalStatus


class Acceptance(Struct, forbid_unknown_fields=True):
    """What to store in place of what was proposed. An entity that does not exist is made."""

    entity: Reference | None = None
    fact: Key | None = None
    value: Any = UNSET

    def __post_init__(self) -> None:
        if self.value is not UNSET:
            check_value(self.value)
