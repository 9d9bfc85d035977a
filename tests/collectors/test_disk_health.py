import pytest

from tests.collectors.captures import (
    ASLEEP,
    ATA_TEXT,
    BRIEF_ROWS,
    DENIED,
    FULL_ROWS,
    ata,
    attribute,
    block,
    collected,
    lsblk,
    nvme,
    only_message,
    parts,
    self_test_log,
)

PASSED, FAILED = "Completed without error", "Completed: read failure"


def disk(folder, report, name="smartctl-sda.json"):
    [facts] = parts(collected(folder, {name: report}), "disk").values()
    return facts


@pytest.mark.parametrize(
    ("report", "health", "reason"),
    [
        (ata(), "good", "no damage"),
        (ata("S", attribute(5, "Reallocated_Sector_Ct", 304)), "degraded", "304 reallocated sectors"),
        (ata("S", attribute(197, "Current_Pending_Sector", 1)), "degraded", "1 pending sector"),
        (ata("S", attribute(197, "Current_Pending_ECC_Cnt", 1)), "good", "no damage"),
        (ata("S", attribute(199, "UDMA_CRC_Error_Count", 90)), "good", "no damage"),
        (ata("S", attribute(190, "Airflow_Temperature_Cel", 56, failed="now")), "good", "no damage"),
        (ata("S", attribute(3, "Spin_Up_Time", 9, failed="now", prefailure=True)), "failing", "Spin_Up_Time"),
        (ata("S", attribute(202, "Percent_Lifetime_Remain", 95, value=5)), "degraded", "95% of its rated writes"),
        (ata(passed=False, exit_status=8), "failing", "its own SMART check"),
        (ata(exit_status=64), "good", "no damage"),
        (ata(exit_status=128), "failing", "self-test"),
        (ata(text=self_test_log(("Short offline", PASSED), ("Extended offline", FAILED))), "failing", "self-test"),
        (ata(text=self_test_log(("Extended offline", PASSED), ("Short offline", FAILED))), "good", "no damage"),
        (nvme(media_errors=7), "degraded", "7 media errors"),
        (nvme(critical_warning=8), "failing", "read-only"),
    ],
)
def test_health_has_its_reason_in_words(tmp_path, report, health, reason):
    facts = disk(tmp_path, report)
    assert facts["health"] == health
    assert reason in facts["health.reason"]


def test_the_last_self_test_that_reached_a_verdict_is_kept(tmp_path):
    facts = disk(tmp_path, ata(text=self_test_log(("Short offline", "Aborted by host"), ("Short offline", PASSED))))
    assert (facts["self_test.passed"], facts["self_test.power_on_hours"]) == (True, 898)


@pytest.mark.parametrize("raw", [0x0002_0002_0004, "2 2 4"])
def test_packed_command_timeouts_are_not_billions(tmp_path, raw):
    assert disk(tmp_path, ata("S", attribute(188, "Command_Timeout", raw)))["command_timeouts"] == 4


@pytest.mark.parametrize(
    ("report", "state"),
    [
        (ASLEEP, "standby"),
        (only_message("Device is in SLEEP mode, exit(2)"), "standby"),
        (DENIED, "denied"),
        ({"smartctl": {"exit_status": 0}, "device": {"type": "scsi"}}, "denied"),
        (only_message("/dev/sda: Unknown USB bridge [0x1234:0x5678 (0x100)]"), "unsupported"),
    ],
)
def test_a_disk_that_was_not_read_has_a_state_and_no_health(tmp_path, report, state):
    assert disk(tmp_path, report) == {"smart.state": state}


def test_a_raid_volume_has_no_temperature_of_zero_and_no_health(tmp_path):
    volume = {"smartctl": {}, "scsi_vendor": "DELL", "scsi_product": "PERC H730", "temperature": {"current": 0}}
    assert disk(tmp_path, volume) == {"model": "DELL PERC H730", "smart.state": "unsupported"}


def test_a_sas_disk_counts_its_defects_and_uncorrected_errors(tmp_path):
    errors = {"read": {"total_uncorrected_errors": 2}, "write": {"total_uncorrected_errors": 1}}
    report = {"smartctl": {}, "smart_status": {"passed": True}, "scsi_grown_defect_list": 9}
    facts = disk(tmp_path, report | {"scsi_error_counter_log": errors})
    assert facts["health.reason"] == "9 reallocated sectors; 3 uncorrected errors"


@pytest.mark.parametrize("rows", [FULL_ROWS, BRIEF_ROWS])
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff$ smartctl -a /dev/sda\n" + text.replace("\n", "\r\n")])
def test_a_text_report_gives_the_same_facts(tmp_path, rows, save):
    assert disk(tmp_path, save(ATA_TEXT + rows), "smartctl-sda.txt") == {
        "model": "Example SSD 480GB",
        "kind": "ssd",
        "capacity_bytes": 480_103_981_056,
        "power_on_hours": 8123,
        "temperature_c": 33,
        "reallocated_sectors": 12,
        "smart.passed": True,
        "smart.state": "read",
        "health": "degraded",
        "health.reason": "12 reallocated sectors",
    }


@pytest.mark.parametrize(("warning", "hours"), [(0, 1200), ({"value": 0}, "1,200"), (0, 1200.0)])
def test_every_version_of_nvme_cli_is_read(tmp_path, warning, hours):
    log = {"critical_warning": warning, "temperature": 318, "percent_used": 4, "power_on_hours": hours}
    facts = disk(tmp_path, log, "nvme-nvme0.json")
    assert (facts["temperature_c"], facts["power_on_hours"], facts["health"]) == (45, 1200, "good")


def test_a_disk_that_three_tools_see_is_one_component(tmp_path):
    files = {
        "lsblk.json": lsblk(block("nvme0n1", "S6Z2NF0W71", size=1_000_000_000_000, model="Samsung SSD 990")),
        "smartctl-nvme0.json": nvme(),
        "nvme-nvme0n1.json": {"critical_warning": 0, "power_cycles": 61},
    }
    [(name, facts)] = parts(collected(tmp_path, files), "disk").items()
    assert (name, facts["model"], facts["power_cycles"]) == ("nvme0n1", "Samsung SSD 990 PRO 2TB", 61)
    assert facts["capacity_bytes"] == 1_000_000_000_000


def test_raid_members_are_disks_beside_their_volume(tmp_path):
    members = {f"smartctl-m{n}.json": ata(f"MEMBER{n}", device={"type": f"sat+megaraid,{n}"}) for n in range(2)}
    disks = parts(collected(tmp_path, {"lsblk.json": lsblk(block("sda", "VOLUME1")), **members}), "disk")
    assert {name: facts.get("health") for name, facts in disks.items()} == {
        "sda": None,
        "megaraid,0": "good",
        "megaraid,1": "good",
    }


@pytest.mark.parametrize("garbled", ["", "{", "[]", '{"smartctl": 3}'])
def test_a_garbled_report_fails_alone(tmp_path, garbled):
    snapshot = collected(tmp_path, {"smartctl-sda.json": garbled, "smartctl-sdb.json": ata()})
    assert parts(snapshot, "disk")["sdb"]["health"] == "good"
    assert snapshot.collectors["smart"].status == "failed"
    assert "smartctl-sda.json" in snapshot.collectors["smart"].detail
