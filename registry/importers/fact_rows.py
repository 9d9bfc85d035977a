"""The cells of one row of facts, as people type them, to a fact."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any
from unicodedata import normalize

import msgspec

from collectors.errors import Failure
from registry.importers.reading import Found, one_line
from registry.language.text import fold, word_files
from registry.model.imports import FactRow
from registry.model.names import OWNER_ENTITY, check_value, in_words, typed_value
from registry.model.time import typed_time

MOST_FAULTS_NAMED = 10
OTHER_DATES = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%Y %m %d %I:%M %p", "%Y %m %d %I:%M:%S %p")

_WORDS = word_files(__package__).values()
_COLUMNS = {name: column for words in _WORDS for column, names in words["columns"].items() for name in names}
_VISIBILITIES = {name: level for words in _WORDS for level, names in words["visibility"].items() for name in names}
_OWNER = {name for words in _WORDS for name in words["owner"]}

Cells = Mapping[str, Any]  # by column. A str is as typed, and a Typed is what the file's own syntax made of it.


class Typed(msgspec.Struct):
    value: Any


def column_of(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\s_-]+", " ", fold(heading)).strip())


def value_of(text: str) -> Any:
    """Spreadsheets write TRUE."""
    return {"true": True, "false": False}.get(text.lower(), typed_value(text))


def checked(rows: Iterable[tuple[int, Cells]], name: str, namespace: str) -> Iterator[Found]:
    """All of a file's facts or none, so that a fault is mended in the file. Each row comes with its line."""
    found: dict[tuple[str, str, datetime | None], tuple[int, FactRow]] = {}
    faults = []
    for line, cells in rows:
        try:
            row = _fact(cells, namespace)
            other, rival = found.setdefault((row.entity, row.key, row.valid_from), (line, row))
            if msgspec.json.encode(rival) != msgspec.json.encode(row):
                raise ValueError(f"line {other} gives {row.key} another value. Give each the date from which it holds")
        except (ValueError, msgspec.ValidationError) as error:
            faults.append(f"line {line}: {in_words(str(error))}")
    if faults:
        more = f"\n  and {len(faults) - MOST_FAULTS_NAMED:,} more" if len(faults) > MOST_FAULTS_NAMED else ""
        raise Failure("none of it was imported.\n  " + ".\n  ".join(faults[:MOST_FAULTS_NAMED]) + more)
    return (Found(row, f"{name}, line {line}") for line, row in found.values())


def _fact(cells: Cells, namespace: str) -> FactRow:
    def text(column: str) -> str:
        cell = cells.get(column, "")
        cell = cell.value if isinstance(cell, Typed) else cell
        return (", ".join(map(str, cell)) if isinstance(cell, list) else "" if cell is None else str(cell)).strip()

    for column in ("entity", "key", "value"):
        if (column in cells or column != "entity") and not text(column) and not isinstance(cells.get(column), Typed):
            raise ValueError(f"the {column} is missing")
    entity = text("entity")
    entity = "/".join(OWNER_ENTITY) if not entity or fold(entity) in _OWNER else "_".join(entity.split())
    value = cells["value"].value if isinstance(cells["value"], Typed) else value_of(text("value"))
    check_value(value)
    if (visibility := fold(text("visibility"))) and visibility not in _VISIBILITIES:
        raise ValueError(f'the visibility is "{one_line(visibility)}", and must be private or public')
    fields = {
        "entity": entity if "/" in entity else f"{text('namespace') or namespace}/{entity}",
        "key": "_".join(text("key").split()),
        "value": value,
        "unit": text("unit") or None,
        "labels": [label.strip() for label in re.split("[,;、|]", text("labels")) if label.strip()] or None,
        "visibility": _VISIBILITIES.get(visibility),
        "valid_from": _time(text("valid_from")) if text("valid_from") else None,
        "entity_type": "_".join(text("entity_type").split()) or "thing",
    }
    return msgspec.convert(fields, FactRow)


def _time(text: str) -> datetime:
    plain = normalize("NFKC", text)
    with suppress(ValueError):
        return typed_time(plain)
    for form in OTHER_DATES:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-,./\s]+", " ", plain), form).astimezone()
    raise ValueError(
        f'"{one_line(text)}" is not a date that can be read only one way. Write the year first: 2026-06-10'
    )
