"""Has the LLM sort the owner's imported turns again, a turn at a time, so that nothing waits long behind it."""

import asyncio
from functools import partial

from registry.enrich.model import category_by
from registry.enrich.sensitivity import sensitivity_of
from registry.model.chat import Kept, Turn
from registry.model.errors import ModelFailure, ModelUnreachable, ServerFault
from registry.model.names import MAX_TEXT_CHARACTERS
from registry.providers.llm import LLM, MaySend, Withdrawn
from registry.store import Store
from registry.store.narrative.jobs import backoff
from registry.worker.loop import forever, sleep_until, until_leading

MOST_FAULTS = 4
SHORTEST = 7  # characters. What is shorter is a greeting or a nod.


async def keep_sorted(store: Store, llm: LLM) -> None:
    failures = 0

    async def step() -> None:
        nonlocal failures
        await until_leading(store, "sorting")
        store.sortings.added.clear()
        if (unsorted := await store.sortings.next()) is None:
            await sleep_until(None, store.sortings.added)
            return
        try:
            kept = (
                await _verdict(llm, unsorted.turn, partial(store.sortings.may_send, unsorted))
                if unsorted.turn
                else None
            )
        except Withdrawn:
            return
        except ModelFailure as error:
            failures += 1
            if isinstance(error, ModelUnreachable) or (isinstance(error, ServerFault) and failures < MOST_FAULTS):
                await asyncio.sleep(backoff(failures).total_seconds())
                return
            kept = None  # the rules' verdict stands
        failures = 0
        await store.sortings.finish(unsorted, kept)

    await forever("Sorting by the LLM", step)


async def _verdict(llm: LLM, turn: Turn, may_send: MaySend) -> Kept | None:
    if SHORTEST <= len(turn.text) <= MAX_TEXT_CHARACTERS and (category := await category_by(llm, turn.text, may_send)):
        return Kept(turn.id, category, await asyncio.to_thread(sensitivity_of, turn.text))
    return None
