"""Small values that the service keeps for itself, by name."""

from sqlalchemy import Connection, select

from registry.store.tables import internals


def read_internal(connection: Connection, name: str) -> bytes | None:
    value: bytes | None = connection.scalar(select(internals.c.value).where(internals.c.name == name))
    return value


def write_internal(connection: Connection, name: str, value: bytes | None) -> None:
    connection.execute(internals.delete().where(internals.c.name == name))
    if value is not None:
        connection.execute(internals.insert().values(name=name, value=value))
