"""What is certain: namespaces, entities, facts and relations."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from registry.model.names import MAX_VALUE_BYTES, MAX_VALUE_DEPTH, Key, Line, Reference, Visibility, Words, check_value
from registry.model.time import Timestamp

IMPORTED = "import"  # the source of a fact from a table

ValidFrom = Annotated[Timestamp | None, Meta(description="Since when it holds. Now, unless given.")]
ValidTo = Annotated[Timestamp | None, Meta(description="When it stopped holding, or null.")]
ConfirmedAt = Annotated[Timestamp, Meta(description="The latest time for which it was asserted.")]
RecordedAt = Annotated[Timestamp, Meta(description="When the registry first heard it.")]
Origin = Annotated[Line | None, Meta(description="Where it comes from. `owner`, unless given.")]


class NewNamespace(Struct, forbid_unknown_fields=True):
    """A namespace has only its name."""


class Namespace(Struct):
    """A group of entities, memories and documents, and the unit of a scoped token's access."""

    name: Key


class NewEntity(Struct, forbid_unknown_fields=True):
    """On an existing entity, a field that is left out keeps its value."""

    entity_type: Annotated[Key, Meta(examples=["project"])]
    name: Annotated[Line | None, Meta(description="The key, unless given.", examples=["Kaiten"])] = None
    aliases: Annotated[Words | None, Meta(description="Other names for it.", examples=[["回転プロジェクト"]])] = None
    visibility: Annotated[Visibility | None, Meta(description="`private`, unless given.", examples=["private"])] = None


class Entity(Struct):
    """A thing that has facts. It is referred to as `namespace/key`."""

    namespace: Key
    key: Key
    entity_type: Annotated[str, Meta(examples=["project"])]
    name: Annotated[str, Meta(examples=["Kaiten"])]
    aliases: list[str]
    visibility: Visibility
    retired_at: Annotated[Timestamp | None, Meta(description="When a component left its machine.")]

    @property
    def reference(self) -> str:
        return f"{self.namespace}/{self.key}"


class Listing(Struct, gc=False):
    """The names by which an entity can be asked about."""

    namespace: str
    key: str
    entity_type: str
    name: str
    aliases: list[str]
    machine: str | None  # of which it is a component
    model: Any  # a component's


class NewFact(Struct, forbid_unknown_fields=True):
    """A value for a key. A new value closes the old one; an equal value only confirms it."""

    value: Annotated[
        Any,
        Meta(
            description=f"Any JSON, up to {MAX_VALUE_BYTES:,} bytes and {MAX_VALUE_DEPTH} levels deep.",
            examples=["Osaka"],
        ),
    ]
    unit: Line | None = None
    labels: Annotated[
        Words | None, Meta(description="Other words for the key. Kept, unless given.", examples=[["住まい"]])
    ] = None
    visibility: Annotated[
        Visibility | None,
        Meta(description="A new value is `private` unless given. `private` also hides earlier values."),
    ] = None
    valid_from: ValidFrom = None
    source: Origin = None

    def __post_init__(self) -> None:
        check_value(self.value)


class Fact(Struct, gc=False):
    """One value of a key, and the time through which it held."""

    key: Annotated[str, Meta(examples=["city"])]
    value: Annotated[Any, Meta(examples=["Osaka"])]
    unit: str | None
    labels: list[str]
    visibility: Visibility
    source: Annotated[str, Meta(examples=["owner"])]
    valid_from: Timestamp
    valid_to: ValidTo
    confirmed_at: ConfirmedAt
    recorded_at: RecordedAt


class EntityWithFacts(Entity):
    """An entity and its facts at one moment."""

    facts: dict[str, Fact]


class NewRelation(Struct, forbid_unknown_fields=True):
    """A link between two entities. Posting it again confirms it."""

    subject: Annotated[Reference, Meta(examples=["projects/kaiten"])]
    predicate: Annotated[Key, Meta(examples=["runs_on"])]
    object: Annotated[Reference, Meta(examples=["machines/vault"])]
    labels: Annotated[Words | None, Meta(description="Other words for the predicate.", examples=[["稼働先"]])] = None
    valid_from: ValidFrom = None
    source: Origin = None


class Relation(Struct):
    """A link between two entities, and the time through which it held."""

    id: Annotated[str, Meta(description="The same for as long as subject, predicate and object are.")]
    subject: Annotated[Reference, Meta(examples=["projects/kaiten"])]
    predicate: Annotated[Key, Meta(examples=["runs_on"])]
    object: Annotated[Reference, Meta(examples=["machines/vault"])]
    labels: list[str]
    source: Annotated[str, Meta(examples=["owner"])]
    valid_from: Timestamp
    valid_to: ValidTo
    confirmed_at: ConfirmedAt
    recorded_at: RecordedAt
