"""A streamed chat with the LLM, through Ollama's own API or an OpenAI-style one."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

import msgspec
from msgspec import Struct

from registry.model.conversation import Abilities, Delta, Prompt, Usage
from registry.model.errors import ModelFailure
from registry.providers.chat_requests import for_ollama, for_openai
from registry.providers.llm import LLM
from registry.providers.server import Refusal

SILENCE_SECONDS = 900  # in which a model may have to load, and read a long prompt
ASKING_SECONDS, ABILITIES_LAST_SECONDS = 5, 60
USUAL_CONTEXT = 4096  # Ollama's default, and the guess for a server that does not say


class _Piece(Struct):
    content: str | None = None
    thinking: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[dict[str, Any]] | None = None


class _Choice(Struct):
    delta: _Piece = msgspec.field(default_factory=_Piece)
    finish_reason: str | None = None


class _Chunk(Struct):
    error: Any = None
    # Ollama's
    message: _Piece = msgspec.field(default_factory=_Piece)
    done: bool = False
    done_reason: str = "stop"
    prompt_eval_count: int = 0
    eval_count: int = 0
    # OpenAI's
    choices: list[_Choice] | None = None
    usage: Usage | None = None


class _Shown(Struct):
    capabilities: list[str] = []
    parameters: str = ""
    model_info: dict[str, Any] = {}


class _Listed(Struct):
    name: str = ""
    id: str = ""
    owned_by: str | None = None
    context_length: int | None = None
    max_model_len: int | None = None
    meta: dict[str, Any] | None = None


class _Listing(Struct):
    models: list[_Listed] | None = None
    data: list[_Listed] | None = None


class ChatModel:
    def __init__(self, llm: LLM) -> None:
        self.llm = llm
        self._abilities: Abilities | None = None
        self._asked_at = 0.0
        self._is_context_a_guess = llm.is_ollama
        self._asking: asyncio.Task[None] | None = None

    async def abilities(self) -> Abilities:
        """Only the first chat waits for the server to say. Later ones use what it said last."""
        is_stale = not self._abilities or time.monotonic() - self._asked_at > ABILITIES_LAST_SECONDS
        if is_stale and (not self._asking or self._asking.done()):
            self._asking = asyncio.create_task(self._ask())
        if not self._abilities and self._asking:
            await asyncio.shield(self._asking)
        return self._abilities or self._guess()

    def _guess(self) -> Abilities:
        return Abilities(self.llm.declared_context or USUAL_CONTEXT, thinks=not self.llm.is_ollama)

    async def _ask(self) -> None:
        with suppress(ModelFailure):
            self._abilities = await self.ask_abilities()
        self._asked_at = time.monotonic()

    async def ask_abilities(self) -> Abilities:
        llm = self.llm
        if not llm.is_ollama:
            return Abilities(llm.declared_context or await self.served_context() or USUAL_CONTEXT)
        shown = await llm.server.post("api/show", {"model": llm.model}, _Shown, ASKING_SECONDS)
        own = re.search(r"(?m)^num_ctx\s+(\d{1,9})", shown.parameters)
        context = llm.declared_context or (own and int(own[1])) or await self.served_context()
        if not context:  # it is not loaded, and the server's default may be larger than the guess
            context = self._abilities.context if self._abilities else USUAL_CONTEXT
        most = [
            size
            for name, size in shown.model_info.items()
            if name.endswith(".context_length") and isinstance(size, int)
        ]
        return Abilities(
            min([context, *most]), *(name in shown.capabilities for name in ("thinking", "vision", "tools"))
        )

    def _is_named(self, model: _Listed) -> bool:
        return not {model.name.lower(), model.id.lower()}.isdisjoint(
            {(name := self.llm.model.lower()), f"{name}:latest"}
        )

    async def others_instead(self) -> list[str] | None:
        """The server's models, if the one in the settings is not among them."""
        path = "api/tags" if self.llm.is_ollama else "models"
        listing = await self.llm.server.call("GET", path, _Listing, ASKING_SECONDS)
        models = listing.data or listing.models or []
        if any(map(self._is_named, models)) or [it.owned_by for it in models] == ["llamacpp"]:  # it ignores the name
            return None
        return [it.id or it.name for it in models]

    async def served_context(self) -> int | None:
        """What the server says is in force. Ollama says so only while the model is loaded."""
        with suppress(ModelFailure):
            listing = await self.llm.server.call(
                "GET", "api/ps" if self.llm.is_ollama else "models", _Listing, ASKING_SECONDS
            )
            models = listing.data or listing.models or []
            named = list(filter(self._is_named, models))
            for it in named or ([] if self.llm.is_ollama else models[:1]):  # llama-server has one, whatever its name
                size = it.context_length or it.max_model_len or (it.meta or {}).get("n_ctx")
                return size if isinstance(size, int) else None
        return None

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        """It ends with a finish reason, or raises ModelFailure."""
        llm, is_finished, calls = self.llm, False, 0
        request = for_ollama(llm, prompt) if llm.is_ollama else for_openai(llm, prompt)
        try:
            with llm.chatting():
                async with aclosing(llm.server.lines(*request, SILENCE_SECONDS)) as lines:
                    async for line in lines:
                        if (content := line.removeprefix(b"data:").strip()).startswith(b"{"):
                            delta = self._delta(llm.server.decoded(content, _Chunk), calls)
                            is_finished, calls = is_finished or bool(delta.finish_reason), calls + len(delta.tool_calls)
                            yield delta
        except Refusal as refusal:
            if not llm.learns_from(refusal):
                raise
            async with aclosing(self.stream(prompt)) as again:
                async for delta in again:
                    yield delta
            return
        if not is_finished:  # which is all that Ollama's /v1 shows of an error
            raise ModelFailure(f"{llm.server.name} stopped in the middle of its reply.")
        if self._is_context_a_guess and (not self._asking or self._asking.done()):  # now that it is loaded, it can say
            self._is_context_a_guess, self._asking = False, asyncio.create_task(self._ask())

    def _delta(self, chunk: _Chunk, calls_so_far: int) -> Delta:
        if chunk.error:
            raise Refusal(
                f"{self.llm.server.name} failed in its reply.",
                500,
                msgspec.json.encode({"error": chunk.error}).decode(),
            )
        pieces = (chunk.message, *(choice.delta for choice in chunk.choices or ()))
        if any(not isinstance(call.get("function") or {}, dict) for it in pieces for call in it.tool_calls or ()):
            raise ModelFailure(f"{self.llm.server.name} sent a tool call that is not of its API.")
        if not self.llm.is_ollama:
            choice = chunk.choices[0] if chunk.choices else _Choice()
            piece, thought = choice.delta, choice.delta.reasoning_content or choice.delta.reasoning
            return Delta(piece.content or "", thought or "", piece.tool_calls or [], choice.finish_reason, chunk.usage)
        calls = [_streamed(call, place) for place, call in enumerate(chunk.message.tool_calls or [], calls_so_far)]
        delta = Delta(chunk.message.content or "", chunk.message.thinking or "", calls)
        if chunk.done:
            delta.finish_reason = (
                "length" if chunk.done_reason == "length" else "tool_calls" if calls or calls_so_far else "stop"
            )
            delta.usage = Usage(chunk.prompt_eval_count, chunk.eval_count)
        return delta


def _streamed(call: dict[str, Any], place: int) -> dict[str, Any]:
    called = call.get("function") or {}
    function = {"name": called.get("name"), "arguments": msgspec.json.encode(called.get("arguments") or {}).decode()}
    return {
        "index": place,
        "id": call.get("id") or f"call_{secrets.token_hex(6)}",
        "type": "function",
        "function": function,
    }
