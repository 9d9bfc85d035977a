"""A conversation of Claude's export."""

from collections import Counter
from typing import Any

from registry.importers.chats import Chat, Message, moment_of, visible_branch
from registry.importers.reading import one_line

NAME = "Claude"
KNOWN = ("text", "thinking", "tool_use", "tool_result", "token_budget")


def is_chat(fields: dict[str, Any]) -> bool:
    return "chat_messages" in fields


def read_chat(fields: dict[str, Any], unknown: Counter[str]) -> Chat:
    messages = {str(it.get("uuid") or place): it for place, it in enumerate(fields["chat_messages"] or [])}
    times = {name: moment_of(message.get("created_at")) for name, message in messages.items()}
    # Older exports have no links, and then the order says what follows what.
    before = dict(zip(messages, [None, *messages], strict=False))
    parents = {name: message.get("parent_message_uuid") or before[name] for name, message in messages.items()}
    shown = [
        Message(
            name, None if messages[name]["sender"] == "human" else NAME, times[name], _text(messages[name], unknown)
        )
        for name in visible_branch(parents, times, fields.get("current_leaf_message_uuid"))
        if messages[name].get("sender") in ("human", "assistant")
    ]
    created, updated = (moment_of(fields.get(name)) for name in ("created_at", "updated_at"))
    return Chat(NAME, fields.get("uuid"), fields.get("name"), created, updated, shown)


def _text(message: dict[str, Any], unknown: Counter[str]) -> str:
    """Where there are blocks, `text` also holds thinking and the calls of tools."""
    if not (blocks := message.get("content")):
        return str(message.get("text") or "")
    unknown.update(one_line(block.get("type")) for block in blocks if block.get("type") not in KNOWN)
    return "\n\n".join(block["text"] for block in blocks if block.get("type") == "text" and block.get("text"))
