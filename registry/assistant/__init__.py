"""What every front end shares, so that no rule is written twice."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from registry.answer import Formatter
from registry.assistant.context import Blocks
from registry.assistant.routing import Intent, intent_of, may_name_a_person, sureness_of_web, to_the_web
from registry.enrich.sensitivity import sensitivity_of
from registry.enrich.sorting import Sortable, sort
from registry.language.text import fold
from registry.model.access import Caller, Right
from registry.model.answer import Answer, Question
from registry.model.chat import NewChat
from registry.model.errors import Conflict
from registry.model.imports import Batch, FactRow, NewNote, Tally
from registry.model.memory import Correction, Memory, NewMemory, SavedMemory
from registry.model.names import MACHINES
from registry.model.recall import Context, ContextQuery, Hits, RecallQuery
from registry.model.status import Condition, ModelState, Status
from registry.process.aside import Aside
from registry.process.slices import map_politely
from registry.recall import Recall
from registry.store import Store

SURE = 4  # log-odds
ANSWERED_HERE = 0.8  # the score from which a memory keeps a doubtful question from the web
DROPPED = "A context block that the registry issued was dropped from the text."


class Assistant:
    def __init__(self, store: Store, recall: Recall, aside: Aside, llm: Condition, own_machine: str) -> None:
        self._aside = aside
        self._store = store
        self._recall = recall
        self._llm = llm
        self._formatter = Formatter(store, own_machine)
        self._blocks = Blocks(store.signing_key)

    async def remember(self, caller: Caller, items: Sequence[NewMemory]) -> list[SavedMemory]:
        """Store the texts at once. A secret is marked now, so that it is never readable while it awaits analysis."""
        caller.require(Right.USE_MEMORIES)
        kept = [self._memorable(item, number if len(items) > 1 else None) for number, item in enumerate(items)]
        marks = await map_politely(sensitivity_of, [item.text for item in kept], len)
        saved = await self._store.memories.save(caller, list(zip(kept, marks, strict=True)))
        for memory, sent in zip(saved, items, strict=True):
            if memory.text != sent.text:
                memory.notice = DROPPED
        return saved

    def _memorable(self, item: NewMemory, number: int | None) -> NewMemory:
        """Or else what was recalled would be remembered again, and soon crowd out all else."""
        if (text := self._blocks.without_issued(item.text)) == item.text:
            return item
        if not text.replace(">", "").strip():
            which = "The text" if number is None else f"items[{number}]"
            raise Conflict(f"{which} is only a context block that the registry issued, so nothing was saved.")
        return msgspec.structs.replace(item, text=text)

    async def take_in(self, caller: Caller, batch: Batch) -> Tally:
        """Part of an import. Secrets are marked and chats are sorted before anything is stored."""
        caller.require(Right.TRANSFER)
        chats = [item for item in batch.items if isinstance(item, NewChat)]
        for turn in (turn for chat in chats for turn in chat.turns):
            turn.text = self._blocks.without_issued(turn.text) or "…"
        unchanged = await self._store.transfer.unchanged(caller, chats)
        texts: list[Sortable] = [chat for place, chat in enumerate(chats) if place not in unchanged]
        texts += [item for item in batch.items if isinstance(item, NewNote)]
        texts += [item for item in batch.items if isinstance(item, FactRow)]
        sortings = await self._aside.map(sort, texts, _characters)
        return await self._store.transfer.merge(caller, batch, dict(zip(map(id, texts), sortings, strict=True)))

    async def correct(self, caller: Caller, memory_id: str, correction: Correction) -> Memory:
        if correction.tags:
            correction.tags = list(dict.fromkeys(map(fold, correction.tags)))
        return await self._store.memories.correct(caller, memory_id, correction)

    async def recall(self, caller: Caller, query: RecallQuery) -> Hits:
        return await self._recall.search(caller, query)

    async def context(self, caller: Caller, query: ContextQuery) -> Context:
        found = await self._recall.search(caller.for_a_model(), query)
        is_narrowed = query.namespace not in (None, MACHINES) or query.kind not in (None, "fact") or query.tag
        own = (
            []
            if is_narrowed or query.since or query.until
            else await self._formatter.facts_for_advice(caller, query.query)
        )
        hits = [*own, *(hit for hit in found.hits if all(hit.id != fact.id for fact in own))]
        return Context(*self._blocks.issue(query.query, hits, int(query.max_bytes)), found.method, found.notice)

    async def answer(self, caller: Caller, question: Question) -> Answer:
        return await self._formatter.answer(caller, question)

    async def route(self, caller: Caller, message: str) -> tuple[Intent, Answer | None]:
        """With the formatter's answer, if that is the route. What is stored can keep a message from the web, and
        never adds to what is sent there."""
        caller.require(Right.READ)
        intent = intent_of(message)
        if intent.route in ("save", "url") or (intent.is_commanded and intent.route != "local"):
            return intent, None
        if intent.text and (answer := await self.answer(caller, Question(intent.text))).answered:
            return replace(intent, route="registry", think=False), answer
        return to_the_web(intent) if await self._is_for_the_web(caller, intent) else intent, None

    async def _is_for_the_web(self, caller: Caller, intent: Intent) -> bool:
        if sureness_of_web(intent, None) < -SURE:
            return False
        sureness = sureness_of_web(intent, await self._recall.embedding.builtin_vector(intent.text))
        if sureness <= 0 or await self._formatter.names_something_own(caller, intent.text):
            return False
        if sureness > SURE and not may_name_a_person(intent.text):
            return True
        stored = RecallQuery(query=intent.text, kind="memory", min_score=ANSWERED_HERE, limit=1)
        return not (await self._recall.search(caller.for_a_model(), stored)).hits

    def model_states(self) -> dict[str, ModelState]:
        return {"embedder": self._recall.embedding.condition.state, "llm": self._llm.state}

    async def status(self, caller: Caller) -> Status:
        caller.require(Right.READ_STATUS)
        embedder = self._recall.embedding.condition
        state = embedder.state  # read first, so that "ready" never comes with a count from before it was
        unembedded = await self._recall.unembedded(caller)
        status = await self._store.status(caller, has_model=self._llm.state == "ready")
        status.pending += unembedded
        status.embedder, status.llm = state, self._llm.state
        status.notices = [model.notice for model in (embedder, self._llm) if model.notice]
        return status


def _characters(item: Sortable) -> int:
    if isinstance(item, FactRow):
        return len(str(item.value))
    return len(item.text) if isinstance(item, NewNote) else sum(len(turn.text) for turn in item.turns)
