"""The revisions of the schema. Alembic takes 11 MB, so it is loaded only if there is work."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from collectors.errors import Failure
from registry.store.dialects.sqlite import SQLite

_FOLDER = files("registry") / "migrations"
_VERSIONS = table("alembic_version", column("version_num"))


def revisions() -> list[str]:
    """The oldest first. A file's name begins with its revision."""
    return sorted(file.name.partition("_")[0] for file in (_FOLDER / "versions").iterdir() if file.name.endswith(".py"))


def revision_of(connection: Connection) -> str | None:
    """None for an empty database."""
    current = connection.scalar(select(_VERSIONS)) if inspect(connection).has_table(_VERSIONS.name) else None
    if current is not None and current not in revisions():
        raise Failure(f"it is from a newer release (revision {current}). Upgrade lkr to open it")
    return current


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)


def upgrade_file(file: Path, revision: str = "head") -> None:
    """A SQLite file that no service uses. It is made if it is missing."""
    with SQLite(file).altering() as connection:
        upgrade(connection, revision)
