"""Tool output, written small for these tests in the shapes that the real tools print."""

import json
import os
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
    """A stand-in for a program, and the PATH that finds it."""
    lay_out(folder, {name: f"#!/bin/sh\n{script}"})
    (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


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


BANNER = "smartctl 6.6 2017-11-05 r4594\nCopyright\n\n=== START OF INFORMATION SECTION ===\n"
ATA_TEXT = f"""{BANNER}Device Model:     Example SSD 480GB
Serial Number:    EX77120034
Add. Product Id:  bridge
User Capacity:    480.103.981.056 bytes [480 GB]
Rotation Rate:    Solid State Device

SMART overall-health self-assessment test result: PASSED

Vendor Specific SMART Attributes with Thresholds:
"""
FULL_ROWS = """ID# ATTRIBUTE_NAME          FLAG     VALUE WORST THRESH TYPE      UPDATED  WHEN_FAILED RAW_VALUE
  5 Reallocated_Sector_Ct   0x0033   099   099   010    Pre-fail  Always       -       12
  9 Power_On_Hours          0x0032   095   095   000    Old_age   Always       -       8123h+05m+11.000s
190 Airflow_Temperature_Cel 0x0022   070   040   045    Old_age   Always   In_the_past 30
194 Temperature_Celsius     0x0022   033   060   000    Old_age   Always       -       33 (Min/Max 18/60)"""
BRIEF_ROWS = """ID# ATTRIBUTE_NAME          FLAGS    VALUE WORST THRESH FAIL RAW_VALUE
  5 Reallocated_Sector_Ct   PO--CK   099   099   010    -    12
  9 Power_On_Hours          -O--CK   095   095   000    -    8123
194 Temperature_Celsius     -O---K   033   060   000    -    33 (Min/Max 18/60)"""

LSPCI = """\
00:02.0 VGA compatible controller [0300]: Intel Corporation Raptor Lake-P [Iris Xe Graphics] [8086:a7a0] (rev 04)
\tKernel driver in use: i915

01:00.0 3D controller [0302]: NVIDIA Corporation AD107M [GeForce RTX 4060 Max-Q] [10de:28a0] (rev a1)
\tKernel driver in use: nvidia

02:00.0 Network controller [0280]: Intel Corporation Wi-Fi 6 AX200 [8086:2723] (rev 1a)
\tKernel driver in use: iwlwifi
"""
NVIDIA_SMI = """<nvidia_smi_log><driver_version>560.35</driver_version><gpu id="00000000:01:00.0">
<product_name>NVIDIA GeForce RTX 4060 Laptop GPU</product_name><pci><pci_device_id>28A010DE</pci_device_id></pci>
<fb_memory_usage><total>8188 MiB</total></fb_memory_usage><temperature><gpu_temp>N/A</gpu_temp></temperature>
</gpu></nvidia_smi_log>"""


def lscpu(*fields):
    return {"lscpu": [{"field": f"{name}:", "data": data} for name, data in (("Architecture", "any"), *fields)]}
