"""Namespaces."""

from sqlalchemy import Connection, select

from registry.model.access import Caller, Right
from registry.model.errors import Conflict, NotFound
from registry.model.knowledge import Namespace
from registry.model.names import BUILT_IN_NAMESPACES
from registry.model.page import Page, page_of
from registry.store.access.visibility import visible_namespaces
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.index.revisits import revisit
from registry.store.tables import documents, entities, entries, memories, namespaces
from registry.store.writer import stale


def find_namespace(connection: Connection, caller: Caller, name: str) -> Namespace:
    if (
        connection.scalar(select(namespaces.c.name).where(namespaces.c.name == name, visible_namespaces(caller)))
        is None
    ):
        raise NotFound(f"There is no namespace {name}.")
    return Namespace(name)


def ensure_namespace(connection: Connection, name: str) -> None:
    if connection.scalar(select(namespaces).where(namespaces.c.name == name)) is None:
        connection.execute(namespaces.insert().values(name=name))


class Namespaces:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, caller: Caller, name: str) -> Namespace:
        caller.require(Right.WRITE)

        def change(connection: Connection) -> Namespace:
            ensure_namespace(connection, name)
            return Namespace(name)

        return await self._database.write(change)

    async def get(self, caller: Caller, name: str) -> Namespace:
        caller.require(Right.READ)
        return await self._database.read(lambda connection: find_namespace(connection, caller, name))

    async def page(self, caller: Caller, limit: int, cursor: str | None) -> Page[Namespace]:
        caller.require(Right.READ)
        name = namespaces.c.name
        query = select(name).where(visible_namespaces(caller), name > (cursor or "")).order_by(name).limit(limit + 1)
        found = await self._database.read(lambda connection: [Namespace(*row) for row in connection.execute(query)])
        return page_of(found, limit, lambda namespace: namespace.name)

    async def delete(self, caller: Caller, name: str) -> None:
        caller.require(Right.WRITE)
        if name in BUILT_IN_NAMESPACES:
            raise Conflict(f"The namespace {name} is built in and cannot be deleted.")

        def change(connection: Connection) -> None:
            find_namespace(connection, caller, name)
            for table, column in ((memories, "memory_id"), (documents, "document_id"), (entities, "entity_id")):
                revisit(connection, entries.c[column].in_(select(table.c.id).where(table.c.namespace == name)))
            stale(connection, Stales.NAMES)
            connection.execute(namespaces.delete().where(namespaces.c.name == name))
            note_forgotten(connection, mark_of("namespace", name))

        await self._database.erase(change)
