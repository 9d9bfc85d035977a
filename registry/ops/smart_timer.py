"""Installs the root timer that reads SMART. Root gets copies of its own, and never runs a file that a user can edit."""

import os
import shlex
import subprocess
from importlib.resources import files
from pathlib import Path

from collectors.errors import Failure
from collectors.smart.timer import FILE

PROGRAM_FOLDER = Path("/usr/local/lib/lkr-smart")
UNIT_FOLDER = Path("/etc/systemd/system")
TIMER, SERVICE = "lkr-smart.timer", "lkr-smart.service"
MODULES = {"": ("__init__", "source"), "smart": ("__init__", "report", "parse", "query", "timer")}

Command = list[str]


def install_commands() -> list[Command]:
    def copy(sources: list[object], folder: Path) -> Command:
        return ["install", "-D", "-o", "root", "-g", "root", "-m", "644", "-t", str(folder), *map(str, sources)]

    return [
        *(
            copy([files("collectors") / part / f"{name}.py" for name in names], PROGRAM_FOLDER / "collectors" / part)
            for part, names in MODULES.items()
        ),
        copy([files("registry") / "systemd" / name for name in (SERVICE, TIMER)], UNIT_FOLDER),
        ["systemctl", "daemon-reload"],
        ["systemctl", "start", SERVICE],
        ["systemctl", "enable", "--now", TIMER],
    ]


def removal_commands() -> list[Command]:
    paths = (UNIT_FOLDER / TIMER, UNIT_FOLDER / SERVICE, PROGRAM_FOLDER, Path("/", FILE).parent)
    return [["systemctl", "disable", "--now", TIMER], ["rm", "-rf", *map(str, paths)], ["systemctl", "daemon-reload"]]


def as_root(commands: list[Command]) -> list[Command]:
    return [["sudo", *command] for command in commands] if os.geteuid() else commands


def run_all(commands: list[Command]) -> None:
    for command in commands:
        try:
            status = subprocess.run(command, check=False).returncode
        except FileNotFoundError:
            advice = "Add --print to see the commands, and run them as root."
            raise Failure(f"{command[0]} is not installed. {advice}") from None
        if status:
            advice = f' "journalctl -u {SERVICE}" says why.' if command[-2:] == ["start", SERVICE] else ""
            raise Failure(f'"{shlex.join(command)}" ended with status {status}.{advice}')
