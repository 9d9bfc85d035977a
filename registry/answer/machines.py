"""Which machines a question is about, and the answers about their hardware."""

from collections.abc import Sequence

from msgspec.structs import replace

from registry.answer.directory import is_machine
from registry.answer.hardware import COMPONENT_TYPES, HEALTH, HOSTNAME, OVERVIEW, Target, Wanted, targets, wanted_by
from registry.answer.health import tell_health, tell_why_missing
from registry.answer.reading import Hardware
from registry.answer.reply import Reply, ask_which, tell_values
from registry.answer.writing.values import plain
from registry.model.knowledge import Listing
from registry.model.machine import Machine

# Nobody asks these of hardware in general, so they are about the owner's even with no "my".
_STATES = {"temperature", "free", "health", "trouble", "hours", "used"}


def tell_fleet(reply: Reply) -> bool:
    names = [plain(machine.name) for machine in reply.view.directory.machines]
    form = "machines" if len(names) > 1 else "machines_one"
    reply.writer.add(reply.writer.say(form, count=len(names), names=reply.writer.listed(names)))
    return bool(names) and not reply.as_of


def is_about_own(reply: Reply, asked: Sequence[Hardware]) -> bool:
    has = reply.reading.has
    is_state = any(item.part and _STATES.intersection(item.aspects) for item in asked)
    if reply.named or has("own") or (has("machine") and has("this")):
        return True
    if has("this") or (has("generic") and not has("mine")) or (has("definition") and not has("mine")):
        return False
    is_some_machine = has("machine") and has("definite", "language", "all", "which")
    return has("mine") or is_state or is_some_machine or (has("change") and has("definite", "language"))


async def _describe(reply: Reply, listings: Sequence[Listing]) -> list[Machine]:
    return [
        await reply.view.store.machines.describe(reply.view.caller, listing.key, reply.as_of) for listing in listings
    ]


async def meant_machines(reply: Reply, asked: Sequence[Hardware] | None) -> list[Machine]:
    """Those that a question with no name in it is about. It asks which, if it cannot tell."""
    has, fleet, kind = reply.reading.has, reply.view.directory.machines, reply.reading.marks.get("machine")
    own = [machine for machine in fleet if machine.key == reply.view.own_key]
    is_search = any({"health", "trouble"} & set(item.aspects) for item in asked or ()) and kind is None
    if has("other"):
        return await _describe(reply, [machine for machine in fleet if machine not in own])
    is_any = has("most", "least") or (has("all") and (kind is None or has("language") or not has("own", "this")))
    if kind == "many" or is_any or (has("which") and kind == "" and not has("own", "this", "mine")):
        return await _describe(reply, fleet)
    if is_search and not any(item.part.partition(":")[2] for item in asked or ()) and not has("this"):
        return await _describe(reply, fleet)
    chosen = own or fleet
    if kind and not has("this"):
        kinds = {
            m.entity.key: m.entity.facts["machine.kind"].value
            for m in await _describe(reply, fleet)
            if "machine.kind" in m.entity.facts
        }
        unsure = fleet if kind == "server" else chosen
        chosen = [m for m in fleet if kinds.get(m.key) == kind] or [m for m in unsure if m.key not in kinds]
    if len(chosen) > 1:
        ask_which(reply, chosen)
        return []
    return await _describe(reply, chosen)


async def _named_machines(reply: Reply) -> list[Machine] | None:
    """A component that is named stands for its machine with nothing else in it. None if a name is neither."""
    hosts = [s.listing for bearers in reply.named for s in bearers if is_machine(s.listing)]
    parts = []
    for bearers in reply.named:
        listings = [subject.listing for subject in bearers if subject.listing.machine]
        here = {host.key for host in hosts} or ({reply.view.own_key} if reply.reading.has("machine") else None)
        listings = [listing for listing in listings if here is None or listing.machine in here]
        if len(named := listings or [s.listing for s in bearers if is_machine(s.listing)]) != 1:
            return [] if named and ask_which(reply, named) else None
        parts += [listing for listing in listings if listing not in parts]
    if not parts:
        return await _describe(reply, hosts)
    machines = [
        await reply.view.store.machines.describe(reply.view.caller, part.machine or "", reply.as_of) for part in parts
    ]
    return [
        replace(m, components=[c for c in m.components if c.key == part.key])
        for m, part in zip(machines, parts, strict=True)
    ]


async def tell_hardware(reply: Reply, asked: Sequence[Hardware]) -> bool:
    has = reply.reading.has
    types = [s.listing.entity_type for bearers in reply.named for s in bearers if s.listing.machine]
    for item in asked:
        item.part = item.part or next((kind for kind in types if kind in COMPONENT_TYPES), "")
    if types and {item.part.partition(":")[0] for item in asked} != set(types):
        return False
    # "My temperature" and "my health" are not the computer's.
    is_bare = any(
        not item.part
        and not {"cores", "threads", "vram", "cuda", "overview", "hostname", "l3", "free"} & set(item.aspects)
        for item in asked
    )
    if not is_about_own(reply, asked) or (is_bare and not reply.named and not has("machine")):
        return False
    wanted = [wanted_by(item, reply.reading) for item in asked]
    if not all(wanted):
        return False
    machines = await _named_machines(reply) if reply.named else await meant_machines(reply, asked)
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
            where = await _describe(reply, reply.view.directory.machines)  # "my HDD", when only another machine has one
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
