"""What a model's tools do. Their results go into its prompt, so they hold no secret, whatever the token."""

import math
from hashlib import sha256

import msgspec

from registry.assistant import Assistant
from registry.model.access import Caller, Right
from registry.model.answer import Question
from registry.model.errors import NotFound
from registry.model.memory import NewMemory
from registry.model.recall import ContextQuery
from registry.model.time import now
from registry.model.tools import TOOLS, AskTool, RecallTool, SaveTool, Tool
from registry.store import Store

PAGE_CHARACTERS = 3000


def tools_of(caller: Caller) -> list[str]:
    caller.require(Right.READ)
    return [name for name, tool in TOOLS.items() if tool is not SaveTool or caller.may(Right.USE_MEMORIES)]


class Tools:
    def __init__(self, assistant: Assistant, store: Store) -> None:
        self._assistant = assistant
        self._store = store

    async def run(self, caller: Caller, call: Tool) -> str:
        caller = caller.for_a_model()
        if isinstance(call, AskTool):
            answer = await self._assistant.answer(caller, Question(call.question))
            return answer.text or "The stored facts do not answer that. Try recall."
        if isinstance(call, RecallTool):
            context = await self._assistant.context(caller, ContextQuery(query=call.query))
            return context.text or "Nothing relevant is stored."
        if isinstance(call, SaveTool):
            once_a_day = f"tool:{now().astimezone().date()}:{sha256(call.text.encode()).hexdigest()[:32]}"
            [memory] = await self._assistant.remember(caller, [NewMemory(call.text, external_id=once_a_day)])
            return f"Saved as {memory.id}."
        text = await self._text_of(caller, call.id.strip())
        if call.page > (pages := math.ceil(len(text) / PAGE_CHARACTERS)):
            raise NotFound(f"There is no page {call.page}. The last is {pages}.")
        page = text[(call.page - 1) * PAGE_CHARACTERS : call.page * PAGE_CHARACTERS]
        return f"{page}\n(Page {call.page} of {pages}.)" if pages > 1 else page

    async def _text_of(self, caller: Caller, name: str) -> str:
        if "/" in name:  # an entity, or one of its facts
            namespace, key, *fact = name.split("/", 2)
            entity = await self._store.entities.get(caller, namespace, key)
            facts = [it for it in entity.facts.values() if it.key in fact] or entity.facts.values()
            lines = (f"{it.key}: {msgspec.json.encode(it.value).decode()} {it.unit or ''}".rstrip() for it in facts)
            return "\n".join([f"{entity.name} ({entity.entity_type})", *lines])
        if name.startswith("mem_"):
            return (await self._store.memories.get(caller, name)).text
        return (await self._store.documents.get(caller, name)).text
