"""Brings a database up to the schema of this release."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from collectors.errors import Failure
from registry.store import dialect


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("registry") / "migrations").replace("%", "%%"))
    return config


def migrate(connection: Connection) -> None:
    config = alembic_config(connection)
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    with connection.begin():
        current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise Failure(f"The database is from a newer release (revision {current}). Upgrade lkr to open it.")
    if current != known[0]:
        with dialect.schema_change(connection):
            command.upgrade(config, "head")
