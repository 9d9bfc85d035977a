"""Brings a database up to the schema of this release: after a backup, and wholly or not at all."""

from pathlib import Path

from registry.store.dialects.base import Dialect
from registry.store.upkeep.backups import BEFORE_UPGRADE, backups_folder, write_backup
from registry.store.upkeep.revisions import revision_of, revisions, upgrade


def is_current(dialect: Dialect) -> bool:
    with dialect.failing_as(f"Cannot open {dialect.name}: {{}}."), dialect.connected(writes=False) as connection:
        return revision_of(connection) == revisions()[-1]


def migrate(dialect: Dialect, folder: Path) -> None:
    if is_current(dialect):
        return
    with dialect.failing_as(f"Cannot upgrade {dialect.name}: {{}}. It is unchanged."), dialect.altering() as connection:
        if (current := revision_of(connection)) == revisions()[-1]:  # another process was first
            return
        dialect.check_alone(connection)
        if current:
            write_backup(dialect, folder, backups_folder(folder) / f"{BEFORE_UPGRADE}{current}.zip")
        upgrade(connection)
