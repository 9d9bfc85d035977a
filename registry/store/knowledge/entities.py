"""Entities, and reading one with its facts."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import CompoundSelect, Connection, RowMapping, and_, bindparam, exists, select, union_all

from registry.model.access import Caller, Right
from registry.model.errors import Conflict, NotFound
from registry.model.knowledge import Entity, EntityWithFacts, Fact, Listing, NewEntity
from registry.model.names import OWNER_ENTITY
from registry.model.page import Page, page_of
from registry.model.time import EPOCH, TICK, now, utc
from registry.store.access.visibility import visible_entities, visible_facts
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.forgotten import mark_of, note_forgotten
from registry.store.index.revisits import revisit
from registry.store.knowledge.namespaces import find_namespace
from registry.store.records import Query, columns_of, given, record
from registry.store.tables import entities, entries, facts
from registry.store.writer import stale

STALE = {"index_due": EPOCH}  # set with every change to an entity or its facts
BULK = EPOCH - TICK  # due, but a recall does not wait for it


@lru_cache(256)
def _entity_query(caller: Caller) -> Query:
    by_name = (entities.c.namespace == bindparam("namespace"), entities.c.key == bindparam("key"))
    return select(entities).where(*by_name, visible_entities(caller))


@lru_cache(256)
def _facts_query(caller: Caller) -> CompoundSelect[*tuple[Any, ...]]:
    """The spans that have not ended. As two index ranges, it does not slow down as the history grows."""
    spans = select(*columns_of(Fact, facts)).where(facts.c.entity_id == bindparam("id"), visible_facts(caller))
    return union_all(spans.where(facts.c.valid_to.is_(None)), spans.where(facts.c.valid_to > bindparam("moment")))


def stored_entity(connection: Connection, caller: Caller, namespace: str, key: str) -> RowMapping | None:
    return connection.execute(_entity_query(caller), {"namespace": namespace, "key": key}).mappings().first()


def find_entity(connection: Connection, caller: Caller, namespace: str, key: str) -> RowMapping:
    if (entity := stored_entity(connection, caller, namespace, key)) is None:
        raise NotFound(f"There is no entity {namespace}/{key}.")
    return entity


def add_entity(connection: Connection, namespace: str, key: str, **columns: Any) -> RowMapping:
    values = {"name": key, "aliases": [], "visibility": "private", "written_at": now(), **STALE, **columns}
    statement = entities.insert().values(namespace=namespace, key=key, **values).returning(entities)
    stale(connection, Stales.NAMES)
    return connection.execute(statement).mappings().one()


def update_entity(connection: Connection, entity: RowMapping, **values: Any) -> None:
    if any(entity[name] != value for name, value in values.items()):
        connection.execute(entities.update().where(entities.c.id == entity["id"]).values(values | STALE))
        stale(connection, Stales.NAMES)


def index_as_bulk(connection: Connection, as_they_were: Iterable[RowMapping]) -> None:
    """After an import wrote to them. Not one that a recall already waited for, or whose entries are now stale."""
    ids = [entity["id"] for entity in as_they_were if entity["index_due"] != EPOCH]
    is_new = ~exists().where(entries.c.entity_id == entities.c.id)
    connection.execute(entities.update().where(entities.c.id.in_(ids), is_new).values(index_due=BULK))


def present_of(entity: RowMapping) -> datetime:
    moment: datetime = max(now(), entity["written_at"])
    return moment


def with_facts(
    connection: Connection, caller: Caller, entity: RowMapping, moment: datetime
) -> tuple[EntityWithFacts, datetime | None]:
    """The entity at a moment, and the next time at which one of its facts begins or ends."""
    spans = [
        Fact(*row) for row in connection.execute(_facts_query(caller), {"id": entity["id"], "moment": moment}).all()
    ]
    held = {fact.key: fact for fact in sorted(spans, key=lambda fact: fact.key) if fact.valid_from <= moment}
    turns = [fact.valid_from if fact.valid_from > moment else fact.valid_to for fact in spans]
    return record(EntityWithFacts, {**entity, "facts": held}), min(filter(None, turns), default=None)


class Entities:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, caller: Caller, namespace: str, key: str, new: NewEntity, *, only_new: bool = False) -> Entity:
        caller.require(Right.WRITE)
        values = given(entity_type=new.entity_type, name=new.name, aliases=new.aliases, visibility=new.visibility)

        def change(connection: Connection) -> Entity:
            find_namespace(connection, caller, namespace)
            if (entity := stored_entity(connection, caller, namespace, key)) is None:
                return record(Entity, add_entity(connection, namespace, key, **values))
            if only_new:
                raise Conflict(f"{namespace}/{key} exists already.")
            update_entity(connection, entity, **values)
            return record(Entity, {**entity, **values})

        return await self._database.write(change)

    async def get(self, caller: Caller, namespace: str, key: str, as_of: datetime | None = None) -> EntityWithFacts:
        caller.require(Right.READ)

        def query(connection: Connection) -> tuple[EntityWithFacts, datetime | None]:
            entity = find_entity(connection, caller, namespace, key)
            if as_of:
                return with_facts(connection, caller, entity, utc(as_of))[0], None
            return with_facts(connection, caller, entity, present_of(entity))

        return await self._database.cached(("entity", caller, namespace, key, as_of), query, is_small=not as_of)

    async def page(
        self, caller: Caller, namespace: str, entity_type: str | None, limit: int, cursor: str | None
    ) -> Page[Entity]:
        caller.require(Right.READ)
        statement = (
            select(*columns_of(Entity, entities))
            .where(visible_entities(caller), entities.c.key > (cursor or ""))
            .filter_by(namespace=namespace, **given(entity_type=entity_type))
            .order_by(entities.c.key)
            .limit(limit + 1)
        )

        def query(connection: Connection) -> list[Entity]:
            find_namespace(connection, caller, namespace)
            return [Entity(*row) for row in connection.execute(statement)]

        return page_of(await self._database.read(query), limit, lambda entity: entity.key)

    async def listings(self, caller: Caller) -> list[Listing]:
        """Of all that are not retired."""
        caller.require(Right.READ)
        hosts = entities.alias("hosts")
        of_model = (hosts.c.id.is_not(None), facts.c.key == "model", facts.c.valid_to.is_(None))
        query: Query = (
            select(*(entities.c[name] for name in Listing.__struct_fields__[:-2]), hosts.c.key, facts.c.value)
            .outerjoin_from(entities, hosts, hosts.c.id == entities.c.machine_id)
            .outerjoin(facts, and_(*of_model, facts.c.entity_id == entities.c.id, visible_facts(caller)))
            .where(visible_entities(caller), entities.c.retired_at.is_(None))
            .order_by(entities.c.namespace, entities.c.key)
        )
        return await self._database.read(lambda connection: [Listing(*row) for row in connection.execute(query)])

    async def delete(self, caller: Caller, namespace: str, key: str) -> None:
        caller.require(Right.WRITE)
        if (namespace, key) == OWNER_ENTITY:
            raise Conflict(f"The entity {namespace}/{key} is built in and cannot be deleted.")

        def change(connection: Connection) -> None:
            entity = find_entity(connection, caller, namespace, key)
            family = select(entities.c.id).where(
                (entities.c.id == entity["id"]) | (entities.c.machine_id == entity["id"])
            )
            revisit(connection, entries.c.entity_id.in_(family))
            stale(connection, Stales.NAMES)
            connection.execute(entities.delete().where(entities.c.id == entity["id"]))
            note_forgotten(connection, mark_of("entity", f"{namespace}/{key}"))

        await self._database.erase(change)
