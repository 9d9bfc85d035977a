"""Puts a backup in the place of the present data, which is set aside."""

import shutil
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, RowMapping, func, select
from sqlalchemy.exc import DatabaseError

from collectors.errors import Failure
from collectors.files import private_folder, write_private
from collectors.scrub import MACHINE_SECRET_FILE
from collectors.settings import OWNER_TOKEN_FILE
from registry.model.time import now
from registry.store.access.tokens import FILE_TOKEN_NAME, ensure_owner
from registry.store.dialects import DATABASE_FILE
from registry.store.dialects.base import Dialect
from registry.store.dialects.sqlite import SQLite
from registry.store.internals import database_id
from registry.store.tables import memories, sessions, tokens
from registry.store.upkeep.backups import CHECKSUM_ERRORS, backups_folder, check, scratch
from registry.store.upkeep.lock import folder_lock
from registry.store.upkeep.migrate import migrate
from registry.store.upkeep.revisions import upgrade_file


@dataclass(frozen=True)
class Restored:
    memories: int
    set_aside: Path | None
    revoked: list[str]  # the names of tokens of which it is not known whether they were revoked since


def restore(dialect: Dialect, folder: Path, backup: Path, *, keep_tokens: bool) -> Restored:
    advice = 'Stop it first, as with "systemctl --user stop lkr".'
    with folder_lock(folder, advice), scratch(folder, "restore") as work:
        with (copy := SQLite(work / DATABASE_FILE)).failing_as(f"Cannot restore {backup}: {{}}. Nothing was changed."):
            _unpack(backup, work)
            restored_id = check(copy.file)
            upgrade_file(copy.file)
        present = _present_tokens(dialect) if dialect.is_server or (folder / DATABASE_FILE).exists() else []
        if dialect.is_server:
            migrate(dialect, folder)
        with dialect.failing_as(f"Cannot restore to {dialect.name}: {{}}."):
            with copy.connected(writes=True) as connection:
                revoked = _carry_tokens(connection, present, revokes_unknown=not keep_tokens)
            aside = private_folder(backups_folder(folder) / f"replaced-{now().astimezone():%Y-%m-%d-%H%M%S.%f}")
            try:
                dialect.replace_with(copy.file, aside, upgrade_file)
            finally:
                with suppress(OSError):  # only if there was nothing to set aside
                    aside.rmdir()
            _take_machine_secret(work, folder, aside)
            with dialect.connected(writes=True) as connection:
                ensure_owner(connection, folder / OWNER_TOKEN_FILE)
                if database_id(connection) != restored_id:
                    raise Failure("it does not read back as the backup")
                count = connection.execute(select(func.count()).select_from(memories)).scalar_one()
    return Restored(count, aside if aside.exists() else None, revoked)


def _unpack(backup: Path, work: Path) -> None:
    """A backup, or a folder of data that was set aside."""
    names = (DATABASE_FILE, f"{DATABASE_FILE}-wal", MACHINE_SECRET_FILE)
    if backup.is_dir():
        for name in names:
            if (backup / name).exists():
                shutil.copyfile(backup / name, work / name)
    else:
        try:
            with zipfile.ZipFile(backup) as archive:
                members = [member for member in archive.infolist() if member.filename in names]
                if sum(member.file_size for member in members) > shutil.disk_usage(work).free:
                    raise Failure(f"there is no room to unpack it in {work.parent}")
                archive.extractall(work, members)
        except (*CHECKSUM_ERRORS, RuntimeError):  # which is for a password
            raise Failure('it is damaged, or is no backup. An export is read by "lkr import"') from None
    if not (work / DATABASE_FILE).exists():
        raise Failure(f"it holds no {DATABASE_FILE}, so it is no backup")


def _present_tokens(dialect: Dialect) -> list[RowMapping]:
    try:
        with dialect.connected(writes=False) as connection:
            return list(connection.execute(select(tokens)).mappings())
    except DatabaseError:  # it is empty or damaged
        return []


def _carry_tokens(connection: Connection, present: list[RowMapping], *, revokes_unknown: bool) -> list[str]:
    """Access stays as it is now. Only the present data can say that a token of the backup was not revoked since."""
    connection.execute(sessions.delete())  # one that was ended since must not come back
    gone = set(connection.scalars(select(tokens.c.id).where(tokens.c.revoked_at.is_not(None))))
    present = [token for token in present if token["id"] not in gone]
    connection.execute(tokens.delete().where(tokens.c.id.in_([token["id"] for token in present])))
    doomed = tokens.c.revoked_at.is_(None) & (revokes_unknown or tokens.c.name == FILE_TOKEN_NAME)
    revoked = connection.scalars(tokens.update().where(doomed).values(revoked_at=now()).returning(tokens.c.name)).all()
    if present:
        connection.execute(tokens.insert(), [{**token} for token in present])
    return [name for name in revoked if name != FILE_TOKEN_NAME]


def _take_machine_secret(work: Path, folder: Path, aside: Path) -> None:
    """With it, the machine's components keep the keys that they have in the backup."""
    if (restored := work / MACHINE_SECRET_FILE).exists():
        if (present := folder / MACHINE_SECRET_FILE).exists():
            write_private(aside / MACHINE_SECRET_FILE, present.read_bytes())
        write_private(present, restored.read_bytes())
