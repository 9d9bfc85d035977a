"""Which rows a caller can see. Every read of the store is filtered by one of these."""

from sqlalchemy import ColumnElement, FromClause, and_, exists, false, or_, true

from registry.model.access import Caller
from registry.model.names import MACHINES
from registry.store.tables import documents, entities, facts, memories, namespaces


def visible_namespaces(caller: Caller) -> ColumnElement[bool]:
    if caller.role == "public":
        return or_(
            exists().where(entities.c.namespace == namespaces.c.name, visible_entities(caller)),
            exists().where(documents.c.namespace == namespaces.c.name, visible_documents(caller)),
        )
    return _in_scope(caller, namespaces.c.name)


def visible_entities(caller: Caller, table: FromClause = entities) -> ColumnElement[bool]:
    if caller.role == "public":
        is_public = and_(table.c.visibility == "public", table.c.namespace != MACHINES)
        return is_public & table.c.namespace.in_(caller.namespaces) if caller.namespaces else is_public
    return _in_scope(caller, table.c.namespace)


def visible_facts(caller: Caller) -> ColumnElement[bool]:
    """Among the facts of an entity that the caller can see."""
    return facts.c.visibility == "public" if caller.role == "public" else true()


def visible_documents(caller: Caller) -> ColumnElement[bool]:
    """A chat is as private as the memories in it."""
    if caller.role == "owner":
        return true()
    is_open = ~documents.c.is_secret if caller.role == "assistant" else ~(documents.c.is_secret | documents.c.is_chat)
    return visible_entities(caller, documents) & is_open


def visible_memories(caller: Caller) -> ColumnElement[bool]:
    if caller.role == "assistant":
        return memories.c.sensitivity != "secret"
    # Not `false()`: for an outer join on that, SQLite reads every memory for each row.
    return true() if caller.role == "owner" else memories.c.id == ""


def _in_scope(caller: Caller, namespace: ColumnElement[str]) -> ColumnElement[bool]:
    if caller.role == "scoped":
        return namespace.in_(caller.namespaces)
    return true() if caller.role in ("owner", "assistant") else false()
