"""Facts as CSV or YAML."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import IO, Any

import yaml

from collectors.errors import Failure
from registry.importers.fact_rows import Cells, Typed, checked, column_of, value_of
from registry.importers.reading import Found, Reading, one_line, whole
from registry.importers.sources import Source
from registry.model.names import MAX_VALUE_DEPTH

MOST_CSV_CHARACTERS, MOST_YAML_CHARACTERS = 10_000_000, 2_000_000
MOST_ROWS_ABOVE_HEADER = 20
SEPARATORS = ",;\t|"
COLUMNS = "entity, key, value, unit, valid_from, labels, visibility, entity_type and namespace"

# What a spreadsheet makes of a number. Whether 1,234 is over a thousand or under two depends on its language.
_LOCAL_NUMBER = re.compile(r"-?(?:\d+,\d+|\d{1,3}(?:[,. \xa0\u202f]\d{3})+[.,]\d+)|\d(?:[.,]\d+)?E\+\d\d")
_GROUPED_BY_DOTS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # where semicolons separate, commas are decimal points

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # which leaves "no" and 3.10 as they were typed


def facts_in_csv(text: IO[str], source: Source, reading: Reading) -> Iterator[Found]:
    content = whole(text, MOST_CSV_CHARACTERS)
    top = list(islice(StringIO(content), MOST_ROWS_ABOVE_HEADER + 1))
    for above, separator in ((above, separator) for above in range(len(top)) for separator in SEPARATORS):
        header = next(csv.reader([top[above][:10_000]], delimiter=separator, skipinitialspace=True), [])
        if {"key", "value"} <= set(map(column_of, header)):
            return checked(_csv_rows(content, separator, above, header), source.name, reading.namespace)
    raise Failure(f"no row near its top names the columns key and value. The columns are {COLUMNS}")


def _columns(headings: list[str]) -> list[str | None]:
    """A column that is not known may be a misspelt one that matters, such as the entity."""
    columns = list(map(column_of, headings))
    for heading, column in zip(headings, columns, strict=True):
        if heading.strip() and not column:
            raise Failure(f'"{one_line(heading)}" is not known. The columns are {COLUMNS}')
        if column not in (None, "remarks") and columns.count(column) > 1:
            raise Failure(f"two columns give the {column}")
    return columns


def _csv_rows(content: str, separator: str, above: int, header: list[str]) -> Iterator[tuple[int, Cells]]:
    columns, lines = _columns(header), islice(StringIO(content), above + 1, None)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            line = above + 1 + rows.line_num
            if not any(map(str.strip, row)) or list(map(column_of, row)) == columns:
                continue
            if any(cell.strip() for place, cell in enumerate(row) if place >= len(columns) or not columns[place]):
                raise Failure(
                    f'line {line} has a cell under no heading. Put a value that holds "{separator}" in quotes'
                )
            cells = dict.fromkeys(filter(None, columns), "") | {
                name: cell for name, cell in zip(columns, row, strict=False) if name
            }
            value = cells["value"].strip()
            if _LOCAL_NUMBER.fullmatch(value) or (separator == ";" and _GROUPED_BY_DOTS.fullmatch(value)):
                raise Failure(
                    f"line {line}: {value} can be read in more than one way. Write it as 1234.5, or with its unit"
                )
            yield line, cells
    except csv.Error as error:
        raise Failure(f"line {above + 1 + rows.line_num} is not valid CSV ({error})") from None


def facts_in_yaml(text: IO[str], source: Source, reading: Reading) -> Iterator[Found]:
    content = whole(text, MOST_YAML_CHARACTERS)
    try:
        _check_size(content)
        rows = [row for root in yaml.compose_all(content, _Loader) for row in _yaml_rows(root)]
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "it holds a control character")
        raise Failure(f"{f'line {mark.line + 1}' if mark else 'it'} is not valid YAML ({problem})") from None
    return checked(rows, source.name, reading.namespace)


def _check_size(content: str) -> None:
    depth = 0
    for event in yaml.parse(content, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise Failure(f"it uses the alias *{one_line(event.anchor)}. Write the value out")
        if depth > MAX_VALUE_DEPTH + 3:
            raise Failure(f"it is nested more than {MAX_VALUE_DEPTH} levels deep")


def _yaml_rows(root: yaml.Node) -> Iterator[tuple[int, Cells]]:
    """A list of rows, or entities with their keys and values."""
    if isinstance(root, yaml.SequenceNode):
        for row in root.value:
            pairs = _pairs(row)
            columns = _columns([name for name, _ in pairs])
            yield _line(row), {column: _cell(node) for column, (_, node) in zip(columns, pairs, strict=True) if column}
    elif root.value:
        for entity, facts in _pairs(root):
            if entity.lower() == "facts" and isinstance(facts, yaml.SequenceNode):
                yield from _yaml_rows(facts)
            elif "/" in entity or entity.lower() == "me":
                yield from (
                    (_line(node), {"entity": entity, "key": key, "value": _cell(node)}) for key, node in _pairs(facts)
                )
            else:
                raise Failure(
                    f'line {_line(facts)}: "{one_line(entity)}" should be an entity, such as me or projects/kaiten'
                )


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _pairs(node: yaml.Node) -> list[tuple[str, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode) or not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
        raise Failure(f'line {_line(node)} should hold "name: value" pairs')
    return [(key.value, value) for key, value in node.value]


def _cell(node: yaml.Node) -> str | Typed:
    return str(node.value) if isinstance(node, yaml.ScalarNode) and not node.style else Typed(_value(node))


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.style else value_of(node.value)
    if isinstance(node, yaml.SequenceNode):
        return list(map(_value, node.value))
    return {key: _value(value) for key, value in _pairs(node)}
