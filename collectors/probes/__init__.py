"""The collectors. Each copies an allow-list of fields from what it reads; nothing is passed through wholesale."""

from collections.abc import Callable
from typing import NamedTuple

from collectors.finding import Finding
from collectors.probes import board, cpu, disks, filesystems, gpu, memory, network, nvidia, sensors, smart, system
from collectors.source import Source


class Collector(NamedTuple):
    name: str
    collect: Callable[[Source], Finding]
    covers: tuple[str, ...] = ()


# Where two describe one component, the first gives its identity and name, and the later one's facts win.
COLLECTORS = (
    Collector("os", system.collect_os, ("os.",)),
    Collector("kernel", system.collect_kernel, ("kernel.",)),
    Collector("board", board.collect, board.COVERS),
    Collector("cpu", cpu.collect, cpu.COVERS),
    Collector("memory", memory.collect, ("memory.", "swap.")),
    Collector("disks", disks.collect, ("disk", "disk.partition")),
    Collector("smart", smart.collect, ("disk",)),
    Collector("filesystems", filesystems.collect, ("filesystem",)),
    Collector("sensors", sensors.collect, sensors.COVERS),
    Collector("gpu", gpu.collect, ("gpu",)),
    Collector("nvidia", nvidia.collect, ("gpu",)),
    Collector("network", network.collect, ("network_adapter", "network_adapter.link_")),
)
