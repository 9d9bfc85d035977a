"""A backup of either database is a zip file, for its checksums, that holds a SQLite file and the machine secret."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from collectors.errors import Failure
from collectors.files import drafted, locked, private_folder
from collectors.scrub import MACHINE_SECRET_FILE
from registry.model.time import now
from registry.store.dialects import DATABASE_FILE
from registry.store.dialects.base import Dialect
from registry.store.dialects.sqlite import SQLite
from registry.store.internals import database_id
from registry.store.upkeep.revisions import revision_of, upgrade_file

DAILY, BEFORE_UPGRADE = "daily-", "before-upgrade-from-"
UPGRADE_BACKUPS_LAST = timedelta(days=30)
CHECKSUM_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def backups_folder(folder: Path) -> Path:
    return private_folder(folder / "backups")


@contextmanager
def scratch(folder: Path, name: str) -> Iterator[Path]:
    """An empty folder. It always has the same name, so that what a crash leaves in it goes the next time."""
    with locked(folder / f"{name}.lock"):
        shutil.rmtree(place := folder / f".{name}", ignore_errors=True)
        try:
            yield private_folder(place)
        finally:
            shutil.rmtree(place, ignore_errors=True)


def check(file: Path) -> str:
    """The id of a sound database of a known revision."""
    database = SQLite(file)
    with database.inspected() as connection:
        if damage := database.damage_in(connection):
            raise Failure(f"it is damaged ({damage})")
        if revision_of(connection) is None:
            raise Failure("it is not a registry's database")
        return database_id(connection)


def write_backup(dialect: Dialect, folder: Path, target: Path, *, expected_id: str | None = None) -> None:
    with (
        scratch(folder, "backup") as work,
        drafted(target) as draft,
        dialect.failing_as(f"Cannot back up {dialect.name}: {{}}."),
    ):
        dialect.copy_to(copy := work / DATABASE_FILE, upgrade_file)
        if check(copy) != expected_id and expected_id:
            raise Failure("the running service uses another. Run this on its machine, with its settings")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for file in filter(Path.exists, (copy, folder / MACHINE_SECRET_FILE)):
                archive.write(file, file.name)
        if not reads_back(draft):
            raise Failure("the file does not read back as it was written")


def reads_back(backup: Path) -> bool:
    try:
        with zipfile.ZipFile(backup) as archive:
            return DATABASE_FILE in archive.namelist() and archive.testzip() is None
    except CHECKSUM_ERRORS:
        return False


def made_at(backup: Path) -> datetime:
    return datetime.fromtimestamp(backup.stat().st_mtime, UTC)


def daily_backups(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted((folder / "backups").glob(f"{DAILY}*.zip"), key=made_at, reverse=True)


def prune(folder: Path, kept: int) -> None:
    """Also the drafts that a crash left. With 0, every daily backup stays."""
    backups = folder / "backups"
    upgrades = [file for file in backups.glob(f"{BEFORE_UPGRADE}*") if now() - made_at(file) > UPGRADE_BACKUPS_LAST]
    drafts = [file for file in backups.glob(".*.zip.*") if now() - made_at(file) > timedelta(hours=1)]
    for file in (*(daily_backups(folder)[kept:] if kept else ()), *upgrades, *drafts):
        file.unlink(missing_ok=True)
