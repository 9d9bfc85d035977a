"""Between rows and records."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from sqlalchemy import ColumnElement, FromClause, Select

S = TypeVar("S", bound=Struct)
T = TypeVar("T")
Query = Select[*tuple[Any, ...]]


def columns_of(kind: type[Struct], table: FromClause) -> list[ColumnElement[Any]]:
    """The table's columns in the order of the record's fields, so that `kind(*row)` builds it."""
    return [table.c[name] for name in kind.__struct_fields__]


def record(kind: type[S], row: Mapping[Any, Any]) -> S:
    return kind(*(row[name] for name in kind.__struct_fields__))


def given(**values: Any) -> dict[str, Any]:
    """The values that a caller did not leave out."""
    return {name: value for name, value in values.items() if value is not None}


def in_slices(values: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """A statement takes only so many parameters."""
    listed = list(values)
    return (listed[start : start + size] for start in range(0, len(listed), size))
