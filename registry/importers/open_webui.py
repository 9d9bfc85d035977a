"""A chat of Open WebUI's export."""

import re
from collections import Counter
from typing import Any

from registry.importers.chats import Chat, Message, moment_of, visible_branch

NAME = "Open WebUI"

# Thinking and the calls of tools, which older versions keep in a reply's text.
_UNSHOWN = re.compile(
    r'(?s)<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>\s*|\Z)|\A\s*<think>.*?(?:</think>\s*|\Z)'
)


def _body(fields: dict[str, Any]) -> dict[str, Any]:
    return chat if isinstance(chat := fields.get("chat"), dict) else fields


def is_chat(fields: dict[str, Any]) -> bool:
    body = _body(fields)
    history = body.get("history")
    return (isinstance(history, dict) and "messages" in history) or (body is not fields and "messages" in body)


def user_of(value: Any) -> str | None:
    """A shared copy of a chat has a made-up user."""
    user = value.get("user_id") if isinstance(value, dict) else None
    return user if isinstance(user, str) and not user.startswith("shared-") else None


def read_chat(fields: dict[str, Any], _unknown: Counter[str]) -> Chat:
    body = _body(fields)
    history = body.get("history") or {}
    # The plain list can lack most of a chat, so it is read only where there is no tree.
    messages = history.get("messages") or {
        str(it.get("id") or n): it for n, it in enumerate(body.get("messages") or [])
    }
    times = {name: moment_of(message.get("timestamp")) for name, message in messages.items()}
    parents = {name: message.get("parentId") for name, message in messages.items()}
    branch = visible_branch(parents, times, history.get("currentId")) if history.get("messages") else list(messages)
    shown = [
        Message(name, _model(messages[name]), times[name], _text(messages[name]))
        for name in branch
        if messages[name].get("role") in ("user", "assistant")
    ]
    created, updated = moment_of(fields.get("created_at") or body.get("timestamp")), moment_of(fields.get("updated_at"))
    return Chat(
        NAME, fields.get("id") or body.get("id"), fields.get("title") or body.get("title"), created, updated, shown
    )


def _model(message: dict[str, Any]) -> str | None:
    return None if message["role"] == "user" else str(message.get("modelName") or message.get("model") or "AI")


def _text(message: dict[str, Any]) -> str:
    content = message.get("content") or [
        part
        for item in message.get("output") or []
        if item.get("type") == "message"
        for part in item.get("content") or []
    ]
    text = content if isinstance(content, str) else "\n\n".join(part["text"] for part in content if part.get("text"))
    return text if message["role"] == "user" else _UNSHOWN.sub("", text)
