"""Reads a question as a machine and the things asked about it, or declines."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from registry.language.text import fold, word_files

LONGEST_QUESTION = 200
LONGEST_PHRASE = 40

Word = tuple[str, str]  # its kind, and what it means

# What a part and an aspect ask for. A part that is a component has its fact on each such component.
FACTS = {
    ("cpu", ""): "cpu.model",
    ("cpu", "cores"): "cpu.physical_cores",
    ("cpu", "threads"): "cpu.logical_cpus",
    ("cpu", "temperature"): "cpu.temperature_c",
    ("memory", ""): "memory.total_bytes",
    ("memory", "size"): "memory.total_bytes",
    ("os", ""): "os.name",
    ("kernel", ""): "kernel.release",
    ("gpu", ""): "gpu.model",
    ("gpu", "driver"): "gpu.driver",
    ("gpu", "vram"): "gpu.memory_bytes",
    ("gpu", "temperature"): "gpu.temperature_c",
    ("disk", ""): "disk.model",
    ("disk", "size"): "disk.capacity_bytes",
    ("disk", "temperature"): "disk.temperature_c",
    ("disk", "health"): "disk.health",
    ("disk", "hours"): "disk.power_on_hours",
    ("disk", "wear"): "disk.percentage_used",
    ("network_adapter", ""): "network_adapter.model",
    ("network_adapter", "driver"): "network_adapter.driver",
}
IMPLIED_PARTS = {"cores": "cpu", "threads": "cpu", "vram": "gpu"}


@dataclass(frozen=True)
class Asked:
    fact: str
    kind: str = ""  # of a disk or a network adapter


@dataclass(frozen=True)
class Reading:
    machine: str | None  # None is the owner's own
    asked: list[Asked]  # empty for an overview


def normal(text: str) -> str:
    """Case, width, punctuation and the long vowel of メモリー make no difference."""
    return " ".join(re.sub(r"[,.!、。~〜]", " ", fold(text).replace("’", "'").replace("ー", "")).split())


def _lexicon() -> dict[str, list[Word]]:
    lexicon: dict[str, list[Word]] = {}
    for file in word_files(__package__).values():
        for kind, entry in file["words"].items():
            for meaning, phrases in entry.items() if isinstance(entry, dict) else [("", entry)]:
                for phrase in phrases:
                    lexicon.setdefault(normal(phrase), []).append((kind, meaning))
    return lexicon


LEXICON = _lexicon()


def _words(text: str, machines: Mapping[str, str]) -> list[Word] | None:
    """Cover the text with known phrases, the longest first. None if any of it is unknown."""
    covers: dict[int, list[Word]] = {len(text): []}
    for start in reversed(range(len(text))):
        if text[start] == " " and start + 1 in covers:
            covers[start] = covers[start + 1]
        elif start == 0 or not re.fullmatch("[a-z0-9]{2}", text[start - 1 : start + 1]):
            for end in sorted((end for end in covers if end - start <= LONGEST_PHRASE), reverse=True):
                phrase = text[start:end]
                if words := [("named", machines[phrase])] if phrase in machines else LEXICON.get(phrase):
                    covers[start] = words + covers[end]
                    break
    return covers.get(0)


def read(question: str, machines: Mapping[str, str]) -> Reading | None:
    """`machines` maps the normal form of each name and alias to its machine."""
    words = _words(normal(question), machines) if len(question) <= LONGEST_QUESTION else None
    if not words:
        return None
    kinds = {kind for kind, _ in words}
    named, parts, aspects = (
        list(dict.fromkeys(m for k, m in words if k == kind)) for kind in ("named", "part", "aspect")
    )
    is_statement = "verb" in kinds and "ask" not in kinds and not normal(question).startswith("how ")
    if is_statement or len(named) > 1 or not (named or "own" in kinds):
        return None
    machine = named[0] if named else None
    if aspects == ["overview"] and not parts:
        return Reading(machine, []) if named or "machine" in kinds or "hardware" in normal(question) else None
    asked = _asked(parts, [aspect for aspect in aspects if aspect != "overview"], joined="and" in kinds)
    return Reading(machine, asked) if asked else None


def _asked(parts: list[str], aspects: list[str], *, joined: bool) -> list[Asked] | None:
    if "vram" in aspects:
        aspects = [aspect for aspect in aspects if aspect != "size"]
    parts = parts or list(dict.fromkeys(IMPLIED_PARTS.get(aspect, "") for aspect in aspects))
    if len(parts) > 1 and not joined:
        return None
    pairs = [(*part.partition(":")[::2], aspect) for part in parts for aspect in aspects or [""]]
    if any((part, aspect) not in FACTS for part, _, aspect in pairs):
        return None
    return [Asked(FACTS[part, aspect], kind) for part, kind, aspect in pairs]
