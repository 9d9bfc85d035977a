"""The machine's make, its mainboard and its firmware, from DMI or the device tree."""

import re

from collectors.finding import Finding
from collectors.source import Source, Unavailable, number_in, text_of

COVERS = ("machine.", "board.", "bios.")
# What a board's maker leaves for the builder to fill in.
_PLACEHOLDER = re.compile(
    r"(?i)to be filled.*|default string|system (product name|manufacturer|version)|not (specified|applicable|available)"
    r"|type\d.*|o\.?e\.?m\.?|none|unknown|n/a|x\.x|0+|0?123456789"
)
# SMBIOS chassis types.
KINDS = {
    "desktop": (3, 4, 5, 6, 7, 13, 15, 16, 24, 34, 35, 36),
    "laptop": (8, 9, 10, 14, 30, 31, 32),
    "server": (17, 23, 25, 28, 29),
}


def collect(source: Source) -> Finding:
    folders = (source.root / "sys/class/dmi/id", source.root / "sys/devices/virtual/dmi/id")
    dmi = next((folder for folder in folders if folder.is_dir()), None)
    if dmi is None:
        trees = ("sys/firmware/devicetree/base/model", "proc/device-tree/model")
        if model := next(filter(None, (text_of(source.root / file) for file in trees)), None):
            return Finding({"machine.model": model, "board.model": model})
        raise Unavailable("absent", "The firmware does not name the machine: there is no DMI and no device tree.")

    def field(name: str) -> str | None:
        text = text_of(dmi / name)
        return None if text is None or _PLACEHOLDER.fullmatch(text) else text

    vendor, chassis = field("sys_vendor"), number_in(dmi / "chassis_type")
    date = re.fullmatch(r"(\d\d)/(\d\d)/(\d{4})", field("bios_date") or "")
    return Finding(
        {
            "machine.vendor": vendor,
            # Lenovo's product name is an order code, and its "version" is the name on the lid.
            "machine.model": (vendor == "LENOVO" and field("product_version")) or field("product_name"),
            "machine.kind": next((kind for kind, types in KINDS.items() if chassis in types), None),
            "board.vendor": field("board_vendor"),
            "board.model": field("board_name"),
            "bios.vendor": field("bios_vendor"),
            "bios.version": field("bios_version"),
            "bios.date": f"{date[3]}-{date[1]}-{date[2]}" if date else None,
        },
        identifiers=[field(name) for name in ("product_serial", "board_serial", "chassis_serial")],
    )
