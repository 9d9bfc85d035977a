"""The service, its units and the collectors."""

import os
import re
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from http import HTTPStatus

import msgspec

from collectors.errors import Failure, Refused, Unreachable
from collectors.gather import deadline_of, gather
from collectors.snapshot import Outcome
from collectors.source import Live
from collectors.transport import Transport, path_of
from registry.config import Config
from registry.model.status import Status
from registry.ops.doctor.finding import Finding
from registry.ops.systemd import COLLECTOR, REGISTRY, unit_folder, unit_text
from registry.release import VERSION
from registry.store.upkeep.inspection import Inspection

SECONDS = 10
INSTALLERS = {"apt": "apt install", "dnf": "dnf install", "zypper": "zypper install", "pacman": "pacman -S"}
_PACKAGE = re.compile(r"Install ([a-z-]+)(?: [\d.]+ or newer)?\.$")


def service(config: Config, stored: Inspection | None) -> tuple[bool, Finding]:
    """And whether it is up."""
    url = config.registry_url
    try:
        registry = Transport(url, config.bearer_token(), SECONDS)
        if (status := _status(registry, config.machine)) is None:
            return True, Finding("service", "ok", f"{url} takes the snapshots of {config.machine}.")
    except Unreachable as failure:
        is_down = "refused" in str(failure) and not config.url
        return False, Finding("service", "note" if is_down else "fault", str(failure))
    except Refused as refusal:
        return True, Finding("service", "fault", f"{url} refuses: {refusal}")
    except msgspec.ValidationError:
        return False, Finding("service", "fault", f"{url} answers, but not as a registry of this release does.")
    except (Failure, OSError) as failure:
        return False, Finding("service", "fault", str(failure))
    if stored and status.database_id != stored.database_id:
        return True, Finding("service", "warning", f"{url} serves another database than the one checked here.")
    if status.version != VERSION:
        return True, Finding("service", "warning", f"{url} runs {status.version}, not {VERSION}. Restart it.")
    if "failed" in (status.embedder, status.llm):
        return True, Finding("service", "warning", f"{url} answers, but says: {' '.join(status.notices)}")
    return True, Finding("service", "ok", f"{url} answers.")


def _status(registry: Transport, machine: str) -> Status | None:
    """None for the token of this machine's collector, which may not read it."""
    try:
        return msgspec.convert(registry.call("GET", "/v1/status"), Status)
    except Refused as refusal:
        if refusal.status != HTTPStatus.FORBIDDEN:
            raise
    try:
        registry.call("GET", path_of("machines", machine, "snapshot"))
    except Refused as refusal:
        if refusal.status != HTTPStatus.NOT_FOUND:
            raise
    return None


def units() -> Iterator[Finding]:
    installed = [names for names in (REGISTRY, COLLECTOR) if (unit_folder() / names[-1]).exists()]
    if not installed:
        yield Finding("systemd", "note", 'No unit is installed. "lkr service install" keeps the registry running.')
        return
    yield from map(_unit, installed)
    if _said("loginctl", "show-user", str(os.getuid()), "--property=Linger", "--value") == "yes":
        yield Finding("lingering", "ok", "Your units run while you are logged out.")
    else:
        yield Finding("lingering", "warning", "Your units stop when you log out. Run: loginctl enable-linger")


def _unit(names: tuple[str, ...]) -> Finding:
    name, text = names[0], (unit_folder() / names[-1]).read_text("utf-8")
    install = "lkr service install" + (" --collector" if names == COLLECTOR else "")
    if (program := re.search(r'(?m)^ExecStart="([^"%\\]+)"', text)) and not os.access(program[1], os.X_OK):
        return Finding("systemd", "fault", f"{names[-1]} runs {program[1]}, which is gone. Run: {install}")
    if (state := _said("systemctl", "--user", "is-active", name)) in ("failed", "activating"):
        return Finding("systemd", "fault", f"{name} is {state}. See why with: journalctl --user -u {name}")
    if state != "active" or _said("systemctl", "--user", "is-enabled", name) != "enabled":
        return Finding("systemd", "warning", f"{name} is not both running and enabled. Run: {install}")
    if _variables(text) != _variables(unit_text(names[-1])):
        return Finding("systemd", "note", f"{name} runs, with other variables than this shell's, which were checked.")
    return Finding("systemd", "ok", f"{name} is running and enabled.")


def _variables(unit: str) -> list[str]:
    return re.findall("(?m)^Environment=.*", unit)


def _said(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=SECONDS, check=False).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""


def collectors(config: Config, stored: Inspection | None) -> Iterator[Finding]:
    """This machine's are run now. Another's are as it last reported them."""
    if config.collect:
        seconds = config.tool_timeout
        snapshot = gather(Live(seconds), config.machine, secrets.token_bytes(32), deadline_of(seconds))
        yield from _of_outcomes(None, snapshot.collectors)
    for status in stored.machines if stored else ():
        if status.machine == config.machine and config.collect:
            continue
        for concern in status.attention:
            if concern.kind == "silent":
                text = f'On {status.machine}, {concern.text}. Run "lkr doctor" there.'
                yield Finding("collectors", "warning", text)
        yield from _of_outcomes(status.machine, status.collectors)


def _of_outcomes(machine: str | None, outcomes: Mapping[str, Outcome]) -> Iterator[Finding]:
    place = f"On {machine}, " if machine else "Here, "
    if working := [name for name, outcome in outcomes.items() if outcome.status == "ok"]:
        yield Finding("collectors", "ok", f"{place}these work: {', '.join(working)}.")
    for name, outcome in outcomes.items():
        detail = outcome.detail or ""
        if outcome.status in ("denied", "failed"):
            yield Finding("collectors", "warning", f"{place}{name} {outcome.status}: {detail}")
        elif outcome.status == "absent" and not machine:
            yield Finding("collectors", "note", f"{place}{name} is absent: {_with_command(detail)}")


def _with_command(detail: str) -> str:
    installer = next((command for name, command in INSTALLERS.items() if shutil.which(name)), None)
    return _PACKAGE.sub(rf"Run: sudo {installer} \1", detail) if installer else detail
