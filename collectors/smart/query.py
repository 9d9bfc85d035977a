"""Asks every disk of the running machine, all at once and once each, and wakes none."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from collectors.smart.parse import from_nvme_cli, from_smartctl, member_of, unread
from collectors.smart.report import Report
from collectors.source import Live, Tool, Unavailable, text_of

# Not --scan-open, whose probing can spin a disk up.
SCAN = Tool(("smartctl", "--scan", "--json"), "smartmontools 7.0 or newer")
SMARTD_FILES = ("etc/smartd.conf", "etc/smartmontools/smartd.conf")
MOST_AT_ONCE = 64


class Device(NamedTuple):
    path: str
    type: str  # smartctl's -d

    @property
    def name(self) -> str:
        return Path(self.path).name


def read_disks(live: Live) -> list[Report]:
    try:
        devices, ask = _devices(live), _ask_smartctl
    except Unavailable as problem:
        devices = [Device(f"/dev/{path.name}", "nvme") for path in sorted(live.root.glob("sys/class/nvme/nvme*"))]
        if problem.status != "absent" or not devices or not live.find("nvme"):
            raise
        ask = _ask_nvme_cli
    reports = _read_all(live, devices, ask) if devices else []
    # A controller that passes a disk through lists it as a member too.
    passed_through = {report.serial for report in reports if report.names and report.serial}
    # Virtual disks, memory cards and unknown USB bridges are in no scan.
    disks = {path.parent.name for path in live.root.glob("sys/block/*/device")}
    unlisted = disks.difference(*(report.names for report in reports))
    return [
        *(report for report in reports if report.names or report.serial not in passed_through),
        *(Report("unsupported", names=[name]) for name in sorted(unlisted)),
    ]


def _read_all(live: Live, devices: list[Device], ask: Callable[[Live, Device], Report]) -> list[Report]:
    from concurrent.futures import ThreadPoolExecutor  # a machine with no such disk is spared the import

    with ThreadPoolExecutor(MOST_AT_ONCE) as pool:
        return list(pool.map(lambda device: _read(live, device, ask), devices))


def _devices(live: Live) -> list[Device]:
    try:
        scanned = [Device(entry["name"], entry["type"]) for entry in json.loads(live.output(SCAN)).get("devices", [])]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable("failed", 'smartctl printed no list of disks. Run "smartctl --scan --json".') from None
    devices = {}
    for device in (*scanned, *_configured(live.root)):
        # A scan that opens nothing takes a SATA disk for SCSI.
        is_sata = device.type == "scsi" and text_of(live.root / "sys/block" / device.name / "device/vendor") == "ATA"
        devices[device.path, member_of(device.type)] = Device(device.path, "sat") if is_sata else device
    return [device for device in devices.values() if device.type != "ignore"]


def _configured(root: Path) -> list[Device]:
    """No scan finds what is behind most RAID controllers or an unknown USB bridge. Their owners tell smartd."""
    text = "\n".join(text_of(root / file) or "" for file in SMARTD_FILES).replace("\\\n", " ")
    lines = re.findall(r"(?m)^\s*(/dev/\S+)[^#\n]*?\s-d\s+(?!removable|auto)(\w[\w,+/-]*)", text)
    return [Device(os.path.realpath(path), device_type) for path, device_type in lines]


def _read(live: Live, device: Device, ask: Callable[[Live, Device], Report]) -> Report:
    member = member_of(device.type)
    try:
        # The kernel resumes a disk that it has suspended as soon as anything opens it.
        asleep = text_of(live.root / "sys/block" / device.name / "device/power/runtime_status") == "suspended"
        report = Report("standby") if asleep else ask(live, device)
    except Unavailable as problem:
        report = Report("failed", str(problem))
    except (ValueError, LookupError, TypeError, AttributeError):
        report = Report("failed", f'Its report is garbled. Run "smartctl -a -d {device.type} {device.path}" to see it.')
    report.member = member
    report.names = [] if member else block_names(live.root, device.name)
    return report


def _ask_smartctl(live: Live, device: Device) -> Report:
    options = ("--json=o", "-a", "-l", "devstat", "-n", "standby", "-d", device.type)
    return from_smartctl(live.run(("smartctl", *options, device.path), SCAN.package).stdout)


def _ask_nvme_cli(live: Live, device: Device) -> Report:
    done = live.run(("nvme", "smart-log", "-o", "json", device.path), "nvme-cli")
    return unread(done.stderr or done.stdout) if done.returncode else from_nvme_cli(done.stdout)


def block_names(root: Path, device: str) -> list[str]:
    """SMART is asked of the controller nvme0, and the disk is its namespace nvme0n1."""
    if not re.fullmatch(r"nvme\d+", device):
        return [device]
    # With multipath, the folder is nvme1c0n1, and the disk nvme1n1.
    namespaces = sorted((root / "sys/class/nvme" / device).glob("nvme*n*"))
    return [re.sub(r"c\d+", "", path.name) for path in namespaces] or [f"{device}n1"]
