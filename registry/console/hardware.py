"""A machine in the reader's language. The words for its facts are the formatter's."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from registry.answer.hardware import Wanted, targets
from registry.answer.health import reasons_for_health
from registry.answer.writing import Writer
from registry.answer.writing.values import label_in, unescaped, value_in
from registry.console.rendering import WORDS
from registry.model.knowledge import EntityWithFacts
from registry.model.machine import MACHINE_TYPE, Change, Machine, MachineStatus

OVERVIEW = ("os.name", "cpu.model", "memory.total_bytes", "gpu.model", "disk.model")
SPECIFICATION = (
    *(
        "machine.vendor",
        "machine.model",
        "os.name",
        "kernel.release",
        "kernel.architecture",
        "cpu.model",
        "cpu.max_mhz",
    ),
    *("cpu.cache.l3_bytes", "cpu.hypervisor", "memory.total_bytes", "memory.kind", "swap.total_bytes", "board.model"),
    *("bios.version", "gpu.model", "gpu.driver_version", "network_adapter.model", "filesystem.available_bytes"),
)
OF_A_DISK = ("kind", "capacity_bytes", "temperature_c", "power_on_hours", "percentage_used", "written_bytes")
HEALTHS = ("failing", "degraded", "good")

Rows = dict[str, list[str]]


class Notice(NamedTuple):
    level: str  # "failing" or "degraded"
    machine: str
    text: str


class Disk(NamedTuple):
    key: str
    name: str
    health: str
    reason: str
    rows: Rows


def _capital(label: str) -> str:
    return label[:1].upper() + label[1:]


def overview_of(writer: Writer, machine: Machine, keys: tuple[str, ...] = OVERVIEW) -> Rows:
    rows: Rows = {}
    for target in targets(machine, Wanted(keys)):
        rows.setdefault(_capital(unescaped(writer.label(target))), []).append(unescaped(writer.described(target)))
    return rows


def _value(part: EntityWithFacts, key: str) -> Any:
    return part.facts[key].value if key in part.facts else None


def disk_of(writer: Writer, part: EntityWithFacts) -> Disk:
    words, health = WORDS[writer.language]["machine"], _value(part, "health")
    if health not in HEALTHS:
        health, reason = "unknown", writer.words["reasons"].get(str(_value(part, "smart.state")), words["no_smart"])
    else:
        reason = words["sound"] if health == "good" else unescaped(writer.listed(reasons_for_health(writer, part)))
    rows = {
        words["disk"][key]: [unescaped(writer.value(part, key, f"disk.{key}"))]
        for key in OF_A_DISK
        if key in part.facts
    }
    return Disk(part.key, unescaped(writer.component(part)), health, _capital(reason), rows)


def concerns_of(writer: Writer, status: MachineStatus, machine: Machine) -> Iterator[Notice]:
    words, parts = WORDS[writer.language]["concerns"], {part.reference: part for part in machine.components}
    for kind, part in dict.fromkeys((concern.kind, concern.entity) for concern in status.attention):
        said = {"day": writer.day(status.collected_at)}
        if held := parts.get(part):
            free = _value(held, "available_bytes")
            said["part"], said["free"] = (
                unescaped(writer.component(held)),
                value_in(writer.language, "filesystem.available_bytes", free),
            )
            said["reason"] = unescaped(writer.listed(reasons_for_health(writer, held)))
        if held or kind == "silent":
            text = words[kind].format(**said) + (
                words["because"].format(**said) if said.get("reason") and kind in HEALTHS else ""
            )
            yield Notice("failing" if kind == "failing" else "degraded", status.machine, text)
    for name, outcome in status.collectors.items():
        if outcome.status in ("denied", "failed"):
            yield Notice(
                "degraded", status.machine, f"{words[outcome.status].format(name=name)} {outcome.detail or ''}"
            )


def change_in_words(writer: Writer, change: Change) -> str:
    words, language = WORDS[writer.language]["changes"], writer.language
    if change.fact is None:
        kind = label_in(language, f"{change.entity_type}.model", [])
        return _capital(words[f"part_{change.kind}"].format(kind=unescaped(kind), name=change.name))
    is_whole = change.entity_type == MACHINE_TYPE
    key = change.fact if is_whole else f"{change.entity_type}.{change.fact}"
    old, new = (unescaped(value_in(language, key, value)) for value in (change.old, change.new))
    text = words[change.kind].format(label=unescaped(label_in(language, key, [])), old=old, new=new)
    return _capital(text) if is_whole else f"{change.name}: {text}"
