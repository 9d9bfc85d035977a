"""Small values that the service keeps for itself, by name."""

from hashlib import sha256

from sqlalchemy import Connection, select

from registry.store.tables import internals

SIGNING_KEY = "signing key"


def read_internal(connection: Connection, name: str) -> bytes | None:
    value: bytes | None = connection.scalar(select(internals.c.value).where(internals.c.name == name))
    return value


def write_internal(connection: Connection, name: str, value: bytes | None) -> None:
    connection.execute(internals.delete().where(internals.c.name == name))
    if value is not None:
        connection.execute(internals.insert().values(name=name, value=value))


def database_id(connection: Connection) -> str:
    """The same for a database and its backups, and for no other."""
    return sha256(read_internal(connection, SIGNING_KEY) or b"").hexdigest()[:12]
