"""An entity's values, each with the time through which it held."""

from typing import Annotated

from litestar import delete, get, put
from litestar.params import JSONBody

from registry.api.call import Call
from registry.api.entities import ENTITY
from registry.api.parameters import (
    AsOf,
    Cursor,
    EntityKey,
    Erase,
    Limit,
    NamespaceName,
    TimeCursor,
    key_in_path,
    moment,
)
from registry.model.errors import Conflict
from registry.model.knowledge import Fact, NewFact
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page, page_of

FACT = f"{ENTITY}/facts/{{fact:str}}"
FactKey = Annotated[str, key_in_path("The fact's key.", "city")]


@get(f"{ENTITY}/facts")
async def list_facts(
    request: Call,
    ns: NamespaceName,
    key: EntityKey,
    as_of: AsOf = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[Fact]:
    """The entity's facts, by key."""
    entity = await request.store.entities.get(request.caller, ns, key, moment("as_of", as_of))
    return page_of([fact for fact in entity.facts.values() if fact.key > (cursor or "")], limit, lambda fact: fact.key)


@put(FACT, opt={"raises": [Conflict]})
async def put_fact(request: Call, ns: NamespaceName, key: EntityKey, fact: FactKey, data: JSONBody[NewFact]) -> Fact:
    """Assert a value. One for an earlier time goes into the history, and one for a later time waits for it."""
    return await request.store.facts.put(request.caller, ns, key, fact, data)


@get(FACT)
async def read_fact(request: Call, ns: NamespaceName, key: EntityKey, fact: FactKey, as_of: AsOf = None) -> Fact:
    """The value that holds now, or at another time."""
    return await request.store.facts.get(request.caller, ns, key, fact, moment("as_of", as_of))


@get(f"{FACT}/history")
async def read_fact_history(
    request: Call,
    ns: NamespaceName,
    key: EntityKey,
    fact: FactKey,
    limit: Limit = DEFAULT_PAGE,
    cursor: TimeCursor = None,
) -> Page[Fact]:
    """Every value that the key has had, newest first."""
    return await request.store.facts.history(request.caller, ns, key, fact, limit, moment("cursor", cursor))


@delete(FACT)
async def delete_fact(request: Call, ns: NamespaceName, key: EntityKey, fact: FactKey, erase: Erase = False) -> None:
    """End the fact now, and drop values set for later. Its history stays, unless erased."""
    await request.store.facts.delete(request.caller, ns, key, fact, erase=erase)


TAG = "Facts"
HANDLERS = [list_facts, put_fact, read_fact, read_fact_history, delete_fact]
