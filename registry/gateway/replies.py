"""One chat request to one reply, a piece at a time. A plain reply is the same pieces joined."""

import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

import msgspec
from msgspec.structs import replace

from registry.answer.writing.values import plain
from registry.assistant import Assistant
from registry.assistant.routing import Intent, intent_of
from registry.config import Config, listed
from registry.enrich.builtin import analyze
from registry.enrich.sensitivity import is_secret
from registry.gateway.fitting import BYTES_A_TOKEN, fitted, last_turn, size_of
from registry.gateway.request import Chat
from registry.gateway.web import Web
from registry.gateway.wording import WORDS, Footer, without_footer
from registry.language.text import both_ends, fold, language_of
from registry.model.access import Caller, Right
from registry.model.conversation import Abilities, Delta, Message, Prompt
from registry.model.errors import Invalid, ModelFailure, NoReply, PromptTooLong, TooLarge
from registry.model.memory import NewMemory
from registry.model.names import MAX_TEXT_CHARACTERS
from registry.model.recall import ContextQuery
from registry.providers.chat import ChatModel
from registry.providers.server import Refusal

log = logging.getLogger(__name__)

REPLY_SHARE = 4  # a quarter of the context is left for the reply, and as much may go on tools
MOST_TOOL_BYTES = 8000  # Open WebUI's built-in ones take 21,000
CONTEXT_BYTES, FEWEST_CONTEXT_BYTES, MOST_WEB_BYTES = 4096, 256, 60_000
OVERESTIMATE = 2  # at most, of a text's tokens
SHRINK = 0.6


class Replies:
    def __init__(self, assistant: Assistant, model: ChatModel | None, config: Config) -> None:
        self._assistant = assistant
        self._model = model
        self._web = Web(config.searxng_url)
        self._fetch_hosts = {host.lower().rpartition("://")[2].rstrip("/") for host in listed(config.fetch_hosts)}
        self.close = self._web.close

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
        return words["saved"].format(title=shown, status=memory.status, id=memory.id)

    async def _by_model(
        self, model: ChatModel, caller: Caller, chat: Chat, intent: Intent
    ) -> AsyncGenerator[Delta, None]:
        footer = Footer(WORDS[language_of(intent.text or chat.typed)])
        with model.llm.chatting():
            abilities = await model.abilities()
            prompt, room = await self._prompt(caller, chat, intent, abilities, footer)
            async with aclosing(_fitting(model, prompt, room, abilities, footer)) as deltas:
                has_content, ending = False, Delta()
                async for delta in deltas:
                    has_content = has_content or bool(delta.content or delta.tool_calls)
                    ending.finish_reason, ending.usage = (
                        delta.finish_reason or ending.finish_reason,
                        delta.usage or ending.usage,
                    )
                    if delta.content or delta.reasoning or delta.tool_calls:
                        yield Delta(delta.content, delta.reasoning, delta.tool_calls)
        if ending.finish_reason == "length" and not has_content:
            footer.notice("only_thought")
        if not chat.is_task and not prompt.response_format and (text := footer.text()):
            yield Delta(text)
        yield ending

    async def _prompt(
        self, caller: Caller, chat: Chat, intent: Intent, abilities: Abilities, footer: Footer
    ) -> tuple[Prompt, int]:
        """With all of the history, and the tokens that its messages may take."""
        room = abilities.context - min(
            chat.sampling.get("max_tokens", abilities.context), abilities.context // REPLY_SHARE
        )
        tools = (
            []
            if chat.is_task or chat.body.tool_choice == "none" or not abilities.calls_tools
            else chat.body.tools or []
        )
        if (size := len(msgspec.json.encode(tools))) > min(
            MOST_TOOL_BYTES, abilities.context * BYTES_A_TOKEN // REPLY_SHARE
        ):
            tools = []
        room -= size // BYTES_A_TOKEN if tools else 0
        messages = [_for_the_model(message, sees=abilities.sees) for message in chat.messages]
        place = last_turn(messages)
        if chat.has_linked_images or (chat.messages[place].images and not abilities.sees):
            footer.notice("no_images")
        if intent.text:
            spare = (room - size_of(fitted(messages, 0))) * BYTES_A_TOKEN
            reference = await self._reference(caller, chat, intent, spare, footer)
            asked = (
                messages[place].text.removesuffix(chat.typed) + intent.text
                if messages[place].text.endswith(chat.typed)
                else messages[place].text
            )
            # In the last message, so that the server can reuse its work on all that comes before.
            messages[place] = replace(messages[place], text=f"{reference}\n\n{asked}" if reference else asked)
        think = intent.think if chat.body.reasoning_effort is None else chat.body.reasoning_effort != "none"
        return Prompt(messages, think and abilities.thinks, chat.sampling, tools, chat.response_format), room

    async def _reference(self, caller: Caller, chat: Chat, intent: Intent, spare: int, footer: Footer) -> str:
        """From the web or from the registry, never both: a page must not be able to ask for what is stored."""
        if intent.route != "local":
            allowed = self._fetch_hosts if caller.may(Right.USE_MEMORIES) else ()
            return await self._web.reference(intent, min(spare * 2 // 3, MOST_WEB_BYTES), allowed, footer)
        if not caller.may(Right.READ) or spare // 2 < FEWEST_CONTEXT_BYTES:
            return ""
        query = ContextQuery(
            query=both_ends(intent.text), thread_id=chat.thread_id, max_bytes=min(spare // 2, CONTEXT_BYTES)
        )
        try:
            return (await self._assistant.context(caller, query)).text
        except Exception:
            log.exception("Recall failed, so a chat went on without it.")
            return ""


def _for_the_model(message: Message, *, sees: bool) -> Message:
    text = message.text
    if message.role == "assistant":
        text = without_footer(text)
    elif text.lstrip()[:1] in "/／" and intent_of(text).route == "save" and is_secret(fold(text)):
        text = "/save …"
    return replace(message, text=text, images=message.images if sees else [])


async def _fitting(
    model: ChatModel, prompt: Prompt, room: int, abilities: Abilities, footer: Footer
) -> AsyncGenerator[Delta, None]:
    """The server has the last word on what fits. If it refuses, more of the history goes."""
    too_long = f"The message does not fit in the model's context of {abilities.context:,} tokens. Shorten it."
    least = fitted(prompt.messages, 0)
    if size_of(least) > abilities.context * OVERESTIMATE:
        raise Invalid(too_long)
    while True:
        kept = fitted(prompt.messages, room)
        try:
            async with aclosing(model.stream(replace(prompt, messages=kept))) as deltas:
                async for delta in deltas:
                    yield delta
            break
        except PromptTooLong:
            if len(kept) == len(least):
                raise Invalid(too_long) from None
            room = int(size_of(kept) * SHRINK)
    if dropped := len(prompt.messages) - len(kept):
        footer.notice("dropped", count=dropped)


def _said(refusal: Refusal) -> str:
    try:
        error = msgspec.json.decode(refusal.said)["error"]
        return str(error["message"] if isinstance(error, dict) else error)[:300]
    except (msgspec.DecodeError, LookupError, TypeError):
        return ""
