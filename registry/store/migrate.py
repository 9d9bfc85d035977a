"""Brings a database up to the schema of this release. Alembic takes 11 MB, so it is loaded only if there is work."""

from importlib.resources import files
from typing import TYPE_CHECKING

from sqlalchemy import Connection, column, inspect, select, table

from collectors.errors import Failure
from registry.store import dialect

if TYPE_CHECKING:
    from alembic.config import Config

_FOLDER = files("registry") / "migrations"
_VERSIONS = table("alembic_version", column("version_num"))


def revisions() -> list[str]:
    """The oldest first. A file's name begins with its revision."""
    return sorted(file.name.partition("_")[0] for file in (_FOLDER / "versions").iterdir() if file.name.endswith(".py"))


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return config


def migrate(connection: Connection) -> None:
    with connection.begin():
        current = connection.scalar(select(_VERSIONS)) if inspect(connection).has_table(_VERSIONS.name) else None
    if current is not None and current not in revisions():
        raise Failure(f"The database is from a newer release (revision {current}). Upgrade lkr to open it.")
    if current != revisions()[-1]:
        from alembic import command

        with dialect.schema_change(connection):
            command.upgrade(alembic_config(connection), "head")
