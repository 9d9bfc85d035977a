"""Answers about what changed, and when."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from registry.answer.hardware import Target
from registry.answer.writing import MOST_ROWS, Writer
from registry.answer.writing.values import label_in, plain, value_in
from registry.model.access import Caller
from registry.model.knowledge import EntityWithFacts
from registry.model.machine import MACHINE_TYPE, Change
from registry.model.names import MACHINES
from registry.model.readings import GAUGES
from registry.model.time import TICK, now
from registry.store import Store

RECENTLY = timedelta(days=30)
MOST_CHANGES_READ = 1000


class History:
    def __init__(self, store: Store, caller: Caller, writer: Writer) -> None:
        self._store = store
        self._caller = caller
        self._writer = writer

    async def tell_last_change(self, targets: Sequence[Target], *, only_the_old: bool) -> bool:
        """Of a gauge there is no history to tell."""
        if any(target.key in GAUGES or target.key not in target.holder.facts for target in targets):
            return False
        swapped: set[tuple[str, str]] = set()
        for target in targets[:MOST_ROWS]:
            if (target.owner.key, target.label) in swapped:
                continue
            if target.key == "model" and target.holder is not target.owner and await self._tell_swaps(target):
                swapped.add((target.owner.key, target.label))
            else:
                await self._tell_one(target, only_the_old)
        return True

    async def _tell_one(self, target: Target, only_the_old: bool) -> None:
        writer, holder, fact = self._writer, target.holder, target.fact
        place = (self._caller, holder.namespace, holder.key, target.key)
        earlier = (await self._store.facts.history(*place, 1, fact.valid_from)).items
        label = writer.label(target)
        if holder is not target.owner:
            label = writer.say("aside", text=label, aside=plain(holder.name))
        parts = {"label": label, "day": writer.day(fact.valid_from)}
        for old in earlier:
            writer.cite(holder.reference, old.key, old.value, old.confirmed_at)
            parts["old"] = value_in(writer.language, target.label, old.value, old.unit)
        if earlier and only_the_old:
            ended = {"day": writer.day(earlier[0].valid_to or fact.valid_from)}
            writer.add(writer.say("previous", target.owner, **parts | ended))
        else:
            value = writer.value(holder, target.key, target.label)
            writer.add(writer.say("changed" if earlier else "unchanged", target.owner, value=value, **parts))

    async def _tell_swaps(self, target: Target) -> bool:
        """Another disk is another entity, so its history is in what came and went."""
        changes = await self._store.machines.changes_of(self._caller, target.owner.key, None, MOST_CHANGES_READ)
        swaps = [c for c in changes if c.fact is None and c.entity_type == target.holder.entity_type]
        if swaps:
            await self._list(target.owner, swaps, None)
        return bool(swaps)

    async def tell_changes(self, entity: EntityWithFacts, since: datetime | None) -> None:
        if (entity.namespace, entity.entity_type) == (MACHINES, MACHINE_TYPE):
            changes = await self._store.machines.changes_of(self._caller, entity.key, since, MOST_ROWS + 1)
        else:
            since = since or now() - RECENTLY
            changes = _differences(
                await self._store.entities.get(self._caller, entity.namespace, entity.key, since), entity
            )
        await self._list(entity, changes, since)

    async def _list(self, entity: EntityWithFacts, changes: Sequence[Change], since: datetime | None) -> None:
        writer = self._writer
        form = ("changes" if changes else "no_changes") + ("_since" if since else "")
        writer.add(writer.say(form, entity, day=since and writer.day(since)))
        if changes:
            writer.add(
                *[await self._line(entity, change) for change in changes[:MOST_ROWS]],
                *[""] * (len(changes) > MOST_ROWS),
            )

    async def _line(self, owner: EntityWithFacts, change: Change) -> str:
        writer, is_component = self._writer, change.entity != owner.reference
        key = f"{change.entity_type}.{change.fact or 'model'}" if is_component else change.fact or ""
        label = label_in(writer.language, key, owner.facts[key].labels if key in owner.facts else [])
        if change.fact is None:
            moment = change.at if change.kind == "added" else change.at - TICK
            part = await self._store.entities.get(self._caller, MACHINES, change.entity.partition("/")[2], moment)
            old = new = writer.component(part)
        else:
            old, new = (value_in(writer.language, key, value) for value in (change.old, change.new))
            label = writer.say("aside", text=label, aside=plain(change.name)) if is_component else label
            writer.cite(change.entity, change.fact, change.old if change.kind == "removed" else change.new, change.at)
        return writer.say(f"change_{change.kind}", day=writer.day(change.at), label=label, old=old, value=new)


def _differences(then: EntityWithFacts, present: EntityWithFacts) -> list[Change]:
    changes = []
    for key in sorted(then.facts.keys() | present.facts.keys()):
        old, new = then.facts.get(key), present.facts.get(key)
        if (at := new.valid_from if new else old and old.valid_to) and not (old and new and old.valid_from == at):
            values = (f"{fact.value} {fact.unit}" if fact and fact.unit else fact and fact.value for fact in (old, new))
            kind = "changed" if old and new else "added" if new else "removed"
            changes.append(Change(at, "", present.reference, present.entity_type, present.name, kind, key, *values))  # type: ignore[arg-type]
    return sorted(changes, key=lambda change: change.at, reverse=True)
