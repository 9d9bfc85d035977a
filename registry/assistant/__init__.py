"""What every front end shares, so that no rule is written twice."""

import asyncio
from collections.abc import Sequence

from registry.answer import Formatter
from registry.enrich.sensitivity import sensitivity_of
from registry.model.access import Caller, Right
from registry.model.answer import Answer, Question
from registry.model.memory import Memory, NewMemory, Sensitivity
from registry.store import Store

# Checking this much text takes about as long as handing it to a thread.
CHECKED_IN_PLACE = 2000


class Assistant:
    def __init__(self, store: Store, own_machine: str) -> None:
        self._store = store
        self._formatter = Formatter(store, own_machine)

    async def remember(self, caller: Caller, items: Sequence[NewMemory]) -> list[Memory]:
        """Store the texts at once. A secret is marked now, so that it is never readable while it awaits analysis."""
        caller.require(Right.USE_MEMORIES)

        def mark() -> list[tuple[NewMemory, Sensitivity]]:
            return [(item, sensitivity_of(item.text)) for item in items]

        is_short = sum(len(item.text) for item in items) <= CHECKED_IN_PLACE
        return await self._store.memories.save(caller, mark() if is_short else await asyncio.to_thread(mark))

    async def answer(self, caller: Caller, question: Question) -> Answer:
        return await self._formatter.answer(caller, question)
