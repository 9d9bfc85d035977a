"""What every front end shares, so that no rule is written twice."""

from collections.abc import Sequence

from registry.answer import Formatter
from registry.enrich.sensitivity import sensitivity_of
from registry.language.effort import map_politely
from registry.model.access import Caller, Right
from registry.model.answer import Answer, Question
from registry.model.memory import Memory, NewMemory
from registry.store import Store


class Assistant:
    def __init__(self, store: Store, own_machine: str) -> None:
        self._store = store
        self._formatter = Formatter(store, own_machine)

    async def remember(self, caller: Caller, items: Sequence[NewMemory]) -> list[Memory]:
        """Store the texts at once. A secret is marked now, so that it is never readable while it awaits analysis."""
        caller.require(Right.USE_MEMORIES)
        marks = await map_politely(sensitivity_of, [item.text for item in items], len)
        return await self._store.memories.save(caller, list(zip(items, marks, strict=True)))

    async def answer(self, caller: Caller, question: Question) -> Answer:
        return await self._formatter.answer(caller, question)
