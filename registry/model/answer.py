"""A question, and what the facts say to it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from registry.model.names import MAX_TEXT_CHARACTERS, Language, Reference
from registry.model.time import Timestamp


class Question(Struct, forbid_unknown_fields=True):
    """Any chat message. What is not a question about stored facts is declined."""

    question: Annotated[str, Meta(min_length=1, max_length=MAX_TEXT_CHARACTERS, examples=["What CPU do I have?"])]
    language: Annotated[Language | None, Meta(description="Of the answer. The question's, unless given.")] = None


class CitedFact(Struct):
    """A fact that an answer was built from."""

    entity: Annotated[Reference, Meta(examples=["machines/atelier"])]
    key: Annotated[str, Meta(examples=["cpu.model"])]
    value: Annotated[Any, Meta(examples=["AMD Ryzen 7 8845HS"])]
    confirmed_at: Timestamp


class Answer(Struct):
    """An answer in Markdown, or a refusal to guess."""

    answered: bool
    text: Annotated[
        str, Meta(description="Empty when declined.", examples=["The CPU of atelier is AMD Ryzen 7 8845HS."])
    ]
    facts: list[CitedFact]
