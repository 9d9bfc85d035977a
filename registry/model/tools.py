"""The tools that a model may call, over MCP or as a tool server. A small model reads these in every prompt."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from registry.model.errors import Invalid, NotFound
from registry.model.names import TEXT_PATTERN, Text, in_words


class AskTool(Struct):
    """Exact answer from stored facts: the user's hardware, disk health, profile and projects."""

    question: Text


class RecallTool(Struct):
    """Search the user's saved memories, past chats and documents."""

    query: Text


class SaveTool(Struct):
    """Save a memory in the user's own words. Only when they ask you to remember something."""

    text: Text


class ReadTool(Struct):
    """Read a whole memory, document or entity by an id that recall gave. Long text comes a page at a time."""

    id: Annotated[str, Meta(pattern=TEXT_PATTERN, min_length=1, max_length=700)]
    page: Annotated[int, Meta(ge=1, le=10**6)] = 1


Tool = AskTool | RecallTool | SaveTool | ReadTool
TOOLS: dict[str, type[Tool]] = {"ask": AskTool, "recall": RecallTool, "save": SaveTool, "read": ReadTool}


def parameters_of(tool: type[Tool]) -> dict[str, Any]:
    """Types alone. Lengths and patterns in a schema crash some model servers."""
    fields = msgspec.structs.fields(tool)
    types = {field.name: {"type": "string" if field.required else "integer"} for field in fields}
    return {"type": "object", "properties": types, "required": [field.name for field in fields if field.required]}


def tool_call(name: str, arguments: object) -> Tool:
    if name not in TOOLS:
        raise NotFound(f"There is no tool {name[:50]}. The tools are {', '.join(TOOLS)}.")
    try:
        return msgspec.convert(arguments, TOOLS[name], strict=False)  # small models put numbers in quotes
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(f"The arguments are not valid: {in_words(str(error))}.") from None
