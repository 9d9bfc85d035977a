"""Memories and documents, and the block that a message would get."""

import re
from typing import Any

from litestar import Response, get, post, route
from litestar.response import Redirect

from registry.console.rendering import link
from registry.console.visit import PAGE_SIZE, Visit, checked, see
from registry.model.memory import Correction, Memory, MemoryStatus, NewMemory
from registry.model.recall import ContextQuery, RecallQuery

MEMORY, DOCUMENT = "/console/memories/{id:str}", "/console/documents/{id:str}"
LISTS = ("tags", "people", "places")
SHOWN_CHARACTERS = 20_000


@get("/console/memories")
async def show_memories(request: Visit) -> Response[str]:
    if asked := request.query_params.get("q", "").strip():
        query: RecallQuery = checked({"query": asked, "min_score": 0}, RecallQuery)
        found = await request.assistant.recall(request.caller, query)
        return request.page("memories", asked=asked, found=found)
    status: MemoryStatus | None = checked(request.option("status"), MemoryStatus | None)
    page = await request.store.memories.page(
        request.caller, PAGE_SIZE, request.option("after"), namespace=None, status=status
    )
    return request.page("memories", asked="", page=page, status=status)


@post("/console/memories")
async def save_memory(request: Visit) -> Redirect:
    new: NewMemory = checked({"text": (await request.fields())["text"]}, NewMemory)
    [memory] = await request.assistant.remember(request.caller, [new])
    return see(link("memories", memory.id, done="saved"))


@get(MEMORY)
async def show_memory(request: Visit) -> Response[str]:
    memory = await request.store.memories.get(request.caller, request.key("id"))
    return request.page("memory", memory=memory, editable=_editable(memory))


def _editable(memory: Memory) -> dict[str, str]:
    texts = {"title": memory.title or "", "summary": memory.summary or "", "sensitivity": memory.sensitivity}
    return texts | {name: ", ".join(getattr(memory, name)) for name in LISTS}


def _listed(text: str, held: list[str]) -> list[str]:
    """An item that it holds already stays one, whatever commas are in it."""
    whole = [rf"{re.escape(item)}(?=\s*(?:[,、]|\Z))" for item in sorted(held, key=len, reverse=True)]
    return [item.strip() for item in re.findall("|".join([*whole, r"[^,、\s][^,、]*"]), text)]


@post(f"{MEMORY}/correct")
async def correct_memory(request: Visit) -> Redirect:
    """Only what was changed from what the page showed, so that the rest stays the analyser's."""
    fields, changed = await request.fields(), dict[str, Any]()
    memory = await request.store.memories.get(request.caller, request.key("id"))
    for name in ("title", "summary", "sensitivity", *LISTS):
        if (text := fields[name].strip()) != fields[f"shown_{name}"].strip():
            changed[name] = _listed(text, getattr(memory, name)) if name in LISTS else text or None
    changed = dict.fromkeys(Correction.__struct_fields__) if fields["reset"] else changed
    await request.assistant.correct(request.caller, memory.id, checked(changed, Correction))
    if fields["reanalyze"]:
        await request.store.memories.reanalyze(request.caller, memory.id)
    return see(link("memories", memory.id, done="queued" if fields["reanalyze"] else "corrected"))


@post(f"{MEMORY}/forget")
async def forget_memory(request: Visit) -> Redirect:
    await request.store.memories.delete(request.caller, request.key("id"))
    return see(link("memories", done="forgotten"))


@route("/console/preview", http_method=["GET", "POST"], status_code=200)
async def preview_context(request: Visit) -> Response[str]:
    if not (message := (await request.fields())["text"]).strip():
        return request.page("preview", message="", context=None)
    intent, answer = await request.assistant.route(
        request.caller.for_a_model(), checked({"query": message}, ContextQuery).query
    )
    is_recalled = intent.route == "local" and intent.text
    context = await request.assistant.context(request.caller, ContextQuery(query=intent.text)) if is_recalled else None
    return request.page("preview", message=message, route=intent.route, answer=answer, context=context)


@get("/console/documents")
async def show_documents(request: Visit) -> Response[str]:
    return request.page(
        "documents", page=await request.store.documents.page(request.caller, PAGE_SIZE, request.option("after"), None)
    )


@get(DOCUMENT)
async def show_document(request: Visit) -> Response[str]:
    document = await request.store.documents.get(request.caller, request.key("id"))
    most = len(document.text) if request.option("whole") else SHOWN_CHARACTERS
    return request.page("document", document=document, most=most)


@post(f"{DOCUMENT}/forget")
async def forget_document(request: Visit) -> Redirect:
    await request.store.documents.delete(request.caller, request.key("id"))
    return see(link("documents", done="forgotten"))


HANDLERS = [
    *(show_memories, save_memory, show_memory, correct_memory, forget_memory),
    *(preview_context, show_documents, show_document, forget_document),
]
