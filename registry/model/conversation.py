"""A live chat with the LLM, in a form that is neither API's."""

from typing import Any, Literal

from msgspec import Struct


class Function(Struct):
    name: str
    arguments: str  # JSON


class ToolCall(Struct):
    id: str
    function: Function


class Message(Struct):
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    images: list[str] = []  # data: URLs
    tool_calls: list[ToolCall] = []
    tool_call_id: str | None = None


class Prompt(Struct):
    messages: list[Message]
    think: bool
    sampling: dict[str, Any]  # by the names of OpenAI's API
    tools: list[dict[str, Any]]
    response_format: dict[str, Any] | None


class Usage(Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Delta(Struct):
    """The next piece of a reply. Its tool calls are as OpenAI's API streams them."""

    content: str = ""
    reasoning: str = ""
    tool_calls: list[dict[str, Any]] = []
    finish_reason: str | None = None
    usage: Usage | None = None


class Abilities(Struct):
    context: int  # tokens
    thinks: bool = True
    sees: bool = True
    calls_tools: bool = True
