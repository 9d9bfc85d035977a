"""One question to the LLM, through Ollama's own API or an OpenAI-style one."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from msgspec import Struct

from registry.config import Config
from registry.model.errors import ModelFailure, PromptTooLong, ServerFault
from registry.providers.server import Refusal, Server

LONGEST_WAIT_SECONDS = 3600
MOST_CHARACTERS_A_TOKEN = 10
CHAT_LULL_SECONDS = 1

MaySend = Callable[[], Awaitable[bool]]


class Withdrawn(Exception):
    """The text may no longer be sent."""


class _Message(Struct):
    content: str | None = None


class _OllamaReply(Struct):
    message: _Message
    done_reason: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None


class _OpenAIReply(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


@dataclass(frozen=True)
class Completion:
    text: str
    is_cut_off: bool


class LLM:
    """A server runs one request at a time, so a chat goes first: background work waits for it, or is started again."""

    def __init__(self, config: Config) -> None:
        assert config.llm_url
        self.model = config.llm_model or ""
        self.server = Server("LLM", config.llm_url, config.llm_key)
        self.is_ollama = config.llm_api == "ollama"
        self.declared_context = config.llm_context
        # The same in every call. One that differs would make Ollama load the model again.
        self.options: dict[str, Any] = {"num_ctx": config.llm_context} if config.llm_context else {}
        self._may_steer_thinking = not self.is_ollama
        self._chats = 0
        self._chatting, self._quiet = asyncio.Event(), asyncio.Event()
        self._quiet.set()

    def thinking(self, *, is_on: bool) -> dict[str, Any]:
        """For the OpenAI-style API. Ollama heeds `reasoning_effort`, and llama.cpp the other."""
        effort = {} if is_on else {"reasoning_effort": "none"}
        return effort | {"chat_template_kwargs": {"enable_thinking": is_on}} if self._may_steer_thinking else {}

    def learns_from(self, refusal: Refusal) -> bool:
        """A stricter server refuses both fields, and is then sent neither."""
        is_about_thinking = any(name in refusal.said for name in self.thinking(is_on=False))
        if is_about_thinking and refusal.status < HTTPStatus.INTERNAL_SERVER_ERROR:
            self._may_steer_thinking = False
        return is_about_thinking and not self._may_steer_thinking

    @contextmanager
    def chatting(self) -> Iterator[None]:
        self._chats += 1
        self._quiet.clear()
        self._chatting.set()
        try:
            yield
        finally:
            self._chats -= 1
            if not self._chats:
                self._chatting.clear()
                self._quiet.set()

    async def complete(
        self, instructions: str, text: str, schema: dict[str, Any], most_tokens: int, may_send: MaySend
    ) -> Completion:
        """`may_send` is asked after every wait, because the text may have been forgotten or made secret meanwhile."""
        while True:
            while self._chats:
                await self._quiet.wait()
                await asyncio.sleep(CHAT_LULL_SECONDS)  # a client's next call often follows at once
            if not await may_send():
                raise Withdrawn
            asking = asyncio.create_task(self._complete(instructions, text, schema, most_tokens))
            interruption = asyncio.create_task(self._chatting.wait())
            try:
                await asyncio.wait([asking, interruption], return_when=asyncio.FIRST_COMPLETED)
                if asking.done():
                    return asking.result()
            finally:
                asking.cancel()
                interruption.cancel()

    async def _complete(self, instructions: str, text: str, schema: dict[str, Any], most_tokens: int) -> Completion:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        body = {"model": self.model, "messages": messages, "stream": False}
        try:
            if self.is_ollama:
                return await self._ask_ollama(body, schema, most_tokens)
            return await self._ask_openai(body, schema, most_tokens, len(instructions) + len(text))
        except Refusal as refusal:
            if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise ServerFault(str(refusal)) from None
            if not self.learns_from(refusal):
                raise
        return await self._complete(instructions, text, schema, most_tokens)

    async def _ask_ollama(self, body: dict[str, Any], schema: dict[str, Any], most_tokens: int) -> Completion:
        options = self.options | {"temperature": 0, "num_predict": most_tokens}
        body = body | {"format": schema, "think": False, "truncate": False, "options": options}
        reply = await self.server.post("api/chat", body, _OllamaReply, LONGEST_WAIT_SECONDS)
        return Completion(reply.message.content or "", reply.done_reason == "length")

    async def _ask_openai(
        self, body: dict[str, Any], schema: dict[str, Any], most_tokens: int, sent: int
    ) -> Completion:
        form = {"type": "json_schema", "json_schema": {"name": "metadata", "schema": schema}}
        body = (
            body | {"response_format": form, "temperature": 0, "max_tokens": most_tokens} | self.thinking(is_on=False)
        )
        reply = await self.server.post("chat/completions", body, _OpenAIReply, LONGEST_WAIT_SECONDS)
        if not reply.choices:
            raise ModelFailure("The model's reply is empty.")
        # This API cannot forbid cutting the prompt. Too few tokens for what was sent is the only sign of it.
        if (read := reply.usage and reply.usage.prompt_tokens) and read * MOST_CHARACTERS_A_TOKEN < sent:
            raise PromptTooLong("The server cut the text to fit the model's context.")
        return Completion(reply.choices[0].message.content or "", reply.choices[0].finish_reason == "length")
