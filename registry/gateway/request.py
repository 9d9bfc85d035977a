"""A request of OpenAI's chat API, and what Open WebUI adds to one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from registry.assistant.routing import command_in
from registry.model.conversation import Message, ToolCall
from registry.model.errors import Invalid
from registry.model.names import in_words
from registry.model.time import now

MOST_MESSAGES = 10_000
SAMPLING = ("temperature", "top_p", "seed", "stop", "presence_penalty", "frequency_penalty", "max_tokens")

# Open WebUI puts these in front of what the user typed, when there are files.
_ENVELOPE_END = re.compile(r"</(?:context|user_query|attached_files)>\s*")
_ENVELOPE_STARTS = ("<context>", "<attached_files>")
_TASK_STARTS = ("### Task:", "Your task is to reflect the speaker", "You have been provided with a set of responses")
# A /save and its text: alone, after the files, or in the history that a hidden call quotes.
SAVED_LINE = re.compile(r"(?is)(?:\A|(?<=[>\n])|(?<=USER: )) ?[/／][sｓ][aａ][vｖ][eｅ].*?(?=\nASSISTANT: |\Z)")


class _Image(Struct):
    url: str = ""


class _Part(Struct):
    type: str
    text: str = ""
    image_url: _Image | str = ""


class _Message(Struct):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_Part] | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None


class _StreamOptions(Struct):
    include_usage: bool | None = None


class _Format(Struct, omit_defaults=True):
    type: str
    json_schema: dict[str, Any] | None = None


class Body(Struct):
    """Fields that are not named here are ignored, since every client has some of its own."""

    model: str
    messages: Annotated[list[_Message], Meta(min_length=1, max_length=MOST_MESSAGES)]
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    n: Literal[1] | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    max_tokens: Annotated[int, Meta(le=2**31 - 1)] | None = None
    max_completion_tokens: Annotated[int, Meta(le=2**31 - 1)] | None = None
    reasoning_effort: str | None = None
    response_format: _Format | None = None
    tools: list[dict[str, Any]] | None = None
    tool_choice: Any = None
    user: str | None = None


@dataclass(frozen=True)
class Chat:
    body: Body
    messages: list[Message]
    typed: str  # the user's last words, less what the client put before them
    has_files: bool
    has_linked_images: bool
    has_other_parts: bool  # such as files and sound, which no model is given
    is_task: bool  # a client's own call, for a title, tags or the like
    thread_id: str | None
    message_id: str | None

    @property
    def sampling(self) -> dict[str, Any]:
        values = {name: getattr(self.body, name) for name in SAMPLING}
        most = self.body.max_completion_tokens or self.body.max_tokens or 0
        values["max_tokens"] = most if most > 0 else None
        values["stop"] = [self.body.stop] if isinstance(self.body.stop, str) else self.body.stop
        return {name: value for name, value in values.items() if value is not None}

    @property
    def response_format(self) -> dict[str, Any] | None:
        form = self.body.response_format
        return msgspec.to_builtins(form) if form and form.type != "text" else None

    def turn_id(self) -> str:
        """The same when a reply is regenerated. With no id from the client, the same words on another day are new."""
        said = [_typed(message.text) for message in self.messages if message.role == "user"]
        known_by = (
            (self.message_id, self.typed) if self.message_id else (self.thread_id or now().astimezone().date(), said)
        )
        return f"chat:{sha256(repr(known_by).encode()).hexdigest()[:32]}"


def read_chat(content: bytes, headers: Mapping[str, str]) -> Chat:
    try:
        body = msgspec.json.decode(content, type=Body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Invalid(f"The body is not a chat request: {in_words(str(error))}.") from None
    read = list(map(_message, body.messages))
    messages = [message for message, _ in read]
    last = next((message for message in reversed(messages) if message.role == "user"), Message("user", ""))
    typed = _typed(last.text)
    has_context = any(message.role == "system" and _holds_sources(message.text) for message in messages)
    parts = body.messages[-1].content
    has_other_parts = isinstance(parts, list) and any(part.type not in ("text", "image_url") for part in parts)
    return Chat(
        body,
        messages,
        typed,
        has_files=typed != last.text or has_context or bool(last.images) or read[-1][1] or has_other_parts,
        has_linked_images=read[-1][1],
        has_other_parts=has_other_parts,
        is_task=bool(headers["x-task"])
        if _is_filled(headers.get("x-task"))
        else _looks_like_a_task(messages, last.text),
        thread_id=_header(headers, "x-openwebui-chat-id", "x-thread-id"),
        message_id=_header(headers, "x-user-message-id"),
    )


def _is_filled(value: str | None) -> bool:
    """An Open WebUI that does not know a placeholder sends it as it is."""
    return value is not None and "{{" not in value


def _header(headers: Mapping[str, str], *names: str) -> str | None:
    return next((value[:200] for name in names if _is_filled(value := headers.get(name, "")) and value), None)


def _message(sent: _Message) -> tuple[Message, bool]:
    """And whether it links to an image. A link is not passed on: the model's server would fetch it unguarded."""
    parts = sent.content if isinstance(sent.content, list) else [_Part("text", sent.content or "")]
    images = [
        it.image_url if isinstance(it.image_url, str) else it.image_url.url for it in parts if it.type == "image_url"
    ]
    text = "\n".join(part.text for part in parts if part.type == "text").replace("\0", "")
    held = [url for url in images if url.startswith("data:image/")]
    role = "system" if sent.role == "developer" else sent.role
    return Message(role, text, held, sent.tool_calls or [], sent.tool_call_id), len(held) < len(images)


def _holds_sources(text: str) -> bool:
    return "<source " in text and "</context>" in text


def _typed(text: str) -> str:
    is_enveloped = text.startswith(("### Task:", *_ENVELOPE_STARTS)) or (_holds_sources(text) and not command_in(text))
    ends = [found.end() for found in _ENVELOPE_END.finditer(text)] if is_enveloped else []
    return text[ends[-1] :] if ends else text


def _looks_like_a_task(messages: list[Message], text: str) -> bool:
    """The template for files also begins with "### Task:", and is followed by a real message."""
    if command_in(text):
        return False
    history, context = text.find("<chat_history>"), text.find("</context>")
    if history >= 0 and (context < 0 or history < text.find("<context>")):
        return True
    return (text.startswith(_TASK_STARTS) and context < 0) or messages[0].text.startswith("Available Tools: ")
