"""One process uses a data folder at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from collectors.errors import Failure
from collectors.files import locked


@contextmanager
def folder_lock(folder: Path, advice: str) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(locked(folder / "service.lock", wait=False))
        except BlockingIOError:
            raise Failure(f"Another lkr serve is using {folder}. {advice}") from None
        yield
