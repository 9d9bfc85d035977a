"""Runs one of this installation's modules in a process of its own."""

import asyncio
import sys
from collections.abc import Callable, Mapping


def python_module(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


async def run_module(
    module: str, *, env: Mapping[str, str] | None = None, on_line: Callable[[str], None] | None = None
) -> str | None:
    """None if it succeeds, and else the last line of its errors. It is killed if this is cancelled."""
    process = await asyncio.create_subprocess_exec(
        *python_module(module),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE if on_line else asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        env=env,
    )
    try:
        if on_line and process.stdout:
            async for line in process.stdout:
                on_line(line.decode().strip())
        _, said = await process.communicate()
    except asyncio.CancelledError:
        process.kill()
        await process.wait()
        raise
    return said.decode(errors="replace").strip().rpartition("\n")[2] if process.returncode else None
