"""What a check found."""

from typing import Literal

from msgspec import Struct

# A fault stops something that is set up, or risks data. A warning wants action. A note needs none.
Level = Literal["ok", "note", "warning", "fault"]


class Finding(Struct):
    check: str
    level: Level
    text: str
