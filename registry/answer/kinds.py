"""Which kind of answer a question wants."""

from registry.answer.machines import tell_hardware
from registry.answer.reading import Hardware
from registry.answer.reading.attributes import Attribute
from registry.answer.reply import Reply
from registry.answer.things import tell_about, tell_attributes, tell_changes


async def tell(reply: Reply) -> bool:
    has, asked = reply.reading.has, reply.reading.asked
    if (has("change") and not has("past", "before")) or (has("since") and not (reply.since or has("when"))):
        return False
    hardware = [item for item in asked if isinstance(item, Hardware)]
    if has("change") and all(isinstance(i, Hardware) and not i.part and i.aspects in ([], ["overview"]) for i in asked):
        return await tell_changes(reply)
    if not asked:
        return await tell_about(reply)
    if hardware and has("when") and not reply.is_history:
        return False
    if len(hardware) < len(asked) and not (reply.named or has("own", "mine", "this")):
        return False
    attributes = [item for item in asked if isinstance(item, Attribute)]
    return (not attributes or await tell_attributes(reply, attributes)) and (
        not hardware or await tell_hardware(reply, hardware)
    )
