"""The LLM. The probes judge the server and not the model's wit, so they rest on token counts where there are any."""

import re
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import msgspec

from registry.config import Config
from registry.model.conversation import Delta, Message, Prompt
from registry.model.errors import ModelFailure, PromptTooLong
from registry.ops.doctor.finding import Finding
from registry.providers.chat import ChatModel
from registry.providers.llm import LLM

MOST_REPLY_TOKENS, MOST_PROBED_TOKENS = 2048, 32_768
FILLED, FILLED_FOR_A_REPLY = 0.9, 0.7  # of the context
FILLER, SAMPLE = " the", 100  # one token to most models, but that is measured
SLACK_TOKENS = 16  # by which the start of one prompt may differ from another's
SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["teal"]}},
    "required": ["colour"],
    "additionalProperties": False,
}
_THOUGHT = re.compile(r"(?s)\s*<think>.*?(?:</think>|\Z)")
_THINKING = "Its whole budget went on thinking, so {} is not known. The prompt was not found to be cut."


async def examine(config: Config) -> AsyncGenerator[Finding, None]:
    if not config.llm_url:
        yield Finding("llm", "note", "None is set up. Analysis uses the built-in rules, and chats have only facts.")
        return
    model, check = ChatModel(LLM(config)), "llm"
    try:
        if (names := await model.others_instead()) is not None:
            listed = ", ".join(names[:10]) or "none"
            yield Finding(check, "fault", f"{model.llm.server.name} has no model {config.llm_model}. It has: {listed}.")
            return
        yield Finding(check, "ok", f"{model.llm.server.name} has {config.llm_model}.")
        check = "llm schema"
        yield await _schema(model)
        check = "llm context"
        yield await _context(model)
    except ModelFailure as failure:
        is_other_api = check == "llm" and "status 404" in str(failure)
        advice = " An address that ends in /v1 goes with LKR_LLM_API=openai." if is_other_api else ""
        yield Finding(check, "fault", f"{failure}{advice}")


async def _ask(model: ChatModel, text: str, most_tokens: int, form: dict[str, Any] | None = None) -> Delta:
    prompt = Prompt([Message("user", text)], False, {"max_tokens": most_tokens, "temperature": 0}, [], form)
    whole = Delta()
    async with aclosing(model.stream(prompt)) as deltas:
        async for delta in deltas:
            whole.content += delta.content
            whole.reasoning += delta.reasoning
            whole.finish_reason = delta.finish_reason or whole.finish_reason
            whole.usage = delta.usage or whole.usage
    if thought := _THOUGHT.match(whole.content):
        whole.reasoning, whole.content = thought[0], whole.content[thought.end() :]
    return whole


def _only_thought(reply: Delta) -> bool:
    """Some servers do not show the thoughts."""
    return bool(reply.reasoning or reply.finish_reason == "length") and not reply.content.strip()


async def _schema(model: ChatModel) -> Finding:
    """The prompt does not give the schema, so only a server that enforces it can pass."""
    form = {"type": "json_schema", "json_schema": {"name": "probe", "schema": SCHEMA}}
    most = min(MOST_REPLY_TOKENS, (await model.ask_abilities()).context // 2)
    reply = await _ask(model, "Name a colour.", most, form)
    if _only_thought(reply):
        return Finding("llm schema", "note", _THINKING.format("whether it keeps to a schema"))
    try:
        if msgspec.json.decode(reply.content) == {"colour": "teal"}:
            return Finding("llm schema", "ok", "The server keeps a reply to a JSON schema.")
    except (msgspec.DecodeError, RecursionError):
        pass
    return Finding("llm schema", "fault", "The server ignores a JSON schema, so analyses will fail. Upgrade it.")


async def _context(model: ChatModel) -> Finding:
    real = min(filter(None, [(await model.ask_abilities()).context, await model.served_context()]))
    declared = model.llm.declared_context or real
    advice = "Raise the server's context, or lower LKR_LLM_CONTEXT."
    if real < declared:
        return Finding("llm context", "fault", f"It is {real:,} tokens, not {declared:,}. {advice}")
    try:
        return await _probe(model, min(declared, MOST_PROBED_TOKENS), advice)
    except PromptTooLong:
        return Finding("llm context", "fault", f"The server refused a prompt of under {declared:,} tokens. {advice}")


async def _tokens_read(model: ChatModel, fillers: int) -> int:
    """Each prompt begins differently, because a server may not count what it has cached."""
    reply = await _ask(model, f"{secrets.randbelow(9000) + 1000}{FILLER * fillers}", 1)
    return reply.usage.prompt_tokens if reply.usage else 0


async def _probe(model: ChatModel, context: int, advice: str) -> Finding:
    short = await _tokens_read(model, 0)
    if (each := (await _tokens_read(model, SAMPLE) - short) / SAMPLE) <= 0:
        return await _probe_uncounted(model, context)
    each = max(round(each), 1)
    fillers = int(context * FILLED - short) // each
    sent, read = short + fillers * each, await _tokens_read(model, fillers)
    if read < sent - SLACK_TOKENS:
        return Finding("llm context", "fault", f"The prompt was cut: {read:,} of {sent:,} tokens were read. {advice}")
    return Finding("llm context", "ok", f"It read all of a prompt of {read:,} tokens.")


async def _probe_uncounted(model: ChatModel, context: int) -> Finding:
    """A word at the start must come back. The short prompt shows whether the model can do that at all."""
    word = f"{secrets.randbelow(9000) + 1000}"
    for fillers in (0, int(context * FILLED_FOR_A_REPLY)):
        text = f"The code is {word}.{FILLER * fillers}\nWhat is the code? Reply with it alone."
        reply = await _ask(model, text, min(MOST_REPLY_TOKENS, context // 4))
        if word in reply.content + reply.reasoning:
            continue
        if _only_thought(reply):
            return Finding("llm context", "note", _THINKING.format("the context's length"))
        if not fillers:
            return Finding("llm context", "note", "The server counts no tokens, so the context's length is not known.")
        return Finding("llm context", "warning", f"The start of a prompt of about {fillers:,} tokens seems to be cut.")
    return Finding("llm context", "ok", f"It recalled the start of a prompt of about {fillers:,} tokens.")
