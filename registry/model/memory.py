"""What was lived: raw text, and the metadata that is derived from it."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from registry.model.names import DATE_PATTERN, DEFAULT, MAX_BATCH, Key, Line, Text, Words
from registry.model.time import Timestamp

MemoryStatus = Literal["raw_only", "analyzed", "analysis_failed"]
Sensitivity = Literal["normal", "sensitive", "secret"]
SENSITIVITIES: tuple[Sensitivity, ...] = ("normal", "sensitive", "secret")
Category = Literal["profile", "decision", "work_history", "project", "life_experience"]
BUILTIN = "builtin"  # the analyser that needs no model
OWNER_SUBJECT = "me"  # the subject of a claim about the owner


class NewMemory(Struct, forbid_unknown_fields=True):
    """Text to remember. It is stored as sent, less any context block that the registry issued."""

    text: Annotated[Text, Meta(examples=["We deploy only on Tuesdays."])]
    namespace: Annotated[Key, Meta(examples=[DEFAULT])] = DEFAULT
    occurred_at: Annotated[Timestamp | None, Meta(description="When it happened or was said.")] = None
    thread_id: Annotated[Line | None, Meta(description="Limits the memory to one chat thread.")] = None
    conversation_id: Annotated[Line | None, Meta(description="Memories that share it are consecutive turns.")] = None
    speaker: Line | None = None
    external_id: Annotated[
        Line | None,
        Meta(description="Your own id, unique in the namespace. Repeating it with the same text saves nothing new."),
    ] = None


class NewMemories(Struct, forbid_unknown_fields=True):
    """Memories that are saved together or not at all."""

    items: Annotated[list[NewMemory], Meta(max_length=MAX_BATCH, examples=[[{"text": "猫が好き。"}]])]


class Event(Struct):
    """A date that the text mentions."""

    date: Annotated[
        str,
        Meta(pattern=DATE_PATTERN, description="A year, month or day, as precise as the text.", examples=["2026-06"]),
    ]
    text: Annotated[str, Meta(description="The sentence that mentions it.")]


class Statement(Struct):
    """Something that the text asserts."""

    subject: str
    predicate: str
    object: str


class Analysis(Struct, kw_only=True):
    """The metadata that an analyser made."""

    title: str | None = None
    summary: str | None = None
    tags: list[str] = []
    language: Annotated[str | None, Meta(examples=["ja"])] = None
    timeline: list[Event] = []
    people: list[str] = []
    places: list[str] = []
    claims: list[Statement] = []
    relations: list[Statement] = []
    analyzer: Annotated[str | None, Meta(description="What made the metadata.", examples=["builtin"])] = None
    failure: Annotated[str | None, Meta(description="Why the analysis failed.")] = None


class Memory(Analysis, kw_only=True):
    """Raw text, and the metadata that a worker adds to it."""

    id: Annotated[str, Meta(examples=["mem_0657a1b2c3d4e5f60718ab"])]
    namespace: Annotated[Key, Meta(examples=[DEFAULT])]
    text: Annotated[str, Meta(examples=["We deploy only on Tuesdays."])]
    status: MemoryStatus
    sensitivity: Annotated[Sensitivity, Meta(description="Only the owner can read a `secret` memory.")]
    created_at: Timestamp
    occurred_at: Timestamp | None
    thread_id: str | None
    conversation_id: str | None
    speaker: str | None
    external_id: str | None
    category: Annotated[Category | None, Meta(description="What an imported turn was sorted as.")]
    chat_id: Annotated[str | None, Meta(description="The document of the chat that it was imported from.")]
    corrected: Annotated[list[str], Meta(description="The fields that the owner set, which no analysis changes.")]


class SavedMemory(Memory, kw_only=True):
    """A memory that is on disk."""

    notice: Annotated[str | None, Meta(description="Says so if a context block was dropped from the text.")] = None


class RawMemory(Struct, gc=False):
    """What of a memory never changes."""

    id: str
    namespace: str
    text: str
    created_at: Timestamp
    occurred_at: Timestamp | None
    thread_id: str | None
    conversation_id: str | None
    speaker: str | None


class Correction(Struct, forbid_unknown_fields=True):
    """Metadata that lasts through every later analysis. Null hands a field back to the analyser."""

    title: Annotated[Line | UnsetType | None, Meta(examples=["Deploy days"])] = UNSET
    summary: Text | UnsetType | None = UNSET
    tags: Words | UnsetType | None = UNSET
    people: Words | UnsetType | None = UNSET
    places: Words | UnsetType | None = UNSET
    timeline: Annotated[list[Event], Meta(max_length=50)] | UnsetType | None = UNSET
    sensitivity: Annotated[Sensitivity | UnsetType | None, Meta(description="Only the owner can lower it.")] = UNSET


class Memories(Struct):
    """The saved memories, in the order they were sent."""

    items: list[SavedMemory]
