"""The settings, and who can read the files."""

import os
import shlex
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from collectors.settings import config_file, data_folder
from registry.config import Config
from registry.ops.doctor.finding import Finding

OTHERS = 0o077
ONLY_READ = (".token", ".secret", ".toml", ".zip")


def settings(config: Config) -> Iterator[Finding]:
    known = ["LKR_HOME", *(f"LKR_{name.upper()}" for name in config.__struct_fields__)]
    unknown = sorted(name for name in os.environ if name.startswith("LKR_") and name not in known)
    for name in unknown:
        guess = "".join(f" Is it meant to be {near}?" for near in get_close_matches(name, known, 1))
        yield Finding("settings", "warning", f"{name} is not a setting, and is ignored.{guess}")
    if not unknown:
        yield Finding(
            "settings",
            "ok",
            f"Read {config_file()}." if config_file().exists() else "They are valid, and there is no config.toml.",
        )


def permissions() -> Iterator[Finding]:
    folder, found = data_folder(), []
    try:
        for path in (folder, *folder.iterdir()) if folder.exists() else ():
            if not os.access(path, os.R_OK if path.suffix in ONLY_READ else os.R_OK | os.W_OK):
                mend = "chmod u+rwX" if path.stat().st_uid == os.getuid() else "sudo chown -R $USER"
                found.append(f"You cannot use {path}. Run: {mend} {_quoted(path)}")
            elif path.stat().st_mode & OTHERS and path.suffix != ".toml":
                found.append(f"Other users may read {path}. Run: chmod go= {_quoted(path)}")
    except FileNotFoundError:  # a draft of the running service
        pass
    except OSError as error:
        found.append(f"Cannot list {folder}: {error.strerror}.")
    if _shows_a_key(file := config_file()):
        found.append(f"Other users may read the keys in {file}. Run: chmod go= {_quoted(file)}")
    yield from (Finding("permissions", "fault", text) for text in found)
    if not found:
        yield Finding("permissions", "ok", f"Only you can read {folder}.")


def _shows_a_key(file: Path) -> bool:
    if not file.exists() or not all(path.stat().st_mode & OTHERS for path in (file, file.parent)):
        return False
    names = (line.partition("=")[0].strip().lower() for line in file.read_text("utf-8-sig").splitlines())
    return any(name.endswith(("token", "key", "database_url")) and not name.startswith("#") for name in names)


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))
