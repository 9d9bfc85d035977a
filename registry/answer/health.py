"""Answers about the health of disks."""

from collections.abc import Sequence

from registry.answer.hardware import HEALTH, Wanted, components, why_missing
from registry.answer.writing import Writer
from registry.answer.writing.values import plain
from registry.model.knowledge import EntityWithFacts
from registry.model.machine import Machine

_WORST_FIRST = ("failing", "degraded", "good")


def tell_health(writer: Writer, machines: Sequence[Machine], wanted: Wanted) -> bool:
    """A disk whose health is not known is never passed over in silence."""
    disks = [(machine, disk) for machine in machines for disk in components(machine, "disk", wanted.kind)]
    judged = [(machine, disk) for machine, disk in disks if _health(disk) in _WORST_FIRST]
    if not judged:
        return False
    judged.sort(key=lambda pair: _WORST_FIRST.index(_health(pair[1])))
    shown = [pair for pair in judged if _health(pair[1]) != "good"] if wanted.is_trouble else judged
    if not shown and len(judged) > 1:
        writer.add(writer.say("disks_well", count=len(judged)))
    lines = [_verdict(writer, *pair) for pair in shown or judged]
    for machine, disk in disks:
        if _health(disk) not in _WORST_FIRST:
            text = writer.say("disk_unknown", machine.entity, disk=writer.component(disk))
            why = writer.words["reasons"].get((why_missing(machine, HEALTH, [disk]) or ("",))[0])
            lines.append(writer.say("aside", text=text, aside=why) if why else text)
    writer.add_sentences(lines)
    return True


def _health(disk: EntityWithFacts) -> str:
    return str(disk.facts["health"].value) if "health" in disk.facts else ""


def reasons_for_health(writer: Writer, disk: EntityWithFacts) -> list[str]:
    """Why a disk is not good."""
    reasons = []
    for key, form in writer.words["damage"].items():
        if key in disk.facts and isinstance(count := disk.facts[key].value, int) and count > 0:
            writer.value(disk, key)
            reasons.append(form.format(count))
    # The collector's own words are English, and add something only if the counters do not tell it all.
    if "health.reason" in disk.facts and (not reasons or _health(disk) == "failing"):
        return [writer.value(disk, "health.reason")]
    return reasons


def _verdict(writer: Writer, machine: Machine, disk: EntityWithFacts) -> str:
    writer.value(disk, "health")
    reasons = reasons_for_health(writer, disk) if _health(disk) != "good" else []
    parts = {"disk": writer.component(disk), "health": writer.words["health"][_health(disk)]}
    return writer.say("disk_reason" if reasons else "disk", machine.entity, reason=writer.listed(reasons), **parts)


def tell_why_missing(writer: Writer, machine: Machine, wanted: Wanted) -> bool:
    label = wanted.keys[0]
    group = label.partition(".")[0]
    if (why := why_missing(machine, label, components(machine, group, wanted.kind))) is None:
        return False
    reason, detail = why
    if reason != "none":
        text = writer.say(
            "missing", machine.entity, label=writer.words["labels"][label], reason=writer.words["reasons"][reason]
        )
        writer.add(f"{text} {plain(detail)}".strip())
    elif wanted.kind and any("kind" not in part.facts for part in components(machine, group, "")):
        return False  # it may be one of those whose kind is not known
    else:
        name = writer.words["values"].get(wanted.kind, wanted.kind) or writer.words["labels"][f"{group}.model"]
        writer.add(writer.say("missing_none", machine.entity, label=name))
    return True
