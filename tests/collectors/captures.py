"""Tool output, written small for these tests in the shapes that the real tools print."""

import json
from pathlib import Path

from collectors.gather import gather
from collectors.source import Capture

SECRET = b"the tests' machine secret"


def lay_out(folder, files):
    """A value is a file's text, JSON, or with a Path the target of a link."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_text(json.dumps(content) if isinstance(content, dict) else f"{content}\n")
    return folder


def collected(folder, files=None):
    return gather(Capture(lay_out(folder, files or {})), "capture", SECRET, 30)


def parts(snapshot, entity_type):
    return {part.name: part.facts for part in snapshot.components if part.entity_type == entity_type}


def tool(folder, name, script):
    """A stand-in for a program, for the folder to be put on PATH."""
    lay_out(folder, {name: f"#!/bin/sh\n{script}"})
    (folder / name).chmod(0o755)


def block(name, serial=None, size=4_000_787_030_016, **fields):
    disk = {"name": name, "type": "disk", "size": size, "rota": True, "model": "ST4000VN008-2DR1", "serial": serial}
    return disk | fields


def lsblk(*devices):
    return {"blockdevices": list(devices)}


def attribute(number, name, raw, value=100, failed="", prefailure=False):
    row = {"id": number, "name": name, "value": value, "when_failed": failed, "flags": {"prefailure": prefailure}}
    return row | {"raw": {"value": 0, "string": str(raw)}}


def ata(serial="ZGY8K2QX", *attributes, passed=True, exit_status=0, text="", **fields):
    return {
        "smartctl": {"exit_status": exit_status, "output": text.splitlines()},
        "device": {"name": "/dev/sda", "type": "sat", "protocol": "ATA"},
        "model_name": "ST4000VN008-2DR166",
        "serial_number": serial,
        "user_capacity": {"bytes": 4_000_787_030_016},
        "rotation_rate": 5980,
        "smart_status": {"passed": passed},
        "temperature": {"current": 34},
        "power_on_time": {"hours": 21_000},
        "ata_smart_attributes": {"table": list(attributes) or [attribute(5, "Reallocated_Sector_Ct", 0)]},
    } | fields


def nvme(serial="S6Z2NF0W71", **log):
    return {
        "smartctl": {"exit_status": 0},
        "device": {"name": "/dev/nvme0", "type": "nvme", "protocol": "NVMe"},
        "model_name": "Samsung SSD 990 PRO 2TB",
        "serial_number": serial,
        "nvme_total_capacity": 2_000_398_934_016,
        "smart_status": {"passed": not log.get("critical_warning")},
        "temperature": {"current": 41},
        "nvme_smart_health_information_log": {"critical_warning": 0, "percentage_used": 3, "media_errors": 0} | log,
    }


def only_message(message):
    return {"smartctl": {"exit_status": 2, "messages": [{"string": message}]}}


ASLEEP = only_message("Device is in STANDBY mode, exit(2)")
DENIED = only_message("Smartctl open device: /dev/sda failed: Permission denied")


def self_test_log(*results):
    rows = [
        f"#{n:>2}  {kind:<18}  {status:<29} 00%     {900 - n}         -" for n, (kind, status) in enumerate(results, 1)
    ]
    heading = "Num  Test_Description    Status                  Remaining  LifeTime(hours)  LBA_of_first_error"
    return "\n".join(["SMART Self-test log structure revision number 1", heading, *rows, ""])
