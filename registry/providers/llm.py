"""One question to the LLM, through Ollama's own API or an OpenAI-style one."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from msgspec import Struct

from registry.config import Config
from registry.model.errors import ModelFailure, PromptTooLong, ServerFault
from registry.providers.server import Refusal, Server

LONGEST_WAIT_SECONDS = 3600
MOST_CHARACTERS_A_TOKEN = 10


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
    def __init__(self, config: Config) -> None:
        assert config.llm_url
        self.model = config.llm_model or ""
        self._server = Server("LLM", config.llm_url, config.llm_key)
        self._is_ollama = config.llm_api == "ollama"
        # Ollama heeds the first and llama.cpp the second. A stricter server refuses both, and is then sent neither.
        self._no_thinking: dict[str, Any] = {
            "reasoning_effort": "none",
            "chat_template_kwargs": {"enable_thinking": False},
        }

    async def complete(self, instructions: str, text: str, schema: dict[str, Any], most_tokens: int) -> Completion:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        body = {"model": self.model, "messages": messages, "stream": False}
        try:
            if self._is_ollama:
                return await self._ask_ollama(body, schema, most_tokens)
            return await self._ask_openai(body, schema, most_tokens, len(instructions) + len(text))
        except Refusal as refusal:
            if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise ServerFault(str(refusal)) from None
            if self._is_ollama or not any(name in refusal.said for name in self._no_thinking):
                raise
        self._no_thinking = {}
        return await self.complete(instructions, text, schema, most_tokens)

    async def _ask_ollama(self, body: dict[str, Any], schema: dict[str, Any], most_tokens: int) -> Completion:
        # No num_ctx: one that differs from the chat's would make Ollama load the model again for each.
        options = {"temperature": 0, "num_predict": most_tokens}
        body = body | {"format": schema, "think": False, "truncate": False, "options": options}
        reply = await self._server.post("api/chat", body, _OllamaReply, LONGEST_WAIT_SECONDS)
        return Completion(reply.message.content or "", reply.done_reason == "length")

    async def _ask_openai(
        self, body: dict[str, Any], schema: dict[str, Any], most_tokens: int, sent: int
    ) -> Completion:
        form = {"type": "json_schema", "json_schema": {"name": "metadata", "schema": schema}}
        body = body | {"response_format": form, "temperature": 0, "max_tokens": most_tokens} | self._no_thinking
        reply = await self._server.post("chat/completions", body, _OpenAIReply, LONGEST_WAIT_SECONDS)
        if not reply.choices:
            raise ModelFailure("The model's reply is empty.")
        # This API cannot forbid cutting the prompt. Too few tokens for what was sent is the only sign of it.
        if (read := reply.usage and reply.usage.prompt_tokens) and read * MOST_CHARACTERS_A_TOKEN < sent:
            raise PromptTooLong("The server cut the text to fit the model's context.")
        return Completion(reply.choices[0].message.content or "", reply.choices[0].finish_reason == "length")
