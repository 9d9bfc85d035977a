"""A question that has been read, and what every kind of answer to it shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from registry.answer.directory import Subject, View, is_machine
from registry.answer.hardware import Target
from registry.answer.history import History
from registry.answer.reading import Reading
from registry.answer.writing import Writer
from registry.answer.writing.values import plain
from registry.model.knowledge import Listing


@dataclass
class Reply:
    """A function that takes one and is named `tell_…` writes to it, and returns whether the question is answered."""

    view: View
    reading: Reading
    writer: Writer
    named: list[list[Subject]]  # for each name in the question, all that bear it
    unnamed: list[Subject]  # with no name, the owner or their machine
    since: datetime | None

    @property
    def as_of(self) -> datetime | None:
        return self.writer.as_of

    @property
    def is_history(self) -> bool:
        has = self.reading.has
        return not self.as_of and (has("before", "change") or (has("since") and has("when")))


def ask_which(reply: Reply, listings: Sequence[Listing]) -> bool:
    def name(listing: Listing) -> str:
        if is_machine(listing):
            return plain(listing.name)
        return reply.writer.say(
            "aside", text=plain(listing.name), aside=plain(listing.machine or f"{listing.namespace}/{listing.key}")
        )

    reply.writer.add(reply.writer.say("which", names=reply.writer.listed(map(name, listings[:20]))))
    return True


async def tell_values(reply: Reply, found: Sequence[Target]) -> bool:
    if reply.is_history:
        history = History(reply.view.store, reply.view.caller, reply.writer)
        return await history.tell_last_change(found, only_the_old=reply.reading.has("before"))
    if reply.reading.has("most", "least") and len(found) > 1:
        return _tell_extreme(reply, found)
    reply.writer.facts(found)
    return True


def _tell_extreme(reply: Reply, found: Sequence[Target]) -> bool:
    values = [target.fact.value if target.key in target.holder.facts else None for target in found]
    numbers = [value for value in values if isinstance(value, int | float)]
    if len(numbers) < len(found) or len({target.label for target in found}) > 1:
        return False
    form, extreme = ("least", min(numbers)) if reply.reading.has("least") else ("most", max(numbers))
    for target in (target for target in found if target.fact.value == extreme):
        reply.writer.add(
            reply.writer.say(form, target.owner, label=reply.writer.label(target), value=reply.writer.described(target))
        )
    return True
