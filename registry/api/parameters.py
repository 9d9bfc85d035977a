"""The path and query parameters that operations share."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from litestar.params import PathParameter, QueryParameter

from collectors.names import KEY_PATTERN
from registry.model.errors import Invalid
from registry.model.names import MAX_PAGE, REFERENCE_PATTERN
from registry.model.time import Timestamp


def _example(value: str, **schema: object) -> dict[str, Any]:
    return {"examples": [value], **schema}


def key_in_path(description: str, example: str) -> PathParameter:
    return PathParameter(description=description, pattern=KEY_PATTERN, max_length=200, schema_extra=_example(example))


def key_in_query(description: str) -> QueryParameter:
    return QueryParameter(description=description, pattern=KEY_PATTERN, max_length=200)


def reference_in_query(description: str, name: str | None = None) -> QueryParameter:
    return QueryParameter(name=name, description=description, pattern=REFERENCE_PATTERN, max_length=401)


def time_in_query(description: str) -> QueryParameter:
    """Read it with `moment`. Litestar would take a bare number, or a time with no zone, for a datetime."""
    return QueryParameter(description=description, schema_extra={"format": "date-time"})


def moment(name: str, text: str | None) -> datetime | None:
    try:
        # An unescaped + in a query arrives as a space.
        return None if text is None else msgspec.convert(text[:19] + text[19:].replace(" ", "+"), Timestamp)
    except msgspec.ValidationError:
        raise Invalid(f"{name} must be a time with its zone, such as 2026-06-10T09:00:00Z.") from None


CURSOR = "`next` of the page before."

NamespaceName = Annotated[str, key_in_path("The namespace's name.", "profile")]
EntityKey = Annotated[str, key_in_path("The entity's key.", "me")]
Limit = Annotated[int, QueryParameter(description="The most items on the page.", ge=1, le=MAX_PAGE)]
Cursor = Annotated[str | None, key_in_query(CURSOR)]
TimeCursor = Annotated[str | None, time_in_query(CURSOR)]
AsOf = Annotated[str | None, time_in_query("Read what held at this time, not now.")]
Erase = Annotated[bool, QueryParameter(description="Delete the history too.")]
Since = Annotated[str | None, time_in_query("Only from this time on.")]
