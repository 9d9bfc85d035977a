"""The user units: installing them, and telling systemd when the service is ready."""

import os
import re
import socket
import subprocess
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from collectors.errors import Failure
from collectors.files import write_private
from collectors.settings import xdg_folder

REGISTRY = ("lkr.service",)
COLLECTOR = ("lkr-collect.timer", "lkr-collect.service")
# The unit must find the same files as the shell that installed it.
FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(state.encode(), re.sub("^@", "\0", address))


def unit_folder() -> Path:
    return xdg_folder("XDG_CONFIG_HOME", ".config") / "systemd/user"


def shipped_unit(name: str) -> str:
    return (files("registry") / "systemd" / name).read_text("utf-8")


def unit_text(name: str) -> str:
    """The shipped unit, made to run this installation with this shell's settings."""
    settings = {key: value for key, value in os.environ.items() if key.startswith("LKR_") or key in FOLDER_VARIABLES}
    if home := settings.get("LKR_HOME"):
        settings["LKR_HOME"] = str(Path(home).expanduser().absolute())
    environment = "".join(f"Environment={_quoted(f'{key}={value}')}\n" for key, value in sorted(settings.items()))
    return shipped_unit(name).replace(
        "ExecStart=%h/.local/bin/lkr ", f"{environment}ExecStart={_quoted(sys.executable)} -P -m registry "
    )


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%") + '"'


def install(names: Sequence[str]) -> list[Path]:
    """Write the units, then enable and start the first."""
    systemctl("show-environment")  # with no user manager to talk to, nothing is written
    paths = [unit_folder() / name for name in names]
    for path in paths:
        write_private(path, unit_text(path.name).encode())  # a setting may be a token
    systemctl("daemon-reload")
    systemctl("enable", names[0])
    systemctl("restart", names[0])
    systemctl("is-active", names[0])
    return paths


def uninstall(names: Sequence[str]) -> list[Path]:
    paths = [path for name in names if (path := unit_folder() / name).exists()]
    if paths:
        systemctl("disable", "--now", *(path.name for path in paths))
        for path in paths:
            path.unlink()
        systemctl("daemon-reload")
    return paths


def systemctl(*arguments: str) -> None:
    command = ["systemctl", "--user", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise Failure('This machine has no systemd. Run "lkr serve" under its own supervisor.') from None
    if done.returncode:
        raise Failure(f'"{" ".join(command)}" failed: {" ".join((done.stderr or done.stdout).split())}')
