"""The shapes of names, shared by snapshots and the registry's own records."""

from typing import Annotated

from msgspec import Meta

# Python's `$` also matches before a final newline. The lookahead closes that gap and is valid JSON Schema too.
END = r"$(?!\n)"
KEY = r"[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*"
KEY_PATTERN = f"^{KEY}{END}"
LINE_PATTERN = rf"^[^\x00-\x1f\x7f]*{END}"

Key = Annotated[str, Meta(pattern=KEY_PATTERN, max_length=200, examples=["kaiten"])]
# A component's entity key is two of these with a dot between them.
ShortKey = Annotated[str, Meta(pattern=KEY_PATTERN, max_length=99, examples=["atelier"])]
Line = Annotated[str, Meta(pattern=LINE_PATTERN, min_length=1, max_length=200)]
