"""What on a machine needs its owner's attention."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import get_args, get_type_hints

from collectors.units import decimal_size
from registry.model.knowledge import EntityWithFacts
from registry.model.machine import Change, Concern, Machine
from registry.model.readings import ERROR_COUNTERS
from registry.model.time import now

GROWTH_WINDOW = timedelta(days=30)
SILENCE = timedelta(days=2)
FULL_PERCENT = 90

_WORST_FIRST = get_args(get_type_hints(Concern)["kind"])


def concerns(machine: Machine, collected_at: datetime, recent: Sequence[Change]) -> list[Concern]:
    """`recent` is the machine's changes within the growth window, newest first."""
    earliest = {(change.entity, change.fact): change for change in recent if change.kind == "changed"}
    found = [concern for part in machine.components for concern in _of_component(part, earliest)]
    if (silence := now() - collected_at) > SILENCE:
        found.append(Concern(machine.entity.reference, "silent", f"no snapshot has come for {silence.days} days"))
    return sorted(found, key=lambda concern: _WORST_FIRST.index(concern.kind))


def _of_component(part: EntityWithFacts, earliest: dict[tuple[str, str | None], Change]) -> Iterator[Concern]:
    facts = {key: fact.value for key, fact in part.facts.items()}
    subject = f"{part.entity_type} {part.name}" + (f" ({facts['model']})" if "model" in facts else "")
    if (health := facts.get("health")) in ("failing", "degraded"):
        reason = f": {facts['health.reason']}" if "health.reason" in facts else ""
        yield Concern(part.reference, health, f"{subject} is {health}{reason}")
    for key, words in ERROR_COUNTERS.items():
        change, count = earliest.get((part.reference, key)), facts.get(key)
        if change and isinstance(change.old, int) and isinstance(count, int) and count > change.old:
            growth = f"{words}s grew from {change.old:,} to {count:,} in the last {GROWTH_WINDOW.days} days"
            yield Concern(part.reference, "growing", f"{subject}: {growth}")
    used, available = facts.get("used_bytes"), facts.get("available_bytes")
    if isinstance(used, int) and isinstance(available, int) and used > 0 <= available:
        percent = 100 * used // (used + available)
        if percent >= FULL_PERCENT:
            yield Concern(part.reference, "full", f"{subject} is {percent}% full, with {decimal_size(available)} left")
