"""smartctl's text, which pySMART parses: whole reports of old versions, and every protocol's self-test log.

pySMART only ever gets text to replay. Left to run smartctl, it makes up to nine calls a disk, and some wake the disk.
"""

import logging
import os
import re
from functools import cache
from typing import Any, NamedTuple

from collectors.smart.parse import NVME_DATA_UNIT, self_test_log, unread
from collectors.smart.report import TEMPERATURES, Attribute, Report

# smartctl groups digits as the locale does, and Windows does so in bytes that are not UTF-8.
_GROUPED = re.compile(r"(?m)^([A-Z][\w /.]+:\s+)(\d{1,3}(?:[,.' ’\u202f\ufffd]\d{3})+)\b")
_BRIEF_ROW = re.compile(r"(?m)^( *\d+ \S+) +([P-])[O-][S-][R-][C-][K-]\+? +(\d+ +\d+ +\S+) +(\S+) ")
_FAILURE = re.compile(r"(?i)fail|fatal|damage")


class SelfTest(NamedTuple):
    is_long: bool
    passed: bool
    hours: int | None


@cache
def _pysmart() -> Any:
    """Importing it takes a tenth of a second, sets LANG and replaces the logger class."""
    language, logger_class = os.environ.get("LANG"), logging.getLoggerClass()
    import pySMART

    logging.setLoggerClass(logger_class)
    os.environ.pop("LANG") if language is None else os.environ.update(LANG=language)
    return pySMART


def _replay(lines: list[str]) -> Any:
    pysmart = _pysmart()

    class Replay(pysmart.smartctl.Smartctl):  # type: ignore[name-defined,misc]
        def generic_call(self, params: list[str], pass_options: bool = False) -> tuple[list[str], int]:
            # It skips a banner of four lines, and reads each table up to an empty line.
            return (["", "", "", "", *lines, "", ""], 0) if "--all" in params else ([], 1)

    text = "\n".join(lines)
    interface = "nvme" if "NVMe Log" in text or "Model Number:" in text else "scsi" if "Vendor:" in text else "sat"
    return pysmart.Device("disk", interface=interface, smartctl=Replay("smartctl", []))


def self_tests(log: list[str]) -> list[SelfTest]:
    """The tests that ran to a verdict, newest first."""
    return [
        SelfTest(bool(re.search("Extended|long", test.type)), not _FAILURE.search(test.status), _whole(test.hours))
        for test in (_replay(log).tests if log else [])
        if _FAILURE.search(test.status) or test.status.startswith("Completed")
    ]


def _whole(text: object) -> int | None:
    return int(str(text)) if str(text).isdecimal() else None


def from_text(text: str) -> Report:
    text = _GROUPED.sub(lambda match: match[1] + re.sub(r"\D", "", match[2]), text)
    text = _BRIEF_ROW.sub(_full_row, text)

    def field(label: str) -> str | None:
        match = re.search(rf"(?m)^(?:{label}): *(\S.*)", text)
        return match[1].strip() if match else None

    if "=== START OF" not in text:
        return unread(text.strip().rpartition("\n")[2] or "The file is empty.")
    device = _replay([line[:200].rstrip() for line in text.splitlines()])
    # pySMART takes "Add. Product Id" for the model, drops a SCSI vendor, and mixes its own opinion into the verdict.
    model = field("Device Model|Model Number") or " ".join(filter(None, (field("Vendor"), field("Product"))))
    verdict = field("SMART overall-health self-assessment test result|SMART Health Status")
    kind = "hdd" if device.rotation_rate else "ssd" if device.is_ssd else None
    report = Report("read", serial=field("Serial [Nn]umber"), self_test_log=self_test_log(text))
    report.know(
        {
            "model": model or None,
            "firmware": device.firmware,
            "kind": "nvme" if device.interface == "nvme" else kind,
            "rotation_rpm": device.rotation_rate,
            "capacity_bytes": device.size,
            "smart.passed": verdict in ("PASSED", "OK") if verdict and "UNKNOWN" not in verdict else None,
        }
    )
    if device.interface == "nvme":
        _know_nvme(report, device.if_attributes)
    elif device.diagnostics:
        _know_scsi(report, device.diagnostics)
    else:
        _know_ata(report, [row for row in device.attributes if row])
    report.know({"temperature_c": device.temperature})
    return report.settle()


def _full_row(row: re.Match[str]) -> str:
    """A row of "smartctl -x" as "smartctl -a" writes it, which is the only way that pySMART reads."""
    kind = "Pre-fail" if row[2] == "P" else "Old_age"
    return f"{row[1]} 0x0000 {row[3]} {kind} Always {'FAILING_NOW' if row[4] == 'NOW' else '-'} "


def _know_ata(report: Report, rows: list[Any]) -> None:
    table = {
        row.num: Attribute(
            row.num, row.name, row.value_int, row.raw, row.type == "Pre-fail", row.when_failed == "FAILING_NOW"
        )
        for row in rows
    }
    facts = [(9, "power_on_hours"), (12, "power_cycles"), *((number, "temperature_c") for number in TEMPERATURES)]
    for number, fact in facts:
        report.know({fact: table[number].amount if number in table else None})
    report.know_attributes(table.values())


def _know_nvme(report: Report, log: Any) -> None:
    report.critical_warning = log.criticalWarning or 0
    report.know(
        {
            "percentage_used": log.percentageUsed,
            "spare_percent": log.availableSpare,
            "media_errors": log.integrityErrors,
            "power_on_hours": log.powerOnHours,
            "power_cycles": log.powerCycles,
            "written_bytes": log.dataUnitsWritten and log.dataUnitsWritten * NVME_DATA_UNIT,
        }
    )


def _know_scsi(report: Report, log: Any) -> None:
    errors = (log.Uncorrected_Reads, log.Uncorrected_Writes, log.Uncorrected_Verifies)
    report.know(
        {
            "percentage_used": None if log.Life_Left is None else 100 - log.Life_Left,
            "reallocated_sectors": log.Reallocated_Sector_Ct,
            "uncorrected_errors": None if errors[0] is None else sum(filter(None, errors)),
            "power_on_hours": log.Power_On_Hours,
        }
    )
