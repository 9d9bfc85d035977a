"""Files to the items of an import. Nothing here talks to a registry."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path

from collectors.errors import Failure
from registry.importers.fact_files import facts_in_csv, facts_in_yaml
from registry.importers.json_files import items_in_json
from registry.importers.notes import note_in
from registry.importers.reading import Found, Reading, Unrecognised
from registry.importers.sources import DAMAGE, Source, sources_in

__all__ = ["Found", "Reading", "read_all"]

_READERS = {"json": items_in_json, "note": note_in, "csv": facts_in_csv, "yaml": facts_in_yaml}


def read_all(paths: Sequence[Path], reading: Reading) -> Iterator[Found]:
    """A file that cannot be read to its end is noted in `reading`, and the others are still read."""
    with ExitStack() as archives:
        sources = [source for path in paths for source in sources_in(path, archives, reading)]
        reading.total_bytes = sum(source.size for source in sources)
        for source in sources:
            start = reading.bytes_read
            try:
                yield from _read(source, reading, start)
            except Unrecognised as error:
                if source.is_named:
                    reading.failures.append(f"{source.name}: {error}.")
                else:
                    reading.passed_over += 1
            except Failure as error:
                (reading.skipped if source.kind == "note" else reading.failures).append(f"{source.name}: {error}.")
            reading.bytes_read = start + source.size


def _read(source: Source, reading: Reading, start: int) -> Iterator[Found]:
    try:
        with source.open() as stream, TextIOWrapper(stream, reading.encoding) as text:
            for found in _READERS[source.kind](text, source, reading):
                reading.bytes_read = start + stream.tell()
                yield found
    except UnicodeError:
        saved_as = "UTF-8" if reading.encoding == "utf-8-sig" else reading.encoding
        advice = "Save it as UTF-8, or import that file alone with --encoding cp932, utf-16 or whichever it is"
        raise Failure(f"it is not {saved_as} text. {advice}") from None
    except DAMAGE:
        raise Failure("the archive is damaged. Download it again") from None
    except OSError as error:
        raise Failure(str(error.strerror).lower()) from None
