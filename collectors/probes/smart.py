"""Disk health: from a capture, from the root timer, or from the disks themselves."""

import os
import re
from collections.abc import Iterator
from typing import cast

from collectors.finding import Finding, Part, RawFacts
from collectors.smart.health import judge
from collectors.smart.parse import from_nvme_cli, from_smartctl
from collectors.smart.query import block_names, read_disks
from collectors.smart.report import Report
from collectors.smart.text import from_text, self_tests
from collectors.smart.timer import left_reports
from collectors.source import Capture, Live, Source, Unavailable, read_captured

# The first that gives a fact wins.
CAPTURE_FILES = {"smartctl-*.json": from_smartctl, "smartctl-*.txt": from_text, "nvme-*.json": from_nvme_cli}


def collect(source: Source) -> Finding:
    reports = _current(source) if isinstance(source, Live) else _captured(cast("Capture", source))
    parts = [part for report in reports for part in _parts(report, stands_alone=isinstance(source, Capture))]
    asleep = _names(reports, "standby")
    return Finding(
        parts=parts,
        identifiers=[report.serial for report in reports],
        problem=_problem(reports),
        note=f"Asleep, and left so: {asleep}." if asleep else None,
        # A RAID member that gave no serial may be any of those that seem to be gone.
        is_roll_call=all(report.serial for report in reports if report.member or isinstance(source, Capture)),
    )


def _current(live: Live) -> list[Report]:
    left = left_reports(live.root) if os.geteuid() else None
    return read_disks(live) if left is None else left


def _captured(capture: Capture) -> list[Report]:
    reports: dict[str, Report] = {}
    for pattern, parse in CAPTURE_FILES.items():
        # The shell leaves an empty file where there is no such disk.
        for file in sorted(file for file in capture.folder.glob(pattern) if file.stat().st_size):
            try:
                report = parse(read_captured(file))
            except (ValueError, LookupError, TypeError, AttributeError):
                report = Report("failed", f"{file.name} is not a whole report of that tool. Capture it again.")
            names = block_names(capture.root, re.sub(r"^\w+-", "", file.stem))
            report.names = [] if report.member else names
            first = reports.setdefault(file.stem if report.member else names[0], report)
            if first.state != "read" and report.state == "read":
                reports[names[0]], first, report = report, report, first
            first.know(report.facts)
            first.serial = first.serial or report.serial
    if not reports:
        raise Unavailable("absent", "The capture has no smartctl-DEV.json, smartctl-DEV.txt or nvme-DEV.json.")
    return list(reports.values())


def _parts(report: Report, *, stands_alone: bool) -> Iterator[Part]:
    if report.state == "failed":
        return
    facts = _facts(report)
    by_serial = (f"serial:{report.serial}",) if report.serial else ()
    if report.member:
        yield Part("disk", report.member, facts, report.serial or (report.member if stands_alone else None), by_serial)
    for name in report.names:
        identity = report.serial or (name if stands_alone else None)
        # The kernel's size stands: a controller's is that of all its namespaces.
        yield Part("disk", name, facts, identity, (*by_serial, f"name:{name}"), fallbacks=("capacity_bytes",))


def _facts(report: Report) -> RawFacts:
    facts = report.facts | {"smart.state": report.state}
    if tests := self_tests(report.self_test_log):
        facts |= {"self_test.passed": tests[0].passed, "self_test.power_on_hours": tests[0].hours}
        report.self_test_failed = not next((test.passed for test in tests if test.is_long or not test.passed), True)
    if verdict := judge(report):
        facts["health"], facts["health.reason"] = verdict
    return facts


def _names(reports: list[Report], state: str) -> str:
    return ", ".join(
        name for report in reports if report.state == state for name in report.names or [report.member or ""]
    )


def _problem(reports: list[Report]) -> Unavailable | None:
    if failed := next((report for report in reports if report.state == "failed"), None):
        return Unavailable("failed", f"Cannot read {_names(reports, 'failed')}. {failed.detail}")
    if denied := _names(reports, "denied"):
        advice = 'Run "lkr service smart" to let a root timer read SMART.'
        return Unavailable("denied", f"Cannot read the health of {denied}: permission denied. {advice}")
    return None
