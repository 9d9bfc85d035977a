"""A collection and its changes, in words."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from collectors.snapshot import Snapshot
from collectors.terminal import columns
from collectors.units import size_of_fact


def describe_snapshot(snapshot: Snapshot) -> str:
    counts = Counter(component.entity_type.replace("_", " ") for component in snapshot.components)
    found = [f"{len(snapshot.facts)} facts", *(f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items())]
    rows = [(f"  {name}", outcome.status, outcome.detail or "") for name, outcome in snapshot.collectors.items()]
    return f"Collected from {snapshot.machine}: {', '.join(found)}\n{columns(rows)}"


def describe_change(change: Mapping[str, Any]) -> str:
    """One change, as the registry reports it."""
    fact = change["fact"]
    subject = change["name"] if change["entity_type"] == "machine" else f"{change['entity_type']} {change['name']}"
    if fact is None:
        return f"{subject} was {change['kind']}"
    old, new = (_value(fact, change[side]) for side in ("old", "new"))
    wording = {"added": f"is {new}", "changed": f"went from {old} to {new}", "removed": f"is no longer {old}"}
    return f"{subject}: {fact} {wording[change['kind']]}"


def _value(fact: str, value: object) -> str:
    if fact.endswith("_bytes") and isinstance(value, int):
        return size_of_fact(fact, value)
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
