"""PCI devices: from sysfs, which every machine has, and from lspci, which knows their names."""

import re
from dataclasses import dataclass
from pathlib import Path

from collectors.source import Source, Tool, Unavailable, assignments, text_of

LSPCI = Tool(("lspci", "-vnn"), "pciutils", "lspci.txt")
VENDORS = {
    "1002": "AMD",
    "10de": "NVIDIA",
    "8086": "Intel",
    "10ec": "Realtek",
    "14e4": "Broadcom",
    "14c3": "MediaTek",
    "168c": "Qualcomm Atheros",
    "17cb": "Qualcomm",
    "15b3": "Mellanox",
    "1d6a": "Aquantia",
    "1a03": "ASPEED",
}
_HEADING = re.compile(
    r"(?P<slot>[0-9a-f:]+\.\d) .*? \[(?P<class>[0-9a-f]{4})]: (?P<name>.*) \[(?P<id>[0-9a-f]{4}:[0-9a-f]{4})]"
)
_COMPANY = re.compile(
    r"^.*?(?:\[AMD(?:/ATI)?]|Corporation|Corp\.|Co\., Ltd\.|subsidiaries|Technologies|Atheros|Inc\.?) "
)


@dataclass
class PciDevice:
    slot: str
    device_class: str
    id: str  # vendor:device
    driver: str | None
    name: str | None = None

    @property
    def model(self) -> str | None:
        """The name without the company's legal form: "NVIDIA Corporation TU117M" is "NVIDIA TU117M"."""
        vendor = VENDORS.get(self.id[:4])
        name = f"{vendor} {_COMPANY.sub('', self.name)}" if vendor and self.name else self.name
        # lspci calls what its list lacks "Device".
        return f"{name} {self.id}" if name and name.endswith("Device") else name


def full_slot(slot: str) -> str:
    """One spelling for 01:00.0, 0000:01:00.0 and 00000000:01:00.0."""
    *domain, bus, rest = slot.lower().split(":")
    return f"{int(domain[0], 16) if domain else 0:04x}:{bus}:{rest}"


def parse_lspci(text: str) -> list[PciDevice]:
    devices = []
    for block in re.split(r"\n(?=\S)", text):
        if heading := _HEADING.match(block):
            driver = re.search(r"Kernel driver in use: (\S+)", block)
            slot = full_slot(heading["slot"])
            devices.append(
                PciDevice(slot, heading["class"], heading["id"], driver[1] if driver else None, heading["name"])
            )
    if text.strip() and not devices:
        raise Unavailable("failed", 'lspci listed no device with its ids. It must be run as "lspci -vnn".')
    return devices


def from_uevent(folder: Path) -> PciDevice | None:
    fields = assignments(text_of(folder / "uevent"))
    if "PCI_SLOT_NAME" not in fields:
        return None
    device_class = fields["PCI_CLASS"].zfill(6)[:4].lower()
    return PciDevice(fields["PCI_SLOT_NAME"], device_class, fields["PCI_ID"].lower(), fields.get("DRIVER"))


def pci_devices(source: Source, device_class: str) -> tuple[dict[str, PciDevice], Unavailable | None]:
    """The devices of a class by slot, and why they have no names if they have none."""
    folder = source.root / "sys/bus/pci/devices"
    devices = [device for path in sorted(folder.glob("*")) if (device := from_uevent(path))]
    problem = None
    try:
        devices += parse_lspci(source.output(LSPCI))
    except Unavailable as error:
        # A board with no PCI bus has nothing for lspci to name.
        problem = error if devices or not (source.root / "sys/class").is_dir() else None
    return {device.slot: device for device in devices if device.device_class.startswith(device_class)}, problem
