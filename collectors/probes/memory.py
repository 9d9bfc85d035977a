"""Memory and swap."""

import re
import warnings

import psutil

from collectors.finding import Finding, RawFacts
from collectors.source import Source, Unavailable, assignments, text_of


def collect(source: Source) -> Finding:
    meminfo = text_of(source.root / "proc/meminfo")
    if meminfo is None:
        raise Unavailable("absent", "There is no /proc/meminfo.")
    warnings.filterwarnings("ignore", r".*memory stats couldn't be determined", RuntimeWarning)
    own_proc, psutil.PROCFS_PATH = psutil.PROCFS_PATH, str(source.root / "proc")
    try:
        memory = psutil.virtual_memory()
        # Without this line in the file, psutil would ask the running kernel instead.
        swap = psutil.swap_memory() if "SwapFree:" in meminfo else None
    finally:
        psutil.PROCFS_PATH = own_proc
    return Finding(
        {
            "memory.total_bytes": memory.total,
            "memory.available_bytes": memory.available,
            "swap.total_bytes": swap.total if swap else None,
            "swap.used_bytes": swap.used if swap and swap.total else None,
            **_modules(assignments(text_of(source.root / "run/udev/data/+dmi:id"))),
        }
    )


def _modules(dmi: dict[str, str]) -> RawFacts:
    """What is installed, which is more than the kernel can use. udev copies it from DMI for anyone to read."""
    slots = [
        name.removesuffix("SIZE")
        for name, size in dmi.items()
        if re.fullmatch(r"E:MEMORY_DEVICE_\d+_SIZE", name) and size.isdecimal() and int(size)
    ]
    if not slots:
        return {}
    kind = dmi.get(f"{slots[0]}TYPE", "")
    speed = dmi.get(f"{slots[0]}CONFIGURED_SPEED_MTS", "")
    return {
        "memory.installed_bytes": sum(int(dmi[f"{slot}SIZE"]) for slot in slots),
        "memory.modules": len(slots),
        "memory.kind": kind if "DDR" in kind else None,
        "memory.speed_mts": int(speed) if speed.isdecimal() else None,
    }
