"""What one collector found. It may hold identifiers, and never leaves the process."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from collectors.snapshot import Value
from collectors.source import Unavailable

RawFacts = Mapping[str, Value | None]


@dataclass
class Part:
    """One collector's view of a component. A fact of None is not known."""

    entity_type: str
    name: str
    facts: RawFacts
    # The same from run to run; its keyed hash is the component's key. With None, it only adds to another view.
    identity: str | None
    handles: tuple[str, ...] = ()  # views that share a handle are one component; the surest comes first
    tentative: tuple[str, ...] = ()  # facts that another collector may know better, now or from an earlier run
    fallbacks: tuple[str, ...] = ()  # facts that do not replace those of an earlier view


@dataclass
class Finding:
    facts: RawFacts = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    identifiers: list[str | None] = field(default_factory=list)  # read on the way, and to be scrubbed everywhere
    problem: Unavailable | None = None  # the finding is incomplete
    note: str | None = None  # the finding is complete, and there is something to know
    is_roll_call: bool = True  # whatever it covers and did not find is gone
