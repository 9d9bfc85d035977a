"""The root timer's program, and the file in which it leaves its reports for ordinary users."""

from __future__ import annotations

import hmac
import json
import time
from dataclasses import asdict
from pathlib import Path

from collectors.smart.query import read_disks
from collectors.smart.report import Report
from collectors.source import Live, Unavailable, text_of

# In /run, so that it never outlives the boot in which its device names hold.
FILE = "run/lkr-smart/reports.json"
STALE_SECONDS = 2 * 3600
TOOL_TIMEOUT_SECONDS = 30


def _attachments(root: Path) -> dict[str, str | None]:
    """The kernel numbers every disk that it attaches, which tells a new sdb from the one before."""
    return {path.name: text_of(path / "diskseq") for path in root.glob("sys/block/*")}


def leave_reports(live: Live) -> None:
    attachments = _attachments(live.root)
    reports = read_disks(live)
    key = (text_of(live.root / "etc/machine-id") or "").encode()
    content = {
        "written_at": time.time(),
        "attachments": attachments,
        "reports": [asdict(report) | {"serial": _stand_in(key, report)} for report in reports],
    }
    draft = live.root / f"{FILE}.new"
    draft.write_text(json.dumps(content))
    draft.replace(live.root / FILE)


def _stand_in(key: bytes, report: Report) -> str | None:
    """A disk with a block device is known by that. Only a RAID member needs something in place of its serial."""
    return hmac.digest(key, report.serial.encode(), "sha256").hex()[:16] if report.member and report.serial else None


def left_reports(root: Path) -> list[Report] | None:
    """None if there is no timer."""
    if (text := text_of(root / FILE)) is None:
        return None
    content = json.loads(text)
    if (age := time.time() - content["written_at"]) > STALE_SECONDS:
        advice = 'Run "systemctl status lkr-smart.service" to see why.'
        raise Unavailable("failed", f"The root timer last read the disks {age / 3600:.0f} hours ago. {advice}")
    attached = _attachments(root)
    reports = [Report(**fields) for fields in content["reports"]]
    return [r for r in reports if all(attached.get(name) == content["attachments"].get(name) for name in r.names)]


if __name__ == "__main__":
    try:
        leave_reports(Live(TOOL_TIMEOUT_SECONDS))
    except Unavailable as problem:
        raise SystemExit(str(problem)) from None
