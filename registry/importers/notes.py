"""A Markdown or text file."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO
from unicodedata import normalize

from collectors.errors import Failure
from registry.importers.reading import Found, Reading, one_line, whole
from registry.importers.sources import Source
from registry.model.document import file_id
from registry.model.imports import NewNote
from registry.model.names import MAX_DOCUMENT_CHARACTERS


def note_in(text: IO[str], source: Source, reading: Reading) -> Iterator[Found]:
    if not (content := whole(text, MAX_DOCUMENT_CHARACTERS)).strip():
        raise Failure("it is empty")
    title = one_line(normalize("NFC", PurePosixPath(source.name).stem)) or "Untitled"  # macOS parts が into two
    yield Found(NewNote(file_id(source.identity), title, content, reading.namespace), source.name)
