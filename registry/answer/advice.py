"""The facts that a model needs to advise on the owner's machine, which the message need not name."""

from collections.abc import Iterator

from registry.answer.directory import View, is_machine
from registry.answer.hardware import OVERVIEW, Wanted, facts_of_part, targets
from registry.answer.reading.lexicon import GRAMMAR, units_of
from registry.answer.writing import Writer
from registry.answer.writing.values import unescaped
from registry.language.text import both_ends, language_of
from registry.model.names import MACHINES
from registry.model.recall import Hit

MOST_FACTS = 12
_AMBIGUOUS = {
    "memory",
    "drive",
    "drives",
    "storage",
    "board",
    "chip",
    "root",
    "network",
    "fan",
    "fans",
    "system",
    "box",
}
_BETWEEN = {"の", "'s", "new", "old", "current", "home", "main"}


def _words(units: list[str]) -> Iterator[tuple[int, int, dict[str, str]]]:
    for start in range(len(units)):
        for end, [marks] in GRAMMAR.starting(units, start)[-1:]:
            yield start, end, marks


async def facts_for_advice(view: View, message: str) -> list[Hit]:
    """Of the parts that the message mentions, or else an overview. It must say "my" or name the machine."""
    units = units_of(both_ends(message))
    words = list(_words(units))
    owned = {
        end + (units[end : end + 1] != [] and units[end] in _BETWEEN)
        for _, end, marks in words
        if marks.keys() & {"own", "this"}
    }
    is_own = any(
        start in owned and marks.keys() & {"machine", "part"} and units[start] not in _AMBIGUOUS
        for start, _, marks in words
    )
    named = [
        m.key
        for start, end, bearers in view.directory.named_in(units)
        for m in bearers
        if is_machine(m) and (start in owned or units[start:end] == units_of(m.key))
    ]
    parts = dict.fromkeys(marks["part"] for *_, marks in words if "part" in marks)
    aspects = [marks["aspect"] for *_, marks in words if "aspect" in marks]
    wanted = [facts_of_part(part, aspects) for part in parts] or [Wanted(OVERVIEW)]
    writer, hits = Writer(language_of(message), None), []
    for key in dict.fromkeys(named) or [m.key for m in view.directory.machines if is_own and m.key == view.own_key]:
        machine = await view.store.machines.describe(view.caller, key)
        for target in (
            target for want in wanted for target in targets(machine, want) if target.key in target.holder.facts
        ):
            text = f"{machine.entity.name}, {unescaped(f'{writer.label(target)}: {writer.described(target)}')}"
            fact = target.fact
            hits.append(
                Hit(f"{target.holder.reference}/{fact.key}", "fact", 1, text, MACHINES, fact.confirmed_at, None, True)
            )
    return hits[:MOST_FACTS]
