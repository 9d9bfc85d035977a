"""Narrative text, stored raw first and analysed afterwards."""

from typing import Annotated, Literal

from litestar import delete, get, patch, post
from litestar.params import JSONBody, QueryParameter

from registry.api.call import Call
from registry.api.parameters import Cursor, Limit, key_in_path, key_in_query
from registry.model.errors import Conflict, NotFound, StorageFailure
from registry.model.memory import Correction, Memories, Memory, MemoryStatus, NewMemories, NewMemory, SavedMemory
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page

MEMORY = "/v1/memories/{memory_id:str}"
MemoryId = Annotated[str, key_in_path("The memory's id.", "mem_0657a1b2c3d4e5f60718ab")]


@post("/v1/memories", opt={"raises": [NotFound, Conflict]})
async def save_memory(request: Call, data: JSONBody[NewMemory]) -> SavedMemory:
    """Store the text at once. It is on disk before the reply, and analysis follows in the background."""
    [memory] = await request.assistant.remember(request.caller, [data])
    return memory


@post("/v1/memories/batch", opt={"raises": [NotFound, Conflict]})
async def save_memories(request: Call, data: JSONBody[NewMemories]) -> Memories:
    """Store many texts, all or none."""
    return Memories(await request.assistant.remember(request.caller, data.items))


@get("/v1/memories")
async def list_memories(
    request: Call,
    namespace: Annotated[str | None, key_in_query("Only memories of this namespace.")] = None,
    status: Annotated[Literal["any", MemoryStatus], QueryParameter(description="Only memories in this state.")] = "any",
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[Memory]:
    """Memories, the last saved first."""
    wanted = None if status == "any" else status
    return await request.store.memories.page(request.caller, limit, cursor, namespace=namespace, status=wanted)


@get(MEMORY)
async def read_memory(request: Call, memory_id: MemoryId) -> Memory:
    """One memory, with its metadata."""
    return await request.store.memories.get(request.caller, memory_id)


@patch(MEMORY)
async def correct_memory(request: Call, memory_id: MemoryId, data: JSONBody[Correction]) -> Memory:
    """Set metadata that no later analysis changes. The text itself is never rewritten."""
    return await request.assistant.correct(request.caller, memory_id, data)


@post(f"{MEMORY}/reanalyze", status_code=202, opt={"raises": [StorageFailure]})
async def reanalyze_memory(request: Call, memory_id: MemoryId) -> Memory:
    """Queue the memory to be analysed again. Corrections stay."""
    return await request.store.memories.reanalyze(request.caller, memory_id)


@delete(MEMORY)
async def forget_memory(request: Call, memory_id: MemoryId) -> None:
    """Delete the memory with all that was derived from it, from the disk too. An imported turn leaves its chat."""
    await request.store.memories.delete(request.caller, memory_id)


TAG = "Memories"
HANDLERS = [save_memory, save_memories, list_memories, read_memory, correct_memory, reanalyze_memory, forget_memory]
