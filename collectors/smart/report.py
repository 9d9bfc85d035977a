"""What one disk said about itself. These fields are the allow-list: nothing else of a tool's output is kept."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# Vendors reuse attribute numbers, so a counter must also have the name that smartctl's drive database gives it.
COUNTERS = {
    5: ("", "reallocated_sectors"),
    10: ("Spin_Retry", "spin_retries"),
    184: ("End-to-End", "end_to_end_errors"),
    187: ("Uncorrect", "uncorrected_errors"),
    197: ("Pending_Sector", "pending_sectors"),
    198: ("Uncorrect", "uncorrectable_sectors"),
    199: ("CRC", "crc_errors"),
}
COMMAND_TIMEOUTS = 188
TEMPERATURES = (194, 190)
# Those whose normalised value is the percentage of life left.
LIFE_LEFT = {(177, "Wear_Leveling_Count"), (202, "Percent_Lifetime_Remain"), (233, "Media_Wearout_Indicator")}


class Attribute(NamedTuple):
    """A row of an ATA disk's table."""

    number: int
    name: str
    value: int
    raw: str  # as smartctl prints it, since the number behind it packs several
    predicts_failure: bool
    is_failing: bool

    @property
    def amount(self) -> int | None:
        match = re.match(r"\d+\b(?!x)|\d+(?=h)", self.raw)
        return int(match[0]) if match else None


@dataclass
class Report:
    state: str  # read, standby, denied, unsupported or failed
    detail: str | None = None  # why it failed
    names: list[str] = field(default_factory=list)  # of its block devices: an NVMe drive has one for each namespace
    member: str | None = None  # its place behind a RAID controller, where it has no block device
    serial: str | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    critical_warning: int = 0
    failing_attributes: list[str] = field(default_factory=list)  # past the threshold that predicts failure
    worn_attributes: list[str] = field(default_factory=list)  # past the threshold of old age
    self_test_failed: bool = False
    self_test_log: list[str] = field(default_factory=list)

    def know(self, facts: dict[str, Any]) -> None:
        """Add the facts that are known, and that no better source has given."""
        for key, value in facts.items():
            # USB bridges and RAID volumes report 0 when they have no sensor or no size.
            if value is not None and (value or key not in ("temperature_c", "capacity_bytes", "rotation_rpm")):
                self.facts.setdefault(key, value)

    def know_attributes(self, attributes: Iterable[Attribute]) -> None:
        for attribute in attributes:
            name, fact = COUNTERS.get(attribute.number, ("", ""))
            if fact and name in attribute.name:
                self.know({fact: attribute.amount})
            elif attribute.number == COMMAND_TIMEOUTS and "Timeout" in attribute.name:
                # Seagate packs three 16-bit counts into it, and the lowest is the total.
                total = attribute.raw.split()[-1]
                self.know({"command_timeouts": int(total) & 0xFFFF if total.isdecimal() else None})
            elif (attribute.number, attribute.name) in LIFE_LEFT and attribute.value <= 100:
                self.know({"percentage_used": 100 - attribute.value})
            if attribute.is_failing and attribute.number not in TEMPERATURES:
                failed = self.failing_attributes if attribute.predicts_failure else self.worn_attributes
                failed.append(attribute.name)

    def settle(self) -> Report:
        """A disk that gave its name and no health has none to give."""
        if not self.facts.keys() & {"smart.passed", "reallocated_sectors", "media_errors", "power_on_hours"}:
            self.state = "unsupported"
        return self
