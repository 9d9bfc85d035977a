"""The tree of block devices."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from collectors.source import Source, Tool, Unavailable

# Only columns that util-linux 2.33 has, since one unknown column fails the whole call.
COLUMNS = "NAME,TYPE,SIZE,ROTA,TRAN,MODEL,SERIAL,WWN,FSTYPE,MOUNTPOINT"
LSBLK = Tool(("lsblk", "-J", "-b", "-o", COLUMNS), "util-linux", "lsblk.json")


class BlockDevice(Struct):
    name: str
    type: str
    size: int | None = None
    rota: bool | None = None
    tran: str | None = None
    model: str | None = None
    serial: str | None = None
    wwn: str | None = None
    fstype: str | None = None
    fssize: int | None = None
    fsused: int | None = None
    fsavail: int | None = None
    mountpoint: str | None = None
    mountpoints: list[str | None] = []
    children: "list[BlockDevice]" = []

    @property
    def is_disk(self) -> bool:
        # Compressed RAM, ZFS volumes, network devices and an eMMC's boot areas all call themselves disks.
        virtual = self.name.startswith(("zram", "ram", "zd", "nbd", "rbd", "drbd", "bcache")) or "boot" in self.name
        return self.type == "disk" and bool(self.size) and not virtual

    @property
    def mounts(self) -> list[str]:
        """Shortest first. Swap has "[SWAP]" in their place."""
        places = {place for place in (self.mountpoint, *self.mountpoints) if place and place.startswith("/")}
        return sorted(places, key=lambda place: (len(place), place))

    def walk(self) -> "Iterator[BlockDevice]":
        yield self
        for child in self.children:
            yield from child.walk()


class _Listing(Struct):
    blockdevices: list[BlockDevice]


def block_devices(source: Source) -> list[BlockDevice]:
    # Not strict: before 2.33 every value is a string, and the filesystem sizes are for longer.
    text = source.output(LSBLK).strip() or '{"blockdevices": []}'
    try:
        return msgspec.json.decode(text, type=_Listing, strict=False).blockdevices
    except msgspec.DecodeError:
        advice = 'It must be run as "lsblk -J -b -O".'
        raise Unavailable("failed", f"lsblk printed no list of devices with sizes in bytes. {advice}") from None
