"""Which facts answer a question about a part of a machine, and why one may be missing."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from registry.answer.reading import Hardware, Reading
from registry.model.knowledge import EntityWithFacts, Fact
from registry.model.machine import Machine

COMPONENT_TYPES = ("gpu", "disk", "filesystem", "network_adapter", "sensor", "fan")
OVERVIEW = (
    *("machine.model", "os.name", "kernel.release", "cpu.model", "memory.total_bytes"),
    *("gpu.model", "disk.model", "network_adapter.model"),
)
HEALTH, HOSTNAME = "disk.health", "hostname"

_TABLE = tomllib.loads((files(__package__) / "hardware.toml").read_text("utf-8"))
_FACTS = {(part, aspect): tuple(keys.split()) for part, aspects in _TABLE.items() for aspect, keys in aspects.items()}
LISTED_FACTS = frozenset(key for keys in _FACTS.values() for key in keys)
# "How worn?" needs no "disk", and "How many sockets?" no "CPU".
_IMPLIED = {aspect: part for part in ("disk", "cpu") for aspect in _TABLE[part]}
_KINDS = {"ssd": ("ssd", "nvme")}
# Of two aspects named together, one only echoes the other: "SMART errors", "life left", "bad sectors".
_ECHOES = ("overview", "health", "trouble", "used", "free", "cores", "link", "instructions", "errors", "threads")
_COLLECTORS = {
    "cpu.temperature_c": "sensors",
    "gpu.temperature_c": "nvidia",
    "gpu.cuda_version": "nvidia",
    **dict.fromkeys(("disk.model", "disk.capacity_bytes", "disk.kind", "disk.partitions"), "disks"),
    "disk": "smart",
    "machine": "board",
    "bios": "board",
    "swap": "memory",
    "filesystem": "filesystems",
    "network_adapter": "network",
    "sensor": "sensors",
    "fan": "sensors",
}


@dataclass(frozen=True, slots=True)
class Wanted:
    keys: tuple[str, ...]
    kind: str = ""  # of a disk or a network adapter
    is_trouble: bool = False  # only the disks that are not good


@dataclass(frozen=True, slots=True)
class Target:
    """A fact that answers."""

    owner: EntityWithFacts  # the machine, or any other entity
    holder: EntityWithFacts  # the owner, or a component of it
    key: str
    label: str  # the key, with the type of component in front

    @property
    def fact(self) -> Fact:
        return self.holder.facts[self.key]


def wanted_by(asked: Hardware, reading: Reading) -> list[Wanted] | None:
    part, _, kind = asked.part.partition(":")
    aspects = asked.aspects
    for echo in _ECHOES:
        if len(aspects) > 1 and set(aspects) != {"cores", "threads"}:
            aspects = [aspect for aspect in aspects if aspect != echo]
    if not part and (aspects == ["hostname"] or (not aspects and asked.hints == ["name"])):
        return [Wanted((HOSTNAME,))]
    if not aspects or aspects == ["overview"]:
        return _without_aspect(part, kind, asked, reading)
    found = [
        _FACTS.get((part, aspect)) or (None if part else _FACTS.get((_IMPLIED.get(aspect, ""), aspect)))
        for aspect in aspects
    ]
    wanted = [Wanted(keys, kind, aspect == "trouble") for keys, aspect in zip(found, aspects, strict=True) if keys]
    return wanted if len(wanted) == len(aspects) else None


def _without_aspect(part: str, kind: str, asked: Hardware, reading: Reading) -> list[Wanted] | None:
    hints = ["used"] if "size" in asked.hints and reading.has("use") and (part, "used") in _FACTS else asked.hints
    if not part and (asked.aspects or set(hints) <= {"model", "kind"}):
        return [Wanted(OVERVIEW)]
    if keys := next((_FACTS[part, hint] for hint in hints if (part, hint) in _FACTS and not asked.aspects), None):
        return [Wanted(keys, kind)]
    is_unanswered = not part or "hours" in hints or ("status" in hints and not reading.has("verb"))
    return None if is_unanswered or reading.has("how") else [Wanted(_FACTS[part, ""], kind)]


def facts_of_part(part: str, aspects: Sequence[str]) -> Wanted:
    """What it is, and those of the aspects that it has."""
    part, _, kind = part.partition(":")
    return Wanted(
        tuple(dict.fromkeys(key for aspect in ("", *aspects) for key in _FACTS.get((part, aspect), ()))), kind
    )


def components(machine: Machine, entity_type: str, kind: str) -> list[EntityWithFacts]:
    kinds = _KINDS.get(kind, (kind,))
    return [
        part
        for part in machine.components
        if part.entity_type == entity_type
        and (not kind or ("kind" in part.facts and part.facts["kind"].value in kinds))
    ]


def targets(machine: Machine, wanted: Wanted) -> list[Target]:
    found = []
    for label in wanted.keys:
        entity_type, _, key = label.partition(".")
        if entity_type in COMPONENT_TYPES:
            parts = components(machine, entity_type, wanted.kind if entity_type != "filesystem" else "")
            found += [Target(machine.entity, part, key, label) for part in parts if key in part.facts or key == "model"]
        elif label in machine.entity.facts:
            found.append(Target(machine.entity, machine.entity, label, label))
    return found


def why_missing(machine: Machine, label: str, parts: Sequence[EntityWithFacts]) -> tuple[str, str] | None:
    """A reason that `writing/words` can put into words, and the collector's own. None if it is not known."""
    group = label.partition(".")[0]
    name = _COLLECTORS.get(label) or _COLLECTORS.get(group, group)
    outcome = machine.collectors.get(name)
    states = {part.facts["smart.state"].value for part in parts if "smart.state" in part.facts} - {"read"}
    if name == "smart" and len(states) == 1 and states <= {"standby", "denied", "unsupported"}:
        return states.pop(), (outcome and outcome.detail) or ""
    if group in COMPONENT_TYPES and not parts:
        outcome = machine.collectors.get(_COLLECTORS.get(f"{group}.model") or _COLLECTORS.get(group, group))
        if outcome and outcome.status == "ok":
            return "none", ""
    return (outcome.status, outcome.detail or "") if outcome and outcome.status != "ok" else None
