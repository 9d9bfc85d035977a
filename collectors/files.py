"""Files that only their owner can read, and that are never seen half written."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def move_into_place(draft: Path, path: Path) -> None:
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """An empty private file, which takes the path's place if all goes well."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        open(draft, "wb", opener=_open_private).close()
    except OSError as error:
        error.filename = path
        raise
    try:
        yield draft
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    private_folder(path.parent)
    with drafted(path) as draft:
        draft.write_bytes(content)


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock that ends with the process. Without `wait`, a held lock raises BlockingIOError."""
    private_folder(path.parent)
    with open(path, "ab", opener=_open_private) as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
