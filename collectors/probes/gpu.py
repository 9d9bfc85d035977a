"""Graphics devices of every vendor, as the PCI bus and the kernel's drivers show them."""

import re
from pathlib import Path

from collectors.finding import Finding, Part
from collectors.probes.pci import PciDevice, pci_devices
from collectors.source import Source, assignments, number_in, text_of

DISPLAY_CLASS = "03"
AMD, NVIDIA = "1002", "10de"
# Where amdgpu, and Intel's xe and i915 on a card with memory of its own, give its size.
VRAM_FILES = ("mem_info_vram_total", "tile0/physical_vram_size_bytes", "drm/card*/lmem_total_bytes")


def collect(source: Source) -> Finding:
    devices, problem = pci_devices(source, DISPLAY_CLASS)
    on_bus = [_card(device, source.root) for device in devices.values()]
    parts = on_bus + _on_chip(source.root)
    for number, part in enumerate(parts):
        part.name = f"gpu{number}"
    return Finding(parts=parts, problem=problem)


def _card(device: PciDevice, root: Path) -> Part:
    folder = root / "sys/bus/pci/devices" / device.slot
    sizes = (number_in(file) for pattern in VRAM_FILES for file in folder.glob(pattern))
    # Reading a sensor would power up a laptop's sleeping card.
    awake = text_of(folder / "power/runtime_status") != "suspended"
    sensors = (number_in(file) for file in sorted(folder.glob("hwmon/hwmon*/temp1_input")) if awake)
    return Part(
        "gpu",
        device.slot,
        {
            "model": _radeon_name(device, folder, root) or device.model,
            "pci_id": device.id,
            "driver": device.driver,
            "memory_bytes": next(filter(None, sizes), None),
            # An integrated Radeon has little memory of its own, and runs models in what it may borrow.
            "shared_memory_bytes": number_in(folder / "mem_info_gtt_total"),
            "temperature_c": next((round(value / 1000) for value in sensors if value), None),
        },
        identity=device.id,  # not the slot, which is renumbered when another card is added
        handles=(f"slot:{device.slot}",),
        tentative=("model",) if device.id.startswith(NVIDIA) else (),  # nvidia-smi has the name that is on the box
    )


def _radeon_name(device: PciDevice, folder: Path, root: Path) -> str | None:
    """lspci knows a Radeon 780M as "Phoenix1". libdrm lists the retail name of each chip and revision."""
    revision = text_of(folder / "revision")
    if not device.id.startswith(AMD) or revision is None:
        return None
    listed = text_of(root / "usr/share/libdrm/amdgpu.ids") or ""
    name = re.search(rf"(?im)^{device.id[5:]},\s*{int(revision, 16):02x},\s*(.*\d.*)", listed)
    return name[1] if name else None


def _on_chip(root: Path) -> list[Part]:
    """The GPU of an ARM board is on no PCI bus."""
    parts = []
    for device in sorted(root.glob("sys/class/drm/renderD*/device")):
        fields = assignments(text_of(device / "uevent"))
        if model := fields.get("OF_COMPATIBLE_0"):
            parts.append(Part("gpu", model, {"model": model, "driver": fields.get("DRIVER")}, identity=model))
    return parts
