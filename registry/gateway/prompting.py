"""The prompt for a chat, cut to what the model can take. The server has the last word on what fits."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any

import msgspec
from msgspec.structs import replace

from registry.assistant.routing import Intent, intent_of
from registry.enrich.sensitivity import is_secret
from registry.gateway.fitting import BYTES_A_TOKEN, fitted, last_turn, size_of
from registry.gateway.request import SAVED_LINE, Chat
from registry.gateway.wording import Footer, without_footer
from registry.language.text import fold
from registry.model.conversation import Abilities, Delta, Message, Prompt
from registry.model.errors import Invalid, PromptTooLong
from registry.providers.chat import ChatModel

REPLY_SHARE = 4  # a quarter of the context is left for the reply, and as much may go on tools
MOST_TOOL_BYTES = 8000  # Open WebUI's built-in ones take 21,000
OVERESTIMATE = 2  # at most, of a text's tokens
SHRINK = 0.6
FEWEST_REFERENCE_BYTES = 256

Reference = Callable[[int], str]  # gives what goes before the question, in about so many bytes


class Draft:
    def __init__(self, chat: Chat, intent: Intent, abilities: Abilities, footer: Footer) -> None:
        self._abilities = abilities
        self._footer = footer
        messages = [_for_the_model(message, sees=abilities.sees) for message in chat.messages]
        self._place = last_turn(messages)
        if chat.has_linked_images or (chat.messages[self._place].images and not abilities.sees):
            footer.notice("no_images")
        if chat.has_other_parts:
            footer.notice("no_files")
        if intent.text and (last := messages[self._place]).text.endswith(chat.typed):
            messages[self._place] = replace(last, text=last.text.removesuffix(chat.typed) + intent.text)
        think = intent.think if chat.body.reasoning_effort is None else chat.body.reasoning_effort != "none"
        tools = _tools(chat, intent, abilities)
        self._prompt = Prompt(messages, think and abilities.thinks, chat.sampling, tools, chat.response_format)
        for_reply = min(chat.sampling.get("max_tokens", abilities.context), abilities.context // REPLY_SHARE)
        self._room: int = abilities.context - for_reply - len(msgspec.json.encode(tools)) // BYTES_A_TOKEN
        self.spare_bytes = (self._room - size_of(fitted(messages, 0))) * BYTES_A_TOKEN

    async def stream(self, model: ChatModel, reference: Reference) -> AsyncGenerator[Delta, None]:
        """While the server refuses, more of the history goes, and then more of the reference."""
        context, room, spare = self._abilities.context, self._room, self.spare_bytes
        too_long = Invalid(f"The message does not fit in the model's context of {context:,} tokens. Shorten it.")
        least = fitted(self._prompt.messages, 0)
        if size_of(least) > context * OVERESTIMATE:
            raise too_long
        while True:
            kept = fitted(self._after(given := reference(spare)), room)
            try:
                async with aclosing(model.stream(replace(self._prompt, messages=kept))) as deltas:
                    async for delta in deltas:
                        yield delta
                break
            except PromptTooLong:
                if len(kept) > len(least):
                    room = int(size_of(kept) * SHRINK)
                elif given and spare > FEWEST_REFERENCE_BYTES:
                    room, spare = 0, int(min(spare, len(given.encode())) * SHRINK)
                else:
                    raise too_long from None
        if dropped := len(self._prompt.messages) - len(kept):
            self._footer.notice("dropped", count=dropped)

    def _after(self, reference: str) -> list[Message]:
        """It goes in the last message, so that the server can reuse its work on all that comes before."""
        messages = list(self._prompt.messages)
        if reference:
            messages[self._place] = replace(last := messages[self._place], text=f"{reference}\n\n{last.text}")
        return messages


def _tools(chat: Chat, intent: Intent, abilities: Abilities) -> list[dict[str, Any]]:
    """None beside web text, which could tell the model to call them."""
    tools, choice = chat.body.tools or [], chat.body.tool_choice
    most = min(MOST_TOOL_BYTES, abilities.context * BYTES_A_TOKEN // REPLY_SHARE)
    if not tools or chat.is_task or choice == "none":
        return []
    if intent.route == "local" and abilities.calls_tools and len(msgspec.json.encode(tools)) <= most:
        return tools
    if choice not in (None, "auto"):
        raise Invalid(f"tool_choice needs a model that calls tools, under {most:,} bytes of them, and no web text.")
    return []


def _for_the_model(message: Message, *, sees: bool) -> Message:
    text = without_footer(message.text) if message.role == "assistant" else _without_saved_secret(message.text)
    return replace(message, text=text, images=message.images if sees else [])


def _without_saved_secret(text: str) -> str:
    found = SAVED_LINE.search(text)
    if found and intent_of(found[0]).route == "save" and is_secret(fold(found[0])):
        return f"{text[: found.start()]}/save …{text[found.end() :]}"
    return text
