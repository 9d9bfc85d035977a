"""Puts facts into words, and notes which it used."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta, tzinfo
from itertools import groupby
from typing import Any

from registry.answer.hardware import Target
from registry.answer.writing.values import WORDS, day_in, label_in, plain, value_in
from registry.model.answer import Answer, CitedFact
from registry.model.knowledge import Entity, EntityWithFacts
from registry.model.machine import COLLECTED
from registry.model.names import OWNER_ENTITY, Language
from registry.model.time import now

MOST_ROWS = 50
LONG_AGO = timedelta(days=2)
_BESIDE = {"gpu.model": "memory_bytes", "disk.model": "capacity_bytes"}


class Writer:
    def __init__(self, language: Language, zone: tzinfo | None) -> None:
        self.language = language
        self.words = WORDS[language]
        self.zone = zone
        self.as_of: datetime | None = None  # the past moment that the facts are from
        self._is_dated = False
        self._blocks: list[str] = []
        self._used: dict[tuple[str, str, datetime], CitedFact] = {}
        self._collected: list[datetime] = []

    def say(self, template: str, about: Entity | None = None, **parts: object) -> str:
        """Of the owner it speaks as "you", where the template has such a form."""
        wording = self.words["wording"]
        if about:
            parts["subject"] = plain(about.name)
            if (about.namespace, about.key) == OWNER_ENTITY and f"own_{template}" in wording:
                template = f"own_{template}"
        return str(wording[template].format(**parts)).replace("） で", "）で")  # the bracket has its own space

    def add(self, *lines: str) -> None:
        self._blocks.append("\n".join([*lines[:MOST_ROWS], *([self.say("more")] if len(lines) > MOST_ROWS else [])]))

    def add_sentences(self, lines: Sequence[str]) -> None:
        """As a list, if there are several."""
        self.add(*(lines if len(lines) == 1 else [f"- {line}" for line in lines]))

    def day(self, moment: datetime) -> str:
        return day_in(self.language, moment.astimezone(self.zone).date())

    def listed(self, texts: Iterable[str]) -> str:
        return self.say("comma").join(texts)

    def cite(self, entity: str, key: str, value: Any, confirmed_at: datetime) -> None:
        self._used[entity, f"{key} {value}", confirmed_at] = CitedFact(entity, key, value, confirmed_at)

    def value(self, holder: EntityWithFacts, key: str, label: str = "") -> str:
        fact = holder.facts[key]
        self.cite(holder.reference, key, fact.value, fact.confirmed_at)
        if fact.source == COLLECTED:
            self._collected.append(fact.confirmed_at)
        return value_in(self.language, label or key, fact.value, fact.unit)

    def label(self, target: Target) -> str:
        return label_in(self.language, target.label, target.fact.labels if target.key in target.holder.facts else [])

    def component(self, part: EntityWithFacts) -> str:
        return (
            self.say("aside", text=plain(part.name), aside=self.value(part, "model"))
            if "model" in part.facts
            else plain(part.name)
        )

    def described(self, target: Target) -> str:
        """Its value, with what people want to know beside it."""
        holder, facts = target.holder, target.holder.facts
        aside = []
        if target.key == "model" and holder is not target.owner:
            text = self.value(holder, "model") if "model" in facts else plain(holder.name)
            aside = [self.value(holder, key) for key in [_BESIDE.get(target.label, "")] if key in facts]
        else:
            text = self.value(holder, target.key, target.label)
            if holder is not target.owner:
                model = [self.value(holder, "model")] if "model" in facts else []
                aside = [*model, plain(holder.name)] if holder.entity_type != "gpu" or not model else model
            elif target.key == "cpu.model" and facts.keys() >= {"cpu.physical_cores", "cpu.logical_cpus"}:
                cores, threads = self.value(holder, "cpu.physical_cores"), self.value(holder, "cpu.logical_cpus")
                aside = [self.say("cores", cores=cores, threads=threads)]
            elif target.key == "board.model" and "board.vendor" in facts:
                aside = [self.value(holder, "board.vendor")]
        return self.say("aside", text=text, aside=self.listed(aside)) if aside else text

    def row(self, target: Target) -> str:
        label = self.label(target)
        return self.say("row", label=label[:1].upper() + label[1:], value=self.described(target))

    def facts(self, targets: Sequence[Target]) -> None:
        """A sentence for each subject that has one value, and a list for one that has more."""
        for _, of_one in groupby(targets, lambda target: target.owner.reference):
            first, *others = of_one
            if others:
                self.add(self.say("heading", first.owner))
                self.add(*map(self.row, [first, *others][:MOST_ROWS]), *[""] * (len(others) >= MOST_ROWS))
            elif self.as_of:
                parts = {"label": self.label(first), "value": self.described(first), "day": self.day(self.as_of)}
                self.add(self.say("past_sentence", first.owner, **parts))
                self._is_dated = len(targets) == 1
            elif form := self.words["sentences"].get(first.label):
                self.add(form.format(subject=plain(first.owner.name), value=self.described(first)))
            else:
                self.add(self.say("sentence", first.owner, label=self.label(first), value=self.described(first)))

    def answer(self) -> Answer | None:
        if self.as_of and self._blocks and not self._is_dated:
            self._blocks.insert(0, self.say("as_of", day=self.day(self.as_of)))
        if self._collected and not self.as_of:
            oldest = min(self._collected).astimezone(self.zone)
            days = now().astimezone(self.zone).date() - oldest.date()
            form = "stale" if days > LONG_AGO else "collected"
            self.add(self.say(form, day=self.day(oldest), time=f"{oldest:%H:%M}", days=days.days))
        return Answer(True, "\n\n".join(self._blocks), list(self._used.values())) if self._blocks else None
