"""Temperatures and fans, from the kernel's hwmon files.

Not through psutil, which merges two chips of one name, and reads every file: those of a sleeping disk too.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from collectors.finding import Finding, Part
from collectors.smart.query import block_names
from collectors.source import Source, Unavailable, link_name, number_in, text_of

COVERS = ("cpu.temperature_c", "sensor", "sensor.temperature_c", "fan", "fan.speed_rpm")
# "chip label" of the sensors that measure the processor, the most exact first. Tctl has an offset on some Ryzens.
CPU_SENSORS = (
    r"coretemp (Package|Physical) id",
    r"(k10temp|zenpower) Tdie",
    r"(k10temp|zenpower) (Tctl|temp1)",
    r"coretemp|k8temp|x86_pkg_temp",
    r"(cpu|soc|package)\d*[-_]thermal",
)


def collect(source: Source) -> Finding:
    chips = sorted(source.root.glob("sys/class/hwmon/hwmon*"), key=os.path.realpath)
    zones = sorted(source.root.glob("sys/class/thermal/thermal_zone*"))
    if not chips and not zones:
        raise Unavailable("absent", "The kernel shows no sensors. A virtual machine has none.")
    parts = [part for chip in chips for part in _of_chip(chip, source.root)]
    if _cpu_temperature(parts) is None:  # on many ARM boards, only a thermal zone has it
        known = {str(part.facts.get("chip")) for part in parts}
        parts += [part for part in map(_of_zone, zones) if str(part.facts["chip"]).replace("-", "_") not in known]
    return Finding({"cpu.temperature_c": _cpu_temperature(parts)}, parts)


def _of_chip(folder: Path, root: Path) -> Iterator[Part]:
    chip = text_of(folder / "name")
    # Reading drivetemp restarts some disks' spin-down timer. SMART has the same temperature.
    if chip is None or chip == "drivetemp":
        return
    device = link_name(folder / "device") or ""
    awake = text_of(folder / "device/power/runtime_status") != "suspended"
    # hwmon and nvme numbers change from boot to boot, and a PCI address does not.
    address = "".join(re.findall(r"[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\.\d", os.path.realpath(folder))[-1:])
    for file in sorted([*folder.glob("temp*_input"), *folder.glob("fan*_input")]):
        channel = file.name.removesuffix("_input")
        label = text_of(folder / f"{channel}_label") or channel
        value = number_in(file) if awake and text_of(folder / f"{channel}_fault") != "1" else None
        kind, reading = (
            ("fan", {"speed_rpm": value})
            if channel.startswith("fan")
            else ("sensor", {"temperature_c": _celsius(value)})
        )
        name = f"{device if chip == 'nvme' and device else chip} {label}"
        yield Part(kind, name, {"chip": chip, "label": label, **reading}, identity=f"{chip} {address} {channel}")
        if (chip, channel) == ("nvme", "temp1") and (degrees := _celsius(value)):  # this needs no privilege
            for disk in block_names(root, device):
                yield Part("disk", disk, {"temperature_c": round(degrees)}, None, (f"name:{disk}",))


def _of_zone(folder: Path) -> Part:
    chip = text_of(folder / "type") or folder.name
    facts = {"chip": chip, "label": "temp1", "temperature_c": _celsius(number_in(folder / "temp"))}
    return Part("sensor", chip, facts, identity=f"zone {chip}")


def _celsius(thousandths: int | None) -> float | None:
    """An input with nothing wired to it reads 0, -1, -128 or 127."""
    return thousandths / 1000 if thousandths and 0 < thousandths < 127_000 else None


def _cpu_temperature(parts: list[Part]) -> int | None:
    for pattern in CPU_SENSORS:
        readings = [part.facts.get("temperature_c") for part in parts if re.match(pattern, part.name)]
        if known := [reading for reading in readings if isinstance(reading, float)]:
            return round(max(known))
    return None
