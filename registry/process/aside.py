"""Heavy work on text, in a process of its own. In a thread it would slow every request."""

import asyncio
import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable, Sequence

from registry.process.modules import python_module
from registry.process.slices import Item, Result, map_politely

FEWEST_CHARACTERS = 50_000  # for less, starting a process takes longer than the work
IDLE_SECONDS = 5
_LENGTH = 8


def _framed(value: object) -> bytes:
    return len(content := pickle.dumps(value)).to_bytes(_LENGTH) + content


class Aside:
    """The process starts when there is work, and ends when there has been none for a while."""

    def __init__(self, niceness: int = 19) -> None:
        self._command = [*python_module(__name__), str(niceness)]
        self._process: asyncio.subprocess.Process | None = None
        self._ending: asyncio.TimerHandle | None = None
        self._turn = asyncio.Lock()

    async def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], size: Callable[[Item], int]
    ) -> list[Result]:
        """`run`, unless there is too little to do."""
        if not items or (self._process is None and sum(map(size, items)) < FEWEST_CHARACTERS):
            return await map_politely(work, items, size)
        return await self.run(work, items)

    async def run(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """`work` is a function of a module. If it fails, this raises EOFError."""
        async with self._turn:
            if self._ending:
                self._ending.cancel()
            if self._process is None or self._process.returncode is not None:
                pipe = asyncio.subprocess.PIPE
                self._process = await asyncio.create_subprocess_exec(*self._command, stdin=pipe, stdout=pipe)
            assert self._process.stdin
            assert self._process.stdout
            try:
                self._process.stdin.write(_framed((work, items)))
                length = int.from_bytes(await self._process.stdout.readexactly(_LENGTH))
                results: list[Result] = pickle.loads(await self._process.stdout.readexactly(length))
            except BaseException:
                self.close()
                raise
            self._ending = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.close)
            return results

    def close(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
        self._process = None


def _serve() -> None:
    os.nice(int(sys.argv[1]))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the service ends it
    logging.disable()
    sys.excepthook = lambda kind, *_: print(kind.__name__, file=sys.stderr)  # a message may quote the text
    while length := sys.stdin.buffer.read(_LENGTH):
        work, items = pickle.loads(sys.stdin.buffer.read(int.from_bytes(length)))
        sys.stdout.buffer.write(_framed([work(item) for item in items]))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
