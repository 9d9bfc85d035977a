"""One chat request to one reply, a piece at a time. A plain reply is the same pieces joined."""

import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

import msgspec

from registry.answer.writing.values import plain
from registry.assistant import Assistant
from registry.assistant.routing import Intent, intent_of
from registry.config import Config, listed
from registry.enrich.builtin import analyze
from registry.gateway.prompting import FEWEST_REFERENCE_BYTES, Draft, Reference
from registry.gateway.request import Chat
from registry.gateway.web import Web
from registry.gateway.wording import WORDS, Footer
from registry.language.text import both_ends, language_of
from registry.model.access import Caller, Right
from registry.model.conversation import Delta
from registry.model.errors import ModelFailure, NoReply, TooLarge
from registry.model.memory import NewMemory
from registry.model.names import MAX_TEXT_CHARACTERS
from registry.model.recall import ContextQuery
from registry.providers.chat import ChatModel
from registry.providers.server import Refusal

log = logging.getLogger(__name__)

CONTEXT_BYTES, MOST_WEB_BYTES = 4096, 60_000


class Replies:
    def __init__(self, assistant: Assistant, model: ChatModel | None, config: Config) -> None:
        self._assistant = assistant
        self._model = model
        self._web = Web(config.searxng_url)
        self._fetch_hosts = {host.lower().rpartition("://")[2].rstrip("/") for host in listed(config.fetch_hosts)}

    async def reply(self, caller: Caller, chat: Chat) -> AsyncGenerator[Delta, None]:
        intent, text = await self._decide(caller, chat)
        if text is not None:
            yield Delta(text, finish_reason="stop")
            return
        if self._model is None:
            raise NoReply("No model is set up. Set LKR_LLM_URL and LKR_LLM_MODEL.")
        try:
            async with aclosing(self._by_model(self._model, caller, chat, intent)) as deltas:
                async for delta in deltas:
                    yield delta
        except ModelFailure as error:
            log.warning("A chat failed. %s", error)
            if not caller.may(Right.USE_MEMORIES):  # a guest is not told the server's address
                raise NoReply("The model did not answer. Try again later.") from None
            raise NoReply(f"{error} {_said(error) if isinstance(error, Refusal) else ''}".strip()) from None

    async def _decide(self, caller: Caller, chat: Chat) -> tuple[Intent, str | None]:
        """With the whole reply, if no model is needed."""
        if chat.is_task or not chat.typed.strip():
            return Intent("local", "", think=False), None
        if len(chat.typed) > MAX_TEXT_CHARACTERS:
            raise TooLarge(f"A message is limited to {MAX_TEXT_CHARACTERS:,} characters.")
        intent, answer = (
            await self._assistant.route(caller, chat.typed) if caller.may(Right.READ) else (intent_of(chat.typed), None)
        )
        words = WORDS[language_of(intent.text or " ".join(message.text[:200] for message in chat.messages[-5:]))]
        is_new_turn = chat.messages[-1].role == "user"  # and not a tool's result
        if intent.route == "save" and is_new_turn:
            return intent, await self._save(caller, chat, intent.text, words)
        if intent.is_commanded and not intent.text.strip():
            return intent, words["search_what"]
        if answer and is_new_turn and not chat.has_files and not chat.response_format:
            return intent, answer.text
        is_about_files = chat.has_files and not intent.is_commanded and intent.route != "url"
        if intent.route in ("registry", "save") or is_about_files or not is_new_turn:
            return Intent("local", intent.text, intent.think, intent.is_commanded), None
        return intent, None

    async def _save(self, caller: Caller, chat: Chat, text: str, words: dict[str, str]) -> str:
        if not caller.may(Right.USE_MEMORIES):
            return words["cannot_save"]
        if not text.strip():
            return words["save_what"]
        [memory] = await self._assistant.remember(caller, [NewMemory(text, external_id=chat.turn_id())])
        title = memory.title or analyze(memory.text[:2000], memory.created_at.date()).title or ""
        shown = words["secret"] if memory.sensitivity == "secret" else plain(title)
        saved = words["saved"].format(title=shown, status=memory.status, id=memory.id)
        return f"{saved}\n\n{words['only_text']}" if chat.has_files else saved

    async def _by_model(
        self, model: ChatModel, caller: Caller, chat: Chat, intent: Intent
    ) -> AsyncGenerator[Delta, None]:
        footer = Footer(WORDS[language_of(intent.text or chat.typed)])
        has_content, has_thought, ending = False, False, Delta()
        with model.llm.chatting():
            draft = Draft(chat, intent, await model.abilities(), footer)
            reference = await self._reference(caller, chat, intent, draft.spare_bytes, footer)
            async with aclosing(draft.stream(model, reference)) as deltas:
                async for delta in deltas:
                    has_content = has_content or bool(delta.content or delta.tool_calls)
                    has_thought = has_thought or bool(delta.reasoning)
                    ending.finish_reason = delta.finish_reason or ending.finish_reason
                    ending.usage = delta.usage or ending.usage
                    if delta.content or delta.reasoning or delta.tool_calls:
                        yield Delta(delta.content, delta.reasoning, delta.tool_calls)
        if has_thought and not has_content:
            footer.notice("only_thought")
        elif ending.finish_reason == "length" and "max_tokens" not in chat.sampling:
            footer.notice("cut_off")
        if not chat.is_task and (text := footer.text()):
            yield Delta(reasoning=text) if chat.response_format else Delta(text)
        yield ending

    async def _reference(self, caller: Caller, chat: Chat, intent: Intent, spare: int, footer: Footer) -> Reference:
        """From the web or from the registry, never both: a page must not be able to ask for what is stored."""
        if intent.route != "local":
            allowed = self._fetch_hosts if caller.may(Right.USE_MEMORIES) else ()
            found = await self._web.gather(intent, allowed, footer)
            return lambda room: found.within(min(room * 2 // 3, MOST_WEB_BYTES))
        block = ""
        if (
            intent.text
            and caller.may(Right.READ)
            and (most := min(spare // 2, CONTEXT_BYTES)) >= FEWEST_REFERENCE_BYTES
        ):
            query = ContextQuery(query=both_ends(intent.text), thread_id=chat.thread_id, max_bytes=most)
            try:
                block = (await self._assistant.context(caller, query)).text
            except Exception:
                log.exception("Recall failed, so a chat went on without it.")
        return lambda room: block if len(block.encode()) <= room else ""


def _said(refusal: Refusal) -> str:
    try:
        error = msgspec.json.decode(refusal.said)["error"]
        return str(error["message"] if isinstance(error, dict) else error)[:300]
    except (msgspec.DecodeError, LookupError, TypeError):
        return ""
