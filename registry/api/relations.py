"""Links between entities, each with the time through which it held."""

from typing import Annotated

from litestar import delete, get, post
from litestar.params import JSONBody

from registry.api.call import Call
from registry.api.parameters import (
    AsOf,
    Cursor,
    Erase,
    Limit,
    TimeCursor,
    key_in_path,
    key_in_query,
    moment,
    reference_in_query,
)
from registry.model.errors import NotFound
from registry.model.knowledge import NewRelation, Relation
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page

RELATION = "/v1/relations/{relation_id:str}"
RelationId = Annotated[str, key_in_path("The relation's id.", "rel_5d41402abc4b2a76b9719d91")]


@post("/v1/relations", opt={"raises": [NotFound]})
async def add_relation(request: Call, data: JSONBody[NewRelation]) -> Relation:
    """Relate two entities. Other relations between them stay."""
    return await request.store.relations.add(request.caller, data)


@get("/v1/relations")
async def list_relations(
    request: Call,
    subject: Annotated[str | None, reference_in_query("Only relations from this `namespace/key`.")] = None,
    predicate: Annotated[str | None, key_in_query("Only relations with this predicate.")] = None,
    target: Annotated[str | None, reference_in_query("Only relations to this `namespace/key`.", name="object")] = None,
    as_of: AsOf = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[Relation]:
    """The relations that hold now, or at another time."""
    return await request.store.relations.page(
        request.caller, limit, cursor, subject=subject, predicate=predicate, target=target, as_of=moment("as_of", as_of)
    )


@get(RELATION)
async def read_relation(request: Call, relation_id: RelationId) -> Relation:
    """One relation, unless it has ended."""
    return await request.store.relations.get(request.caller, relation_id)


@get(f"{RELATION}/history")
async def read_relation_history(
    request: Call, relation_id: RelationId, limit: Limit = DEFAULT_PAGE, cursor: TimeCursor = None
) -> Page[Relation]:
    """Every time through which the relation has held, newest first."""
    return await request.store.relations.history(request.caller, relation_id, limit, moment("cursor", cursor))


@delete(RELATION)
async def delete_relation(request: Call, relation_id: RelationId, erase: Erase = False) -> None:
    """End the relation now. Its history stays, unless erased."""
    await request.store.relations.delete(request.caller, relation_id, erase=erase)


TAG = "Relations"
HANDLERS = [add_relation, list_relations, read_relation, read_relation_history, delete_relation]
