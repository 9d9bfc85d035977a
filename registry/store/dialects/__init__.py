"""All that is particular to one database, but for the type of a column."""

from pathlib import Path

from collectors.errors import Failure
from registry.store.dialects.base import Dialect
from registry.store.dialects.sqlite import SQLite

__all__ = ["Dialect"]

DATABASE_FILE = "registry.db"


def dialect_of(folder: Path, url: str | None) -> Dialect:
    if url is None:
        return SQLite(folder / DATABASE_FILE)
    try:
        from registry.store.dialects.postgres import PostgreSQL
    except ImportError:
        raise Failure('PostgreSQL needs the extra "postgres". Install lkr with: pipx install ".[postgres]"') from None
    return PostgreSQL(url)
