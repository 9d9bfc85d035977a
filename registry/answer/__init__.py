"""A question to text, from facts alone. What cannot be answered with certainty is declined."""

from registry.answer.question import normal, read
from registry.answer.wording import Writer
from registry.language.text import language_of
from registry.model.access import Caller
from registry.model.answer import Answer, Question
from registry.store import Store

DECLINED = Answer(False, "", [])


class Formatter:
    def __init__(self, store: Store, own_machine: str) -> None:
        self._store = store
        self._own_machine = own_machine

    async def answer(self, caller: Caller, question: Question) -> Answer:
        machines = await self._store.machines.all(caller)
        names = {
            normal(name): machine.key for machine in machines for name in (*machine.aliases, machine.name, machine.key)
        }
        reading = read(question.question, names)
        if reading is None or (key := reading.machine or self._own_machine) not in names.values():
            return DECLINED
        machine = await self._store.machines.describe(caller, key)
        writer = Writer(machine, question.language or language_of(question.question))
        return (writer.facts(reading.asked) if reading.asked else writer.overview()) or DECLINED
