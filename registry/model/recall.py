"""A query, and what is recalled for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from registry.model.names import MAX_HITS, Key, Line, Text
from registry.model.time import Timestamp

Kind = Literal["memory", "passage", "fact"]
KINDS: tuple[Kind, ...] = ("memory", "passage", "fact")
RELEVANT = 0.5
Method = Annotated[
    Literal["hybrid", "keywords"],
    Meta(description="`keywords` if the embedder is off, not ready, or did not answer in time."),
]
Notice = Annotated[str | None, Meta(description="Why vectors were not used, if they should have been.")]
# To JSON Schema, 5.0 is an integer too.
Count = Annotated[float, Meta(multiple_of=1, extra_json_schema={"type": "integer"})]
Score = Annotated[float, Meta(ge=0, le=1)]


class Search(Struct, forbid_unknown_fields=True, kw_only=True):
    query: Annotated[Text, Meta(description="Keywords, a question or a chat message.", examples=["When do we deploy?"])]
    namespace: Annotated[Key | None, Meta(description="Only from this namespace.")] = None
    thread_id: Annotated[Line | None, Meta(description="Also the memories of this chat thread.")] = None
    kind: Annotated[Kind | None, Meta(description="Only of this kind.")] = None
    tag: Annotated[Line | None, Meta(description="Only memories with this tag.")] = None
    since: Annotated[Timestamp | None, Meta(description="Only what is dated this time or later.")] = None
    until: Annotated[Timestamp | None, Meta(description="Only what is dated before this time.")] = None
    min_score: Annotated[Score, Meta(description="0 turns the relevance gate off.")] = RELEVANT
    limit: Annotated[Count, Meta(ge=1, le=MAX_HITS, description="The most hits.")] = 10


class RecallQuery(Search, forbid_unknown_fields=True, kw_only=True):
    """What to look for, and where."""


class ContextQuery(Search, forbid_unknown_fields=True, kw_only=True):
    """What to look for, and how much room there is for it."""

    max_bytes: Annotated[Count, Meta(ge=256, le=2**20, description="The most bytes of UTF-8 in the block.")] = 4096


class Hit(Struct):
    """A memory, a passage of a document, or a fact."""

    id: Annotated[
        str, Meta(description="Of the memory or document. For a fact, `namespace/entity/key`.", examples=["mem_0657a1"])
    ]
    kind: Kind
    score: Annotated[Score, Meta(description="How likely it is to be relevant.")]
    text: Annotated[str, Meta(description="Of a long memory, the passage that fits best.")]
    namespace: str
    at: Annotated[Timestamp, Meta(description="When it occurred, or else was saved. For a fact, since when it holds.")]
    origin: Annotated[str | None, Meta(description="A memory's speaker, a document's title or a fact's source.")]
    is_whole: Annotated[bool, Meta(description="If not, there is more to read at its `id`.")]
    model: Annotated[
        str | None, Meta(description="Of an imported chat, the AI that wrote this. Such words may be wrong.")
    ] = None


class Hits(Struct):
    """What is relevant, the best first."""

    hits: list[Hit]
    method: Method
    notice: Notice


class Source(Struct):
    """One item of a context block."""

    id: str
    kind: Kind
    score: Score
    bytes: Annotated[int, Meta(description="What it takes of the block.")]
    is_cut: Annotated[bool, Meta(description="Whether it was shortened to fit.")]


class Context(Struct):
    """A block of reference text for a model's prompt."""

    text: Annotated[str, Meta(description="Empty when nothing is relevant.")]
    sources: list[Source]
    method: Method
    notice: Notice
