"""Puts a machine's facts into words, and notes which facts it used."""

import re

from collectors.units import binary_size, decimal_size
from registry.answer.question import Asked
from registry.language.text import word_files
from registry.model.answer import Answer, CitedFact
from registry.model.knowledge import EntityWithFacts
from registry.model.machine import Machine
from registry.model.names import Language

COMPONENT_TYPES = ("gpu", "disk", "network_adapter")
OVERVIEW = (
    "os.name",
    "kernel.release",
    "cpu.model",
    "memory.total_bytes",
    "gpu.model",
    "disk.model",
    "network_adapter.model",
)
BESIDE_THE_MODEL = {"gpu": ("memory_bytes",), "disk": ("capacity_bytes",), "network_adapter": ()}
KINDS = {"ssd": ("ssd", "nvme")}

_WORDS = word_files(__package__)


def plain(text: str) -> str:
    """Stored text as one line that means nothing to Markdown or a terminal."""
    line = " ".join("".join(character if character.isprintable() else " " for character in text).split())
    return re.sub(r"[\\`*\[\]<>|~&]|(?<!\w)_|_(?!\w)", r"\\\g<0>", line)


class Writer:
    def __init__(self, machine: Machine, language: Language) -> None:
        self._machine = machine
        self._words = _WORDS[language]
        self._used: list[CitedFact] = []

    def overview(self) -> Answer | None:
        return self._answer([(fact, value) for fact in OVERVIEW for value in self._values(Asked(fact))])

    def facts(self, asked: list[Asked]) -> Answer | None:
        found = [[(item.fact, value) for value in self._values(item)] for item in asked]
        return self._answer([row for rows in found for row in rows]) if all(found) else None

    def _answer(self, rows: list[tuple[str, str]]) -> Answer | None:
        if not rows:
            return None
        machine = plain(self._machine.entity.name)
        labelled = [(self._words["labels"][fact], value) for fact, value in rows]
        if len(rows) == 1:
            lines = [self._say("sentence", machine=machine, label=labelled[0][0], value=labelled[0][1])]
        else:
            lines = [self._say("heading", machine=machine), ""]
            lines += [self._say("row", label=label[0].upper() + label[1:], value=value) for label, value in labelled]
        collected = self._say("collected", time=min(fact.confirmed_at for fact in self._used).astimezone())
        return Answer(True, "\n".join([*lines, "", collected]), self._used)

    def _values(self, asked: Asked) -> list[str]:
        part, _, key = asked.fact.partition(".")
        if part not in COMPONENT_TYPES:
            return [self._of_machine(asked.fact)] if asked.fact in self._machine.entity.facts else []
        kinds = KINDS.get(asked.kind, (asked.kind,))
        return [
            self._of_component(component, key)
            for component in self._machine.components
            if component.entity_type == part
            and (key == "model" or key in component.facts)
            and (not asked.kind or ("kind" in component.facts and component.facts["kind"].value in kinds))
        ]

    def _of_machine(self, key: str) -> str:
        entity = self._machine.entity
        text = self._value(entity, key)
        if key == "cpu.model" and entity.facts.keys() >= {"cpu.physical_cores", "cpu.logical_cpus"}:
            cores, threads = self._value(entity, "cpu.physical_cores"), self._value(entity, "cpu.logical_cpus")
            return self._say("aside", text=text, aside=self._say("cores", cores=cores, threads=threads))
        return text

    def _of_component(self, component: EntityWithFacts, key: str) -> str:
        name = self._value(component, "model") if "model" in component.facts else plain(component.name)
        if key != "model":
            return self._say("aside", text=self._value(component, key), aside=name)
        beside = [
            self._value(component, key) for key in BESIDE_THE_MODEL[component.entity_type] if key in component.facts
        ]
        return self._say("aside", text=name, aside=self._words["wording"]["comma"].join(beside)) if beside else name

    def _value(self, entity: EntityWithFacts, key: str) -> str:
        fact = entity.facts[key]
        self._used.append(CitedFact(entity.reference, key, fact.value, fact.confirmed_at))
        value = fact.value
        if isinstance(value, bool) or not isinstance(value, int | float) or fact.unit:
            return plain(f"{self._words['values'].get(str(value), value)} {fact.unit or ''}")
        if key.endswith("_bytes"):
            return decimal_size(value) if key == "capacity_bytes" else binary_size(value)
        if key.endswith("_hours"):
            return self._say("hours", count=f"{value:,}")
        return f"{value} °C" if key.endswith("_c") else f"{value}%" if key.startswith("percentage") else str(value)

    def _say(self, template: str, **parts: object) -> str:
        return str(self._words["wording"][template]).format(**parts)
