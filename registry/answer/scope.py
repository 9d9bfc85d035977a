"""Which machines a question is about."""

from collections.abc import Sequence

from msgspec.structs import replace

from registry.answer.directory import is_machine
from registry.answer.reading import Hardware
from registry.answer.reply import Reply, ask_which
from registry.model.knowledge import Listing
from registry.model.machine import Machine

# Nobody asks these of hardware in general, so they are about the owner's even with no "my".
_STATES = {"temperature", "free", "health", "trouble", "hours", "used"}


def is_about_own(reply: Reply, asked: Sequence[Hardware]) -> bool:
    has = reply.reading.has
    is_state = any(item.part and _STATES.intersection(item.aspects) for item in asked)
    if reply.named or has("own") or (has("machine") and has("this")):
        return True
    if has("this") or (has("generic") and not has("mine")) or (has("definition") and not has("mine")):
        return False
    is_some_machine = has("machine") and has("definite", "language", "all", "which")
    return has("mine") or is_state or is_some_machine or (has("change") and has("when") and has("definite", "language"))


async def describe(reply: Reply, listings: Sequence[Listing]) -> list[Machine]:
    return [
        await reply.view.store.machines.describe(reply.view.caller, listing.key, reply.as_of) for listing in listings
    ]


async def meant_machines(reply: Reply, asked: Sequence[Hardware] | None) -> list[Machine]:
    """Those that a question with no name in it is about. It asks which, if it cannot tell."""
    has, fleet, kind = reply.reading.has, reply.view.directory.machines, reply.reading.marks.get("machine")
    own = [machine for machine in fleet if machine.key == reply.view.own_key]
    is_search = any({"health", "trouble"} & set(item.aspects) for item in asked or ()) and kind is None
    if has("other"):
        return await describe(reply, [machine for machine in fleet if machine not in own])
    is_any = has("most", "least") or (has("all") and (kind is None or has("language") or not has("own", "this")))
    if kind == "many" or is_any or (has("which") and kind == "" and not has("own", "this", "mine")):
        return await describe(reply, fleet)
    if is_search and not any(item.part.partition(":")[2] for item in asked or ()) and not has("this"):
        return await describe(reply, fleet)
    chosen = own or (fleet if len(fleet) > 1 else [])  # the only other machine is still not "my PC"
    if kind and not has("this"):
        kinds = {
            m.entity.key: m.entity.facts["machine.kind"].value
            for m in await describe(reply, fleet)
            if "machine.kind" in m.entity.facts
        }
        unsure = fleet if kind == "server" else chosen
        chosen = [m for m in fleet if kinds.get(m.key) == kind] or [m for m in unsure if m.key not in kinds]
    if len(chosen) > 1:
        ask_which(reply, chosen)
        return []
    return await describe(reply, chosen)


async def named_machines(reply: Reply) -> list[Machine] | None:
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
        return await describe(reply, hosts)
    machines = [
        await reply.view.store.machines.describe(reply.view.caller, part.machine or "", reply.as_of) for part in parts
    ]
    return [
        replace(m, components=[c for c in m.components if c.key == part.key])
        for m, part in zip(machines, parts, strict=True)
    ]
