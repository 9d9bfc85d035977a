"""What the search index is made of. All of it is derived, and can be rebuilt."""

from datetime import datetime

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from registry.model.chat import Turn
from registry.model.memory import RawMemory

Floats = NDArray[np.float32]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Entry(Struct, gc=False):
    """The unit of search: a short memory, a passage of a long one or of a document, or a fact."""

    heading: str  # searched with the text, and not shown: the speaker, the title, or other words for a fact
    text: str
    is_whole: bool  # whether it is all of its source
    terms: bytes
    details: bytes
    memory_id: str | None = None
    document_id: str | None = None
    entity_id: int | None = None
    fact: str | None = None
    model: str | None = None  # in a chat, the AI whose words they are
    said_at: datetime | None = None


class Text(Struct):
    """A document as it is indexed. Of a chat, `turns` leaves out those that are memories."""

    id: str
    namespace: str
    title: str
    hash: str
    updated_at: datetime
    text: str
    turns: list[Turn] | None


Source = RawMemory | Text


def headed(heading: str, text: str) -> str:
    return f"{heading}: {text}" if heading else text
