"""Work on text, within the service's own process."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# About a millisecond of work. Handing less to a thread costs more than doing it.
SLICE_CHARACTERS = 2000


async def map_politely(
    work: Callable[[Item], Result], items: Sequence[Item], size: Callable[[Item], int]
) -> list[Result]:
    """Keep no request waiting: work in slices on the event loop, and on a long item in a thread."""
    results, spent = [], 0
    for item in items:
        if (characters := size(item)) > SLICE_CHARACTERS:
            results.append(await asyncio.to_thread(work, item))
            continue
        if (spent := spent + characters) > SLICE_CHARACTERS:
            spent = characters
            await asyncio.sleep(0)
        results.append(work(item))
    return results
