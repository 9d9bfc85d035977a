"""Lists come a page at a time."""

from collections.abc import Callable
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T")


class Page(Struct, Generic[T]):
    """One page of a list."""

    items: list[T]
    next: Annotated[str | None, Meta(description="The `cursor` of the next page, or null on the last.")]


def page_of(items: list[T], limit: int, cursor_of: Callable[[T], str]) -> Page[T]:
    """`items` holds one more than the limit if another page follows."""
    return Page(items[:limit], cursor_of(items[limit - 1]) if len(items) > limit else None)
