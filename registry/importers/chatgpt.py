"""A conversation of ChatGPT's export."""

import re
from collections import Counter
from typing import Any

from registry.importers.chats import Chat, Message, Unreadable, moment_of, visible_branch
from registry.importers.reading import one_line

NAME = "ChatGPT"
SHOWN = ("text", "multimodal_text")
HIDDEN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context", "code", "system_error")

# A citation, the marks around visible text, and the older kind of citation. Ordinary 【】 stay.
_MARKS = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[\\d:]+†[^【】\n]*】")
# A name in the middle of a sentence, which is shown as text.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue201]*", ?"([^"\ue201]*)"[^\ue200\ue201]*\ue201')


def is_chat(fields: dict[str, Any]) -> bool:
    return "mapping" in fields and not fields.keys().isdisjoint(
        ("title", "current_node", "create_time", "conversation_id", "id")
    )


def read_chat(fields: dict[str, Any], unknown: Counter[str]) -> Chat:
    if not (nodes := fields["mapping"]):
        raise Unreadable("it holds no messages")
    messages = {name: (node or {}).get("message") or {} for name, node in nodes.items()}
    times = {name: moment_of(message.get("create_time")) for name, message in messages.items()}
    parents = {name: (node or {}).get("parent") for name, node in nodes.items()}
    shown = []
    for name in visible_branch(parents, times, fields.get("current_node")):
        role = (messages[name].get("author") or {}).get("role")
        if role in ("user", "assistant") and (text := _text(messages[name], unknown)):
            shown.append(Message(name, NAME if role == "assistant" else None, times[name], text))
    created, updated = (moment_of(fields.get(name)) for name in ("create_time", "update_time"))
    return Chat(NAME, fields.get("conversation_id") or fields.get("id"), fields.get("title"), created, updated, shown)


def _text(message: dict[str, Any], unknown: Counter[str]) -> str:
    content, metadata = message.get("content") or {}, message.get("metadata") or {}
    if (message.get("recipient") or "all") != "all" or metadata.get("is_visually_hidden_from_conversation"):
        return ""
    if (kind := content.get("content_type") or "text") not in SHOWN:
        if kind not in HIDDEN:
            unknown[one_line(kind)] += 1
        return ""
    parts = content.get("parts") or []
    spoken = (
        part.get("text") if isinstance(part, dict) and part.get("content_type") == "audio_transcription" else part
        for part in ([parts] if isinstance(parts, str) else parts)
    )
    text = "\n\n".join(part for part in spoken if isinstance(part, str) and part)
    return text if text.isascii() else _MARKS.sub("", _ENTITY.sub(r"\1", text))
