import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.collectors.captures import ASLEEP, ata, attribute, block, lay_out, lsblk
from tests.machines import component, day, snapshot

GIB = 2**30


class Machine:
    def __init__(self, service, name):
        self.service, self.name = service, name

    def post(self, when, facts=(), *components, **options):
        body = snapshot(self.name, when, facts, components, **options)
        changes = self.service.ok("POST", "/v1/snapshots", body)["changes"]
        return [(change["name"], change["kind"], change["fact"]) for change in changes]

    def path(self, part=None):
        return f"/v1/namespaces/machines/entities/{self.name}" + (f".{part}" if part else "")

    def facts(self, part=None, **query):
        return {key: fact["value"] for key, fact in self.service.get(self.path(part), **query)["facts"].items()}

    def history(self, fact, part=None):
        return [item["value"] for item in self.service.items(f"{self.path(part)}/facts/{fact}/history")]

    def readings(self, fact, **query):
        items = self.service.items(f"/v1/machines/{self.name}/readings/{fact}", **query)
        return [(item["value"], item["low"], item["high"]) for item in items]

    def attention(self):
        [status] = (m for m in self.service.get("/v1/status")["machines"] if m["machine"] == self.name)
        return [(concern["kind"], concern["text"]) for concern in status["attention"]]


@pytest.fixture
def machine(shared, name):
    return Machine(shared, name)


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def test_an_upgrade_is_history_and_a_change(machine):
    assert machine.post(1, {"memory.total_bytes": 32 * GIB}) == []
    assert machine.post(5, {"memory.total_bytes": 64 * GIB}) == [(machine.name, "changed", "memory.total_bytes")]
    assert machine.facts() == {"memory.total_bytes": 64 * GIB}
    assert machine.facts(as_of=day(3)) == {"memory.total_bytes": 32 * GIB}


def test_a_few_kilobytes_of_memory_after_a_reboot_are_no_change(machine):
    machine.post(1, {"memory.total_bytes": 32 * GIB})
    assert machine.post(3, {"memory.total_bytes": 32 * GIB - 8192}) == []
    machine.post(2, {"memory.total_bytes": 32 * GIB + 4096})
    assert machine.history("memory.total_bytes") == [32 * GIB - 8192]


def test_a_late_snapshot_goes_into_the_history(machine):
    machine.post(9, {"kernel.release": "6.9", "cpu.temperature_c": 50})
    machine.post(2, {"kernel.release": "6.2", "cpu.temperature_c": 40}, component("gpu", "old", model="X"))
    assert machine.facts() == {"kernel.release": "6.9", "cpu.temperature_c": 50}
    assert machine.history("kernel.release") == ["6.9", "6.2"]
    assert machine.service.get(machine.path("old"))["retired_at"] == day(9)
    assert machine.readings("cpu.temperature_c") == [(50, 50, 50), (40, 40, 40)]


def test_a_removed_component_is_retired_and_can_come_back(machine):
    gpu = component("gpu", "gpu0", model="X", driver="amdgpu")
    machine.post(1, {}, gpu)
    assert machine.post(2) == [("gpu0", "removed", None)]
    assert (machine.facts("gpu0"), machine.facts("gpu0", as_of=day(1))["model"]) == ({}, "X")
    assert machine.post(3, {}, gpu) == [("gpu0", "added", None)]
    assert machine.service.get(machine.path("gpu0"))["retired_at"] is None


def test_a_failed_collector_retires_nothing(machine):
    machine.post(1, {"cpu.model": "X"}, component("gpu", "gpu0", model="Y"))
    assert machine.post(2, collectors={"all": {"status": "failed", "covers": ["cpu.", "gpu"]}}) == []
    assert (machine.facts(), machine.facts("gpu0")) == ({"cpu.model": "X"}, {"model": "Y"})


def test_what_the_owner_added_stays(machine):
    machine.post(1, {"cpu.model": "X"})
    machine.service.ok("PUT", machine.path(), {"entity_type": "machine", "aliases": ["NAS"]})
    machine.service.ok("PUT", f"{machine.path()}/facts/cpu.cooler", {"value": "air"})
    machine.post(datetime.now(UTC), {"cpu.model": "X"})
    assert machine.facts() == {"cpu.model": "X", "cpu.cooler": "air"}
    assert machine.service.get(machine.path())["aliases"] == ["NAS"]


def test_changes_are_listed_newest_first_across_pages(machine):
    for number in (1, 2, 3):
        machine.post(number, {"kernel.release": f"6.{number}", "os.name": f"OS {number}", "cpu.temperature_c": number})
    listed = machine.service.items("/v1/changes", machine=machine.name, limit=1)
    assert [change["new"] for change in listed] == ["OS 3", "6.3", "OS 2", "6.2"]
    assert machine.service.items("/v1/changes", machine=machine.name, since=day(3)) == listed[:2]
    assert machine.service.items("/v1/changes", token=machine.service.token_for("public")) == []


def test_a_temperature_is_a_series_and_neither_history_nor_a_change(machine):
    assert [machine.post(n, {"cpu.temperature_c": 40 + n}) for n in (1, 2, 3)] == [[], [], []]
    assert machine.history("cpu.temperature_c") == [43]
    assert [value for value, _, _ in machine.readings("cpu.temperature_c", limit=2)] == [43, 42, 41]
    assert len(machine.readings("cpu.temperature_c", since=day(2))) == 2
    path = f"/v1/machines/{machine.name}/readings/cpu.temperature_c"
    assert machine.service.call("GET", path, token=machine.service.token_for("public")).status_code == 404
    machine.service.ok("DELETE", f"{machine.path()}/facts/cpu.temperature_c", erase=True)
    assert machine.readings("cpu.temperature_c") == []


def test_old_readings_become_one_a_day_and_then_go(machine):
    start = datetime(2019, 3, 1, tzinfo=UTC)
    for hour, value in enumerate((40, 70, 30, 50)):
        machine.post(start + timedelta(hours=hour), {"cpu.temperature_c": value})
    machine.post(start + timedelta(days=13), {"cpu.temperature_c": 1})
    assert len(machine.readings("cpu.temperature_c")) == 5
    machine.post(start + timedelta(days=14), {"cpu.temperature_c": 2})
    machine.post(start + timedelta(minutes=30), {"cpu.temperature_c": 80})
    assert machine.readings("cpu.temperature_c") == [(2, 2, 2), (1, 1, 1), (50, 30, 80)]
    machine.post(start + timedelta(days=5 * 365 + 13), {"cpu.temperature_c": 3})
    assert machine.readings("cpu.temperature_c") == [(3, 3, 3), (2, 2, 2)]


def test_attention_names_the_worst_first(machine):
    def parts(crc_errors):
        return (
            component("filesystem", "root", used_bytes=95 * 10**9, available_bytes=5 * 10**9),
            component("disk", "sda", health="good", crc_errors=crc_errors, command_timeouts=9),
            component("disk", "sdb", model="M", health="failing", **{"health.reason": "it clicks"}),
        )

    for days, count in ((60, 1), (50, 2), (20, 5), (3, 8)):
        machine.post(ago(days=days), {}, *parts(count))
    assert machine.attention() == [
        ("failing", "disk sdb (M) is failing: it clicks"),
        ("growing", "disk sda: CRC errors grew from 2 to 8 in the last 30 days"),
        ("full", "filesystem root is 95% full, with 5.0 GB left"),
        ("silent", "no snapshot has come for 3 days"),
    ]


def test_disks_that_swap_names_or_sleep_keep_their_health(fresh, tmp_path):
    def collect(first, second, reports):
        files = {"lsblk.json": lsblk(block("sda", first), block("sdb", second))}
        files |= {f"smartctl-{name}.json": report for name, report in zip(("sda", "sdb"), reports, strict=True)}
        output = fresh.output("collect", "--from", lay_out(tmp_path / "capture", files), "--machine", "nas", "--json")
        return [(c["name"], c["fact"], c["new"]) for c in json.loads(output)["changes"]]

    def worn(count):
        return ata("WORN-DISK", attribute(5, "Reallocated_Sector_Ct", count))

    collect("WORN-DISK", "SOUND-DISK", [worn(8), ata("SOUND-DISK")])
    assert collect("SOUND-DISK", "WORN-DISK", [ASLEEP, ASLEEP]) == []
    assert "disk sdb (ST4000VN008-2DR166) is degraded: 8 reallocated sectors" in fresh.output("status")
    assert collect("SOUND-DISK", "WORN-DISK", [ASLEEP, worn(16)]) == [("sdb", "reallocated_sectors", 16)]
    status = fresh.output("status")
    assert "reallocated sectors grew from 8 to 16" in status
    assert "disk sdb: reallocated_sectors went from 8 to 16" in status
