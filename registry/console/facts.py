"""Entities with their facts and relations, and the facts that memories propose."""

from litestar import Response, get, post
from litestar.response import Redirect

from registry.console.rendering import link
from registry.console.visit import PAGE_SIZE, Visit, checked, see
from registry.model.knowledge import NewEntity, NewFact, NewRelation
from registry.model.names import MAX_PAGE, PROFILE, Key, typed_value
from registry.model.proposal import Acceptance

ENTITY = "/console/facts/{ns:str}/{key:str}"
FACT = f"{ENTITY}/fact/{{fact:str}}"
HISTORY_SHOWN = 200


def _entity(request: Visit) -> tuple[str, str]:
    return request.key("ns"), request.key("key")


def _visibility(is_public: object) -> str:
    return "public" if is_public else "private"


@get("/console/facts")
async def show_entities(request: Visit) -> Response[str]:
    store, caller = request.store, request.caller
    names = [namespace.name for namespace in (await store.namespaces.page(caller, MAX_PAGE, None)).items]
    chosen = request.option("ns") or (PROFILE if PROFILE in names else next(iter(names), None))
    page = await store.entities.page(caller, chosen, None, PAGE_SIZE, request.option("after")) if chosen else None
    return request.page("entities", namespaces=names, chosen=chosen, page=page)


@post("/console/facts")
async def add_entity(request: Visit) -> Redirect:
    fields, store = await request.fields(), request.store
    namespace, key = (checked(fields[name].strip(), Key) for name in ("namespace", "key"))
    new = checked({"entity_type": fields["entity_type"].strip()}, NewEntity)
    await store.namespaces.put(request.caller, namespace)
    await store.entities.put(request.caller, namespace, key, new, only_new=True)
    return see(link("facts", namespace, key, done="saved"))


@get(ENTITY)
async def show_entity(request: Visit) -> Response[str]:
    entity = await request.store.entities.get(request.caller, *_entity(request))
    return request.page(
        "entity",
        entity=entity,
        relations=await request.store.relations.touching(request.caller, *_entity(request), None),
    )


@post(ENTITY)
async def edit_entity(request: Visit) -> Redirect:
    fields = await request.fields()
    aliases = [line.strip() for line in fields["aliases"].splitlines() if line.strip()]
    values = {"entity_type": fields["entity_type"].strip(), "name": fields["name"].strip(), "aliases": aliases}
    new = checked(values | {"visibility": _visibility(fields["public"])}, NewEntity)
    await request.store.entities.put(request.caller, *_entity(request), new)
    return see(link("facts", *_entity(request), done="saved"))


@post(f"{ENTITY}/fact")
async def set_fact(request: Visit) -> Redirect:
    fields = await request.fields()
    values = {"value": typed_value(fields["value"].strip()), "unit": fields["unit"].strip() or None}
    new = checked(values | {"visibility": _visibility(fields["public"])}, NewFact)
    await request.store.facts.put(
        request.caller, *_entity(request), checked(fields["key"].strip(), Key), new, keeps_unit=False
    )
    return see(link("facts", *_entity(request), done="saved"))


@get(FACT)
async def show_fact(request: Visit) -> Response[str]:
    store, key = request.store, request.key("fact")
    entity = await store.entities.get(request.caller, *_entity(request))
    history = await store.facts.history(request.caller, *_entity(request), key, HISTORY_SHOWN, None)
    return request.page("fact", entity=entity, key=key, fact=entity.facts.get(key), history=history)


@post(f"{FACT}/end")
async def end_fact(request: Visit) -> Redirect:
    erase = bool((await request.fields())["erase"])
    await request.store.facts.delete(request.caller, *_entity(request), request.key("fact"), erase=erase)
    return see(link("facts", *_entity(request), done="forgotten" if erase else "ended"))


@post(f"{ENTITY}/relation")
async def add_relation(request: Visit) -> Redirect:
    fields = await request.fields()
    ends = {"subject": "/".join(_entity(request)), "object": fields["object"].strip()}
    await request.store.relations.add(
        request.caller, checked(ends | {"predicate": fields["predicate"].strip()}, NewRelation)
    )
    return see(link("facts", *_entity(request), done="saved"))


@get("/console/relations/{id:str}")
async def show_relation(request: Visit) -> Response[str]:
    history = await request.store.relations.history(request.caller, request.key("id"), HISTORY_SHOWN, None)
    return request.page("relation", relation=history.items[0], history=history)


@post("/console/relations/{id:str}/end")
async def end_relation(request: Visit) -> Redirect:
    await request.store.relations.delete(request.caller, request.key("id"), erase=False)
    return see(link("relations", request.key("id"), done="ended"))


@get("/console/proposals")
async def show_proposals(request: Visit) -> Response[str]:
    store, caller = request.store, request.caller
    page = await store.proposals.page(caller, PAGE_SIZE // 2, request.option("after"), status="pending", memory_id=None)
    cited = {it.memory_id: await store.memories.get(caller, it.memory_id) for it in page.items}
    return request.page("proposals", page=page, cited=cited)


@post("/console/proposals/{id:str}")
async def decide_proposal(request: Visit) -> Redirect:
    fields = await request.fields()
    changes = {
        "entity": fields["entity"].strip(),
        "fact": fields["fact"].strip(),
        "value": typed_value(fields["value"].strip()),
    }
    acceptance = None if fields["reject"] else checked(changes, Acceptance)
    await request.store.proposals.decide(request.caller, request.key("id"), acceptance)
    return see(link("proposals", done="accepted" if acceptance else "rejected"))


HANDLERS = [
    *(show_entities, add_entity, show_entity, edit_entity, set_fact, show_fact, end_fact),
    *(add_relation, show_relation, end_relation, show_proposals, decide_proposal),
]
