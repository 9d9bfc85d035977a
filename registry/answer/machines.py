"""Answers about the machines and their hardware."""

from collections.abc import Sequence

from registry.answer.hardware import COMPONENT_TYPES, HEALTH, HOSTNAME, OVERVIEW, Target, Wanted, targets, wanted_by
from registry.answer.health import tell_health, tell_why_missing
from registry.answer.reading import Hardware
from registry.answer.reply import Reply, tell_values
from registry.answer.scope import describe, is_about_own, meant_machines, named_machines
from registry.answer.writing.values import plain
from registry.model.machine import Machine

# "My cores" are a computer's, but "my temperature" and "my health" are not.
_ONLY_OF_MACHINES = {"cores", "threads", "vram", "cuda", "overview", "hostname", "l3", "free"}


def tell_fleet(reply: Reply) -> bool:
    names = [plain(machine.name) for machine in reply.view.directory.machines]
    form = "machines" if len(names) > 1 else "machines_one"
    reply.writer.add(reply.writer.say(form, count=len(names), names=reply.writer.listed(names)))
    return bool(names) and not reply.as_of


async def tell_hardware(reply: Reply, asked: Sequence[Hardware]) -> bool:
    has = reply.reading.has
    types = [s.listing.entity_type for bearers in reply.named for s in bearers if s.listing.machine]
    for item in asked:
        item.part = item.part or next((kind for kind in types if kind in COMPONENT_TYPES), "")
    if types and {item.part.partition(":")[0] for item in asked} != set(types):
        return False
    is_bare = any(not item.part and not _ONLY_OF_MACHINES & set(item.aspects) for item in asked)
    if not is_about_own(reply, asked) or (is_bare and not reply.named and not has("machine")):
        return False
    wanted = [wanted_by(item, reply.reading) for item in asked]
    if not all(wanted):
        return False
    machines = await named_machines(reply) if reply.named else await meant_machines(reply, asked)
    if not machines:
        return machines is not None
    return await _tell_wanted(reply, [want for some in wanted for want in some or ()], machines)


async def _tell_wanted(reply: Reply, wanted: Sequence[Wanted], machines: list[Machine]) -> bool:
    found: list[Target] = []
    for want in wanted:
        if want.keys == (HOSTNAME,):
            reply.writer.add(reply.writer.say("hostname", machines[0].entity))
            continue
        where = machines
        if want.kind and not reply.named and not reply.reading.has("machine") and not targets(machines[0], want):
            where = await describe(reply, reply.view.directory.machines)  # "my HDD", when only another machine has one
        if want.keys == (HEALTH,) and not reply.is_history and tell_health(reply.writer, where, want):
            continue
        if some := [target for machine in where for target in targets(machine, want)]:
            found += some
        elif reply.as_of or reply.is_history or not sum(tell_why_missing(reply.writer, m, want) for m in machines):
            return False
    if reply.is_history and any(want.keys == OVERVIEW for want in wanted):
        return False
    found = sorted({(t.holder.key, t.label): t for t in found}.values(), key=lambda target: target.owner.key)
    if reply.reading.has("count") and found and all(t.key == "model" and t.holder is not t.owner for t in found):
        return _tell_counts(reply, found)
    return not found or await tell_values(reply, found)


def _tell_counts(reply: Reply, found: Sequence[Target]) -> bool:
    for key in dict.fromkeys(target.owner.key for target in found):
        its = [target for target in found if target.owner.key == key]
        reply.writer.add(reply.writer.say("count", its[0].owner, count=len(its)))
        reply.writer.add(*map(reply.writer.row, its))
    return True
