"""A live collection, with stand-ins for tools that misbehave and for disks that this machine lacks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from collectors import source
from collectors.gather import gather
from collectors.smart import timer
from collectors.source import Live
from registry.ops import smart_timer
from tests.collectors.captures import ASLEEP, DENIED, SECRET, ata, block, lay_out, lsblk, nvme, parts, tool
from tests.service import ROOT, program


class Rig:
    def __init__(self, folder):
        self.tools, self.root = folder / "bin", folder / "root"
        lay_out(self.root, {"run/lkr-smart/.keep": ""})

    def disks(self, reports, **types):
        """`reports` is by device and type, such as "sda sat"; `types` overrides what the scan calls a device."""
        scan = [
            {"name": f"/dev/{key.split()[0]}", "type": types.get(key.split()[0], key.split()[1])} for key in reports
        ]
        lay_out(self.tools, {f"{key.replace('/', '')}.json": report for key, report in reports.items()})
        lay_out(self.tools, {"scan.json": {"devices": scan}})
        script = f"""cd {self.tools}; echo "$*" >> calls
            [ "$1" = --scan ] && exec cat scan.json
            shift $(($# - 2)); cat "$(echo "${{2#/dev/}}" | tr -d /) $1.json"; exit 4"""
        tool(self.tools, "smartctl", script)

    def lists(self, *devices):
        tool(self.tools, "lsblk", f"echo '{json.dumps(lsblk(*devices))}'")

    def calls(self):
        return (self.tools / "calls").read_text().splitlines()

    def collect(self, timeout=20):
        return gather(Live(timeout, self.root), "rig", SECRET, 60)


@pytest.fixture
def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    lay_out(rig.tools, {name: Path(shutil.which(name)) for name in ("cat", "tr", "sleep", "lscpu")})
    monkeypatch.setenv("PATH", str(rig.tools))
    monkeypatch.setattr(source, "SBIN", ())
    return rig


def test_this_machine_is_read_by_the_real_tools(stopped):
    program("smartctl")
    snapshot = json.loads(stopped.output("collect", "--print", PATH="/usr/bin:/bin", LANGUAGE="ja", LC_ALL="C.UTF-8"))
    assert snapshot["facts"]["cpu.logical_cpus"] == os.cpu_count()
    assert snapshot["facts"]["kernel.release"] == os.uname().release
    assert snapshot["facts"]["memory.total_bytes"] == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    assert snapshot["collectors"]["smart"]["status"] in ("ok", "denied")


@pytest.mark.parametrize(
    ("script", "status", "advice"),
    [
        (None, "absent", "Install util-linux"),
        ("echo 'lsblk: Permission denied' >&2; exit 1", "denied", 'Run "lsblk'),
        ("sleep 60", "failed", "LKR_TOOL_TIMEOUT"),
        ("printf '\\377{'", "failed", "lsblk -J -b -O"),
        ("kill -SEGV $$", "failed", 'Run "lsblk'),
    ],
)
def test_a_bad_tool_affects_only_its_own_collector(rig, script, status, advice):
    if script:
        tool(rig.tools, "lsblk", script)
    outcomes = rig.collect(timeout=2).collectors
    assert (outcomes["disks"].status, outcomes["cpu"].status) == (status, "ok")
    assert advice in outcomes["disks"].detail


def test_each_disk_is_asked_once_by_its_type_and_never_woken(rig):
    rig.lists(block("sda", "SERIAL-A"), block("sdb", "SERIAL-B"), block("sdc", "BRIDGE", tran="usb"), block("sdd"))
    rig.disks({"sda sat": ata("SERIAL-A"), "sdb scsi": ASLEEP, "sdc sntrealtek": nvme(), "sdd scsi": ata()}, sda="scsi")
    lay_out(
        rig.root, {"sys/block/sda/device/vendor": "ATA  ", "sys/block/sdd/device/power/runtime_status": "suspended"}
    )
    snapshot = rig.collect()
    states = {name: facts["smart.state"] for name, facts in parts(snapshot, "disk").items()}
    assert states == {"sda": "read", "sdb": "standby", "sdc": "read", "sdd": "standby"}
    assert snapshot.collectors["smart"].detail == "Asleep, and left so: sdb, sdd."
    asked = sorted(call.partition("-n standby -d ")[2] for call in rig.calls()[1:])
    assert asked == ["sat /dev/sda", "scsi /dev/sdb", "sntrealtek /dev/sdc"]


def test_a_disk_that_hangs_does_not_hide_the_others(rig):
    rig.disks({"sda sat": ata("SERIAL-A"), "sdb sat": ata("SERIAL-B")})
    (rig.tools / "sda sat.json").unlink()
    os.mkfifo(rig.tools / "sda sat.json")
    snapshot = rig.collect(timeout=2)
    assert parts(snapshot, "disk")["sdb"]["health"] == "good"
    assert snapshot.collectors["smart"].detail.startswith("Cannot read sda. smartctl gave no answer in 2 s.")


def test_without_privilege_nvme_still_has_a_temperature_and_the_status_says_what_to_do(rig):
    rig.lists(block("nvme1n1", "SERIAL-N"))
    rig.disks({"nvme0 nvme": DENIED})
    chip = {"name": "nvme", "temp1_input": 38850, "device": Path("../../nvme/nvme0")}
    lay_out(rig.root, {f"sys/class/hwmon/hwmon2/{name}": content for name, content in chip.items()})
    lay_out(rig.root, {"sys/class/nvme/nvme0/nvme1c0n1/size": 1})
    snapshot = rig.collect()
    assert parts(snapshot, "disk")["nvme1n1"].items() >= {"smart.state": "denied", "temperature_c": 39}.items()
    assert snapshot.collectors["smart"].status == "denied"
    assert "lkr service smart" in snapshot.collectors["smart"].detail


def test_nvme_cli_stands_in_for_a_missing_smartctl(rig):
    rig.lists(block("nvme0n1", "SERIAL-N"))
    tool(rig.tools, "nvme", """echo '{"critical_warning": 4, "media_errors": "0"}'""")
    lay_out(rig.root, {"sys/class/nvme/nvme0/nvme0n1/size": 1})
    assert parts(rig.collect(), "disk")["nvme0n1"]["health"] == "failing"


def test_raid_members_come_from_the_scan_and_from_smartd_conf_and_are_not_doubled(rig):
    rig.lists(block("sda", "PASSED-THROUGH"))
    rig.disks({"sda sat": ata("PASSED-THROUGH"), "bus/0 megaraid,0": ata("PASSED-THROUGH"), "bus/0 megaraid,1": ata()})
    lay_out(rig.tools, {"sg9 cciss,3.json": ata("BEHIND-CCISS")})
    lay_out(
        rig.root, {"etc/smartd.conf": "# /dev/sg9 -d cciss,2\n/dev/sg9 -a \\\n  -d cciss,3\nDEVICESCAN -d removable"}
    )
    assert parts(rig.collect(), "disk").keys() == {"sda", "megaraid,1", "cciss,3"}


def test_a_sleeping_raid_member_is_not_taken_for_gone(rig):
    rig.disks({"bus/0 megaraid,0": ASLEEP})
    snapshot = rig.collect()
    assert (parts(snapshot, "disk"), snapshot.collectors["smart"].covers) == ({}, [])


@pytest.fixture
def fed(rig, monkeypatch):
    """The root timer has run, and the collector is an ordinary user with no smartctl."""
    rig.lists(block("sda", "SERIAL-A"))
    rig.disks({"sda sat": ata("SERIAL-A", text="Serial Number: SERIAL-A"), "bus/0 megaraid,4": ata("SERIAL-M")})
    lay_out(rig.root, {"sys/block/sda/diskseq": 1})
    timer.leave_reports(Live(20, rig.root))
    (rig.tools / "smartctl").unlink()
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return rig


def test_the_root_timer_feeds_an_ordinary_user_and_leaves_no_serial(fed):
    health = {name: facts["health"] for name, facts in parts(fed.collect(), "disk").items()}
    assert health == {"sda": "good", "megaraid,4": "good"}
    assert "SERIAL" not in (fed.root / timer.FILE).read_text()


def test_a_disk_plugged_in_since_does_not_get_the_old_ones_health(fed):
    lay_out(fed.root, {"sys/block/sda/diskseq": 7})
    assert "health" not in parts(fed.collect(), "disk")["sda"]


def test_a_timer_that_has_stopped_is_reported_and_not_believed(fed):
    lay_out(fed.root, {timer.FILE: json.loads((fed.root / timer.FILE).read_text()) | {"written_at": 0}})
    snapshot = fed.collect()
    assert "health" not in parts(snapshot, "disk")["sda"]
    assert "lkr-smart.service" in snapshot.collectors["smart"].detail


def test_the_root_timers_program_needs_only_the_files_that_are_copied_for_it(tmp_path):
    for part, names in smart_timer.MODULES.items():
        paths = [f"collectors/{part}/{name}.py" for name in names]
        lay_out(tmp_path, {path: (ROOT / path).read_text() for path in paths})
    subprocess.run([sys.executable, "-E", "-S", "-c", "import collectors.smart.timer"], cwd=tmp_path, check=True)
