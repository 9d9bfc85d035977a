"""Things that have facts: the owner, machines, projects, places."""

from typing import Annotated

from litestar import delete, get, put
from litestar.params import JSONBody

from registry.api.call import Call
from registry.api.namespaces import NAMESPACE
from registry.api.parameters import AsOf, Cursor, EntityKey, Limit, NamespaceName, key_in_query, moment
from registry.model.errors import Conflict
from registry.model.knowledge import Entity, EntityWithFacts, NewEntity
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page

ENTITY = f"{NAMESPACE}/entities/{{key:str}}"


@get(f"{NAMESPACE}/entities")
async def list_entities(
    request: Call,
    ns: NamespaceName,
    entity_type: Annotated[str | None, key_in_query("Only entities of this type.")] = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[Entity]:
    """The entities of a namespace, by key."""
    return await request.store.entities.page(request.caller, ns, entity_type, limit, cursor)


@put(ENTITY)
async def put_entity(request: Call, ns: NamespaceName, key: EntityKey, data: JSONBody[NewEntity]) -> Entity:
    """Create the entity, or change it. Its facts stay."""
    return await request.store.entities.put(request.caller, ns, key, data)


@get(ENTITY)
async def read_entity(request: Call, ns: NamespaceName, key: EntityKey, as_of: AsOf = None) -> EntityWithFacts:
    """The entity with its facts, now or at another time."""
    return await request.store.entities.get(request.caller, ns, key, moment("as_of", as_of))


@delete(ENTITY, opt={"raises": [Conflict]})
async def delete_entity(request: Call, ns: NamespaceName, key: EntityKey) -> None:
    """Delete the entity with its facts, relations and history, and a machine's components. `profile/me` is refused."""
    await request.store.entities.delete(request.caller, ns, key)


TAG = "Entities"
HANDLERS = [list_entities, put_entity, read_entity, delete_entity]
