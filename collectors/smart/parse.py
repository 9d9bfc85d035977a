"""The JSON of smartctl and of nvme-cli, as reports."""

from __future__ import annotations

import json
import re
from typing import Any

from collectors.smart.report import Attribute, Report
from collectors.source import is_denial

SELF_TEST_FAILED = 0x80  # a bit of smartctl's exit status
NVME_DATA_UNIT = 512_000
KELVIN = 273
_ASLEEP = re.compile(r"Device is in (?:STANDBY|SLEEP)", re.IGNORECASE)
_UNSUPPORTED = re.compile(
    r"Unknown USB bridge|Unable to detect device type|unsupported|not supported|please (?:try|add)"
)
_MEMBER = re.compile(r"(?:megaraid|cciss|areca|3ware|aacraid|hpt|jmb39x|jms56x|sssraid|intelliprop)[\w-]*,[\w,/]+")
# The heading, the column names and the numbered rows.
_SELF_TEST_LOG = re.compile(
    r"(?m)^[\w ]*Self-test [Ll]og.*\n(?:(?:Self-test status|Num| +Description).*\n)+(?:[# ] ?\d.*\n)+"
)


def member_of(device_type: str) -> str | None:
    match = _MEMBER.search(device_type)
    return match[0] if match else None


def unread(message: str) -> Report:
    """The report of a disk that gave only a message."""
    if _ASLEEP.search(message):
        return Report("standby")
    if is_denial(message):
        return Report("denied")
    return Report("unsupported") if _UNSUPPORTED.search(message) else Report("failed", message.strip()[:200])


def self_test_log(text: str) -> list[str]:
    match = _SELF_TEST_LOG.search(text + "\n")
    return [line[:120].rstrip() for line in match[0].splitlines()] if match else []


def _at(tree: Any, path: str) -> Any:
    for name in path.split("."):
        tree = tree.get(name) if isinstance(tree, dict) else None
    return tree


def _text(tree: Any, *paths: str) -> str | None:
    return next((value.strip() for path in paths if isinstance(value := _at(tree, path), str) and value.strip()), None)


def _number(tree: Any, *paths: str) -> int | None:
    """nvme-cli has written its counters as numbers, as floats and as strings with separators."""
    for path in paths:
        value = _at(tree, path)
        if isinstance(value, str) and re.fullmatch(r"\d[\d,]*", value):
            value = int(value.replace(",", ""))
        if isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 10**18:
            return round(value)
    return None


def from_smartctl(text: str) -> Report:
    """The exit status is not 0 for many a disk that was read in full, so only the output counts."""
    data = json.loads(text)
    messages = " ".join(message["string"] for message in data["smartctl"].get("messages", []))
    report = Report("read", serial=_text(data, "serial_number"))
    report.know(_identity(data))
    report.know(_health(data))
    report.know(_nvme_health(data.get("nvme_smart_health_information_log")))
    report.know_attributes(_attribute(row) for row in _at(data, "ata_smart_attributes.table") or [])
    if not report.facts.keys() - {"kind"}:
        # A member of the group "disk" may open a device but ask it nothing, and smartctl then ends quietly.
        report = unread(messages or "Permission denied")
    elif _ASLEEP.search(messages):
        report.state = "standby"
    else:
        report.settle()
    report.member = member_of(_text(data, "device.type") or "")
    report.critical_warning = _number(data, "nvme_smart_health_information_log.critical_warning") or 0
    report.self_test_failed = bool((_number(data, "smartctl.exit_status") or 0) & SELF_TEST_FAILED)
    report.self_test_log = self_test_log("\n".join(_at(data, "smartctl.output") or []))
    return report


def _identity(data: Any) -> dict[str, Any]:
    rpm = _number(data, "rotation_rate")
    product = " ".join(filter(None, (_text(data, "scsi_vendor", "vendor"), _text(data, "scsi_product", "product"))))
    return {
        "model": _text(data, "model_name", "scsi_model_name") or product or None,
        "firmware": _text(data, "firmware_version", "scsi_revision", "revision"),
        "kind": "nvme" if _at(data, "device.protocol") == "NVMe" else None if rpm is None else "hdd" if rpm else "ssd",
        "rotation_rpm": rpm,
        "capacity_bytes": _number(data, "user_capacity.bytes") or _number(data, "nvme_total_capacity"),
    }


def _health(data: Any) -> dict[str, Any]:
    passed = _at(data, "smart_status.passed")
    logs = [_number(log, "total_uncorrected_errors") for log in (data.get("scsi_error_counter_log") or {}).values()]
    statistics = {
        row.get("name"): row.get("value")
        for page in _at(data, "ata_device_statistics.pages") or []
        for row in page.get("table", [])
    }
    wear = _number(statistics, "Percentage Used Endurance Indicator")
    if wear is None:
        wear = _number(data, "scsi_percentage_used_endurance_indicator", "endurance_used.current_percent")
    return {
        "smart.passed": passed if isinstance(passed, bool) else None,
        "temperature_c": _number(data, "temperature.current")
        or _number(data, "scsi_environmental_reports.temperature_1.current"),
        "power_on_hours": _number(data, "power_on_time.hours"),
        "power_cycles": _number(data, "power_cycle_count"),
        "percentage_used": wear,
        "reallocated_sectors": _number(data, "scsi_grown_defect_list"),
        "uncorrected_errors": sum(filter(None, logs)) if logs else None,
    }


def _attribute(row: Any) -> Attribute:
    return Attribute(
        row["id"],
        row["name"],
        row.get("value", 255),
        _text(row, "raw.string") or str(row["raw"]["value"]),
        _at(row, "flags.prefailure") is True,
        row.get("when_failed") == "now",
    )


def _nvme_health(log: Any) -> dict[str, Any]:
    """The two tools read the same log, and name its fields differently."""
    written = _number(log, "data_units_written")
    return {
        "percentage_used": _number(log, "percentage_used", "percent_used"),
        "spare_percent": _number(log, "available_spare", "avail_spare"),
        "media_errors": _number(log, "media_errors"),
        "power_on_hours": _number(log, "power_on_hours"),
        "power_cycles": _number(log, "power_cycles"),
        "written_bytes": written * NVME_DATA_UNIT if written is not None and written < 10**12 else None,
    }


def from_nvme_cli(text: str) -> Report:
    log = json.loads(text)
    warning = _number(log, "critical_warning", "critical_warning.value")
    if warning is None:
        return unread(log["error"])
    report = Report("read", critical_warning=warning)
    kelvin = _number(log, "temperature")
    report.know({"kind": "nvme", "smart.passed": not warning, "temperature_c": kelvin and kelvin - KELVIN})
    report.know(_nvme_health(log))
    return report
