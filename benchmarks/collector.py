"""The collector's speed, and the room that its snapshots take."""

import json
import os
import random
from datetime import UTC, datetime, timedelta

from benchmarks.measure import milliseconds, process_milliseconds, show, side_by_side, tool
from tests.collectors import captures
from tests.machines import ATELIER, component, snapshot
from tests.service import LKR, Service

DISKS = 24
A_YEAR = 365 * 24 * 4


def collect(folder):
    """whole processes on this machine, beside inxi; then with a smartctl that takes 200 ms a disk"""
    service = Service(folder / "home")
    log = captures.self_test_log(*[("Short offline", "Completed without error")] * 21)
    reports = {f"sd{n}": captures.ata(f"SERIAL{n:04}", text=log) for n in range(DISKS)}
    scan = {"devices": [{"name": f"/dev/{name}", "type": "sat"} for name in reports]}
    tools = captures.lay_out(folder / "bin", {**reports, "scan": scan})
    script = f'cd {tools}; [ "$1" = --scan ] && exec cat scan; shift $(($# - 1)); sleep 0.2; exec cat "${{1#/dev/}}"'
    captures.tool(tools, "smartctl", script)
    slow = {"PATH": f"{tools}:{os.environ['PATH']}"}
    found = json.loads(service.output("collect", "--print", **slow))["components"]
    assert sum(part["facts"].get("self_test.passed", False) for part in found) == DISKS
    cases = {
        "lkr collect --print": lambda: process_milliseconds(LKR, "collect", "--print", env=service.env),
        "inxi -Fxxxz": lambda: process_milliseconds(tool("inxi"), "-Fxxxz"),
        f"with {DISKS} disks": lambda: process_milliseconds(LKR, "collect", "--print", env=service.env | slow),
    }
    show(side_by_side(cases, rounds=15), "ms", against="lkr collect --print")


def workstation(number, moment, dice):
    """4 disks, 4 filesystems, 20 sensors and 4 fans: 70 series. The kernel changes every two weeks."""
    facts = ATELIER["facts"] | {
        "kernel.release": f"6.8.0-{number // 1344}-generic",
        "cpu.temperature_c": dice.randint(35, 80),
        "memory.available_bytes": dice.randint(2**30, 2**35),
    }
    health = {"model": "ST4000VN008", "health": "good", "pending_sectors": 0, "reallocated_sectors": number // 9000}

    def disk():
        wear = {"power_on_hours": number // 4, "power_cycles": number // 96, "written_bytes": number * 10**9}
        return health | wear | {"temperature_c": dice.randint(28, 45), "crc_errors": 0}

    def filesystem():
        return {"size_bytes": 4 * 10**12, "used_bytes": (used := dice.randint(0, 10**12)), "available_bytes": used}

    kinds = {
        "disk": (4, disk),
        "filesystem": (4, filesystem),
        "sensor": (20, lambda: {"chip": "nct6798", "temperature_c": dice.randint(240, 560) / 8}),
        "fan": (4, lambda: {"chip": "nct6798", "speed_rpm": dice.randint(600, 2000)}),
    }
    parts = [component(kind, f"{kind}{n}", **read()) for kind, (count, read) in kinds.items() for n in range(count)]
    return snapshot("atelier", moment, facts, parts)


def year(folder):
    """a year of a workstation's snapshots, one every 15 minutes, over REST (about a quarter of an hour)"""
    start, dice = datetime.now(UTC) - timedelta(days=365), random.Random(1)
    with Service(folder / "home") as lkr:

        def post(number):
            lkr.ok("POST", "/v1/snapshots", workstation(number, start + timedelta(minutes=15 * number), dice))

        times = [milliseconds(lambda n=number: post(n)) for number in range(A_YEAR)]
        series = "/v1/machines/atelier/readings/cpu.temperature_c"
        figures = {
            "a snapshot, in the first week": sum(times[:672]) / 672,
            "a snapshot, in the last week": sum(times[-672:]) / 672,
        }
        reads = {path: lambda path=path: milliseconds(lambda: lkr.get(path)) for path in ("/v1/status", series)}
        show(figures | side_by_side(reads), "ms")
        lkr.stop()
        show({"the data folder": sum(file.stat().st_size for file in lkr.home.rglob("*")) / 1e6}, "MB")


BENCHMARKS = (collect, year)
