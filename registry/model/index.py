"""What the search index is made of. All of it is derived, and can be rebuilt."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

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


def headed(heading: str, text: str) -> str:
    return f"{heading}: {text}" if heading else text
