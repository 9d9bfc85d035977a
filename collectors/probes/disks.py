"""Disks as the kernel lists them. This needs no privilege and wakes nothing."""

from pathlib import Path

from collectors.finding import Finding, Part, RawFacts
from collectors.probes.lsblk import BlockDevice, block_devices
from collectors.snapshot import Value
from collectors.source import Source, text_of

MOST_PARTITIONS = 128


def collect(source: Source) -> Finding:
    finding = Finding()
    for disk in block_devices(source):
        if disk.is_disk:
            serial = serial_of(disk, source.root)
            finding.parts.append(_part(disk, serial))
            finding.identifiers += [serial, disk.wwn]
    return finding


def serial_of(disk: BlockDevice, root: Path) -> str | None:
    if disk.serial:  # udev may put the model in front
        return disk.serial.strip().removeprefix(f"{(disk.model or '').strip().replace(' ', '_')}_")
    # Without udev, lsblk has no serial for SATA. The kernel keeps the page that holds it, after a 4-byte header.
    page = root / "sys/block" / disk.name / "device/vpd_pg80"
    return "".join(filter(str.isprintable, text_of(page) or "")).lstrip("\ufffd").strip() or None


def _part(disk: BlockDevice, serial: str | None) -> Part:
    model = (disk.model or "").strip()
    identity = serial or disk.wwn or f"{disk.name} {model}"
    return Part(
        "disk",
        disk.name,
        {
            "model": model if " " in model else model.replace("_", " "),  # udev writes spaces as underscores
            "kind": _kind(disk),
            "capacity_bytes": disk.size,
            "transport": disk.tran,
            **_partitions(disk),
        },
        # An enclosure reports its own serial for whatever disk is in it.
        identity=f"{identity} {disk.size}" if disk.tran == "usb" else identity,
        handles=(f"serial:{serial}", f"name:{disk.name}") if serial else (f"name:{disk.name}",),
        tentative=("model", "kind"),  # SMART knows both better, but a sleeping disk gives none
    )


def _partitions(disk: BlockDevice) -> RawFacts:
    """By number, which holds when sda becomes sdb. Mount points include those inside LUKS, LVM or RAID."""
    partitions = [child for child in disk.children if child.type == "part"]
    facts: dict[str, Value | None] = {"partitions": len(partitions)}
    for partition in partitions[:MOST_PARTITIONS]:
        prefix = f"partition.{partition.name.removeprefix(disk.name).removeprefix('p')}"
        facts[f"{prefix}.size_bytes"] = partition.size
        facts[f"{prefix}.filesystem"] = partition.fstype
        facts[f"{prefix}.mount_points"] = [device.mounts[0] for device in partition.walk() if device.mounts][:256]
    return facts


def _kind(disk: BlockDevice) -> str | None:
    if disk.name.startswith("nvme"):
        return "nvme"
    # Virtual disks and USB bridges say that they rotate, whatever is behind them.
    if disk.rota is None or (disk.rota and (disk.name.startswith(("vd", "xvd")) or disk.tran == "usb")):
        return None
    return "hdd" if disk.rota else "ssd"
