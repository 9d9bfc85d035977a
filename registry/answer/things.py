"""Answers about any entity: its facts, relations and changes, and which there are."""

from collections.abc import Sequence

from registry.answer.directory import Subject, is_machine
from registry.answer.hardware import Target
from registry.answer.history import History
from registry.answer.machines import tell_fleet, tell_hardware
from registry.answer.reading import Hardware
from registry.answer.reading.attributes import Attribute
from registry.answer.reply import Reply, ask_which, tell_values
from registry.answer.scope import is_about_own, meant_machines
from registry.answer.writing import MOST_ROWS
from registry.answer.writing.values import label_in, plain
from registry.model.knowledge import Relation


async def tell_attributes(reply: Reply, attributes: Sequence[Attribute]) -> bool:
    groups, found = reply.named or [reply.unnamed], []
    for attribute in attributes:
        if attribute.is_relation:
            if not _tell_relations(reply, attribute.name, groups):
                return False
            continue
        for bearers in groups:
            having = [subject for subject in bearers if attribute.name in subject.entity.facts]
            if len(having) != 1:
                return bool(having) and ask_which(reply, [subject.listing for subject in having])
            found.append(Target(having[0].entity, having[0].entity, attribute.name, attribute.name))
    return not found or await tell_values(reply, sorted(found, key=lambda target: target.owner.reference))


def _tell_relations(reply: Reply, predicate: str, groups: Sequence[Sequence[Subject]]) -> bool:
    """With two names, the question is whether the one is so related to the other."""
    ends = [{subject.entity.reference for subject in bearers} for bearers in groups]
    found = [relation for subject in groups[0] for relation in subject.relations if relation.predicate == predicate]
    if reply.reading.is_incoming is not None and len(groups) == 1:
        found = [
            relation
            for relation in found
            if (relation.object if reply.reading.is_incoming else relation.subject) in ends[0]
        ]
    found = [relation for relation in found if all({relation.subject, relation.object} & end for end in ends)]
    if reply.is_history or not found:
        return False
    lines = [_relation(reply, relation) for relation in found]
    reply.writer.add_sentences(lines)
    return True


def _relation(reply: Reply, relation: Relation) -> str:
    writer, listed = reply.writer, reply.view.directory.by_reference
    writer.cite(relation.subject, relation.predicate, relation.object, relation.confirmed_at)
    subject, value = (plain(listed[end].name if end in listed else end) for end in (relation.subject, relation.object))
    label = label_in(writer.language, relation.predicate, relation.labels)
    return writer.say("relation", subject=subject, label=label, value=value)


async def tell_changes(reply: Reply) -> bool:
    has = reply.reading.has
    if has("before", "when") and not reply.since:
        return False
    if reply.named or not has("machine"):
        entities = [subject.entity for bearers in reply.named for subject in bearers]
        if not entities and has("own", "this") and reply.reading.asked:
            entities = [machine.entity for machine in await meant_machines(reply, None)]
    else:
        entities = [machine.entity for machine in await meant_machines(reply, None)] if is_about_own(reply, []) else []
    for entity in entities:
        await History(reply.view.store, reply.view.caller, reply.writer).tell_changes(entity, reply.since)
    return bool(entities)


async def tell_about(reply: Reply) -> bool:
    """No attribute is named: the question is about a thing as a whole, or about which there are."""
    has, subjects = reply.reading.has, [subject for bearers in reply.named for subject in bearers]
    if reply.is_history or has("where", "when", "run", "doing", "clock", "most", "least", "doer"):
        return False
    if has("type") and not subjects:
        return has("own", "mine", "all") and _tell_of_type(reply, reply.reading.marks["type"])
    if has("machine") and not subjects:
        is_list = reply.reading.marks["machine"] == "many" or has("all", "count", "exists")
        if is_list and (has("own", "mine") or has("all")):
            return tell_fleet(reply)
        return has("own", "this", "mine") and await tell_hardware(reply, [Hardware("", [], [])])
    if not has("about") or (not subjects and not has("own")):
        return False
    if subjects and all(is_machine(subject.listing) for subject in subjects):
        return await tell_hardware(reply, [Hardware("", [], [])])
    for subject in subjects or reply.unnamed:
        entity = subject.entity
        reply.writer.facts([Target(entity, entity, key, key) for key in entity.facts])
        if subject.relations:
            reply.writer.add(*(f"- {_relation(reply, relation)}" for relation in subject.relations))
    return True


def _tell_of_type(reply: Reply, entity_type: str) -> bool:
    writer = reply.writer
    names = [plain(listing.name) for listing in reply.view.directory.listings if listing.entity_type == entity_type]
    shown = writer.listed([*names[:MOST_ROWS], *["…"] * (len(names) > MOST_ROWS)])
    writer.add(writer.say("of_type", label=label_in(writer.language, entity_type, []), names=shown, count=len(names)))
    return not reply.as_of
