"""Reference text, such as a manual or a story's lore, that is recalled a passage at a time."""

from hashlib import sha256
from typing import Annotated

from msgspec import Meta, Struct

from registry.model.names import DEFAULT, Key, Line, LongText, Visibility
from registry.model.time import Timestamp


class NewDocument(Struct, forbid_unknown_fields=True):
    """Text to search. It is stored exactly as sent."""

    title: Annotated[Line, Meta(examples=["Restoring the NAS"])]
    text: Annotated[LongText, Meta(examples=["Boot the rescue stick, then import the pool with zpool import tank."])]
    namespace: Annotated[Key, Meta(examples=[DEFAULT])] = DEFAULT
    visibility: Annotated[
        Visibility | None, Meta(description="`private` for a new document, and kept in an update, unless given.")
    ] = None
    external_id: Annotated[
        Line | None, Meta(description="Your own id, unique in the namespace. Repeating it updates the document.")
    ] = None


class DocumentInfo(Struct):
    """A document, less its text."""

    id: Annotated[str, Meta(examples=["doc_0657a1b2c3d4e5f60718ab"])]
    namespace: Annotated[Key, Meta(examples=[DEFAULT])]
    title: Annotated[str, Meta(examples=["Restoring the NAS"])]
    visibility: Visibility
    is_chat: Annotated[bool, Meta(description="An imported chat. Only the owner and assistants can read it.")]
    is_secret: Annotated[
        bool, Meta(description="It was imported, and seems to hold a secret. Only the owner reads it.")
    ]
    external_id: str | None
    hash: Annotated[str, Meta(description="SHA-256 of the text in UTF-8.")]
    created_at: Timestamp
    updated_at: Annotated[Timestamp, Meta(description="When its title or text last changed, or a chat went on.")]


class Document(DocumentInfo):
    """A document."""

    text: str


def text_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def file_id(path: str) -> str:
    """Not the path itself, which names its owner, and which anyone who may read the document would see."""
    return f"file:{sha256(path.encode(errors='surrogateescape')).hexdigest()[:16]}"
