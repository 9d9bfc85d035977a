"""Where a collector's input comes from: the running machine, or a folder of output captured on one.

The root timer runs this file too, so it keeps to Python 3.9's own library.
"""

from __future__ import annotations

import io
import os
import shutil
import signal
import subprocess
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collectors.snapshot import Status

# A systemd user unit has no sbin folder on its PATH.
SBIN = ("/usr/local/sbin", "/usr/sbin", "/sbin")
MAX_CAPTURE_BYTES = 16 * 2**20


class Unavailable(Exception):
    """A collector could not read something. The message says why, and what to do."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status: Status = status


@dataclass(frozen=True)
class Tool:
    command: tuple[str, ...]
    package: str
    capture_file: str = ""


class Source(ABC):
    """Files are read under `root`, so the same code reads a machine and a copy of its `etc`, `proc` and `sys`."""

    root: Path

    @abstractmethod
    def output(self, tool: Tool) -> str:
        """What the tool printed. Raises Unavailable."""


class Capture(Source):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = folder / "root"

    def output(self, tool: Tool) -> str:
        if not (file := self.folder / tool.capture_file).exists():
            raise Unavailable("absent", f"The capture has no {tool.capture_file}.")
        # The shell leaves an empty file where a tool is missing. It does not say that the hardware is gone.
        if not (text := read_captured(file)).strip():
            raise Unavailable("absent", f"The capture's {tool.capture_file} is empty.")
        return text


def read_captured(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > MAX_CAPTURE_BYTES:
        raise Unavailable("failed", f"{file.name} must be a file of at most {MAX_CAPTURE_BYTES // 2**20} MiB.")
    return decode(file.read_bytes()).replace("\u00a0", " ")  # as pasted from a web page


class Live(Source):
    def __init__(self, timeout: float, root: Path = Path("/")) -> None:
        self.timeout = timeout
        self.root = root
        # LANGUAGE outranks LC_ALL=C.UTF-8 in gettext, so it goes and the locale is plain C.
        self._environment = {name: value for name, value in os.environ.items() if name != "LANGUAGE"} | {"LC_ALL": "C"}
        self._locks: dict[Tool, threading.Lock] = defaultdict(threading.Lock)
        self._results: dict[Tool, str | Unavailable] = {}

    def output(self, tool: Tool) -> str:
        """A tool runs once, however many collectors read it."""
        with self._locks[tool]:
            if tool not in self._results:
                try:
                    self._results[tool] = _checked(self.run(tool.command, tool.package))
                except Unavailable as problem:
                    self._results[tool] = problem
        if isinstance(result := self._results[tool], Unavailable):
            raise result
        return result

    def find(self, name: str) -> str | None:
        return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *SBIN]))

    def run(self, command: Sequence[str], package: str) -> subprocess.CompletedProcess[str]:
        """Run a tool to its end, whatever its exit status."""
        name = command[0]
        if (program := self.find(name)) is None:
            raise Unavailable("absent", f"{name} is not installed. Install {package}.")
        process = subprocess.Popen(
            [program, *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self._environment,
            start_new_session=True,
        )
        try:
            out, err = process.communicate(timeout=self.timeout)
        except subprocess.TimeoutExpired:
            # A tool stuck in the kernel outlives even SIGKILL, so the collection does not wait for it.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            threading.Thread(target=process.communicate, daemon=True).start()
            advice = f'Run "{" ".join(command)}" to see where it stops, or raise LKR_TOOL_TIMEOUT.'
            raise Unavailable("failed", f"{name} gave no answer in {self.timeout:g} s. {advice}") from None
        return subprocess.CompletedProcess(command, process.returncode, decode(out), decode(err))


def _checked(done: subprocess.CompletedProcess[str]) -> str:
    if done.returncode == 0:
        return done.stdout
    said = (done.stderr.strip() or done.stdout.strip()).partition("\n")[0][:300].rstrip(".") or "no message"
    status: Status = "denied" if is_denial(said) else "failed"
    advice = f'Run "{" ".join(done.args)}" to see more.'
    raise Unavailable(status, f"{done.args[0]} ended with status {done.returncode}: {said}. {advice}")


def is_denial(message: str) -> bool:
    return "Permission denied" in message or "Operation not permitted" in message


def decode(content: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()


def text_of(path: Path) -> str | None:
    """A kernel file's text, or None if it is missing, unreadable or empty, as such files often are."""
    try:
        return decode(path.read_bytes()).strip(" \t\n\0") or None
    except OSError:
        return None


def number_in(path: Path) -> int | None:
    text = text_of(path) or ""
    return int(text) if text.removeprefix("-").isdecimal() else None


def link_name(path: Path) -> str | None:
    """The last part of a link's target. Read as text, a link in a capture cannot lead into the live machine."""
    return path.readlink().name if path.is_symlink() else None


def assignments(text: str | None) -> dict[str, str]:
    """The NAME=value lines of a uevent or udev file."""
    return dict(line.split("=", 1) for line in (text or "").splitlines() if "=" in line)
