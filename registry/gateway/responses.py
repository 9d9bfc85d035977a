"""A reply's pieces as OpenAI's API sends them."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Coroutine
from typing import Any

import msgspec
from litestar.types import Receive, Send

from registry.gateway.request import Body
from registry.model.conversation import Delta, Usage
from registry.model.errors import RegistryError

# The last keeps nginx from holding chunks back.
STREAM_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-cache"),
    (b"x-accel-buffering", b"no"),
]


async def until_disconnect(work: Coroutine[Any, Any, None], receive: Receive) -> None:
    async def left() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.create_task(work), asyncio.create_task(left())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        working.cancel()
        await asyncio.wait([working])
    if not working.cancelled():
        working.result()


def _envelope(body: Body, kind: str) -> dict[str, Any]:
    return {"id": f"chatcmpl-{secrets.token_hex(12)}", "object": kind, "created": int(time.time()), "model": body.model}


def _usage(usage: Usage | None) -> dict[str, int]:
    counts = msgspec.structs.asdict(usage or Usage())
    return counts | {"total_tokens": sum(counts.values())}


def _fields(delta: Delta) -> dict[str, Any]:
    fields = {"content": delta.content, "reasoning_content": delta.reasoning, "tool_calls": delta.tool_calls}
    return {name: value for name, value in fields.items() if value}


async def send_stream(body: Body, deltas: AsyncIterator[Delta], send: Send) -> None:
    """The status waits for the first piece, so that an early failure is an ordinary error."""

    async def event(*values: object, more: bool = True) -> None:
        content = b"".join(b"data: %b\n\n" % msgspec.json.encode(value) for value in values)
        await send({"type": "http.response.body", "body": content, "more_body": more})

    def chunk(fields: dict[str, Any], finish_reason: str | None = None) -> dict[str, Any]:
        return envelope | {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}

    envelope, delta = _envelope(body, "chat.completion.chunk"), await anext(deltas)
    await send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS})
    await event(chunk({"role": "assistant", **_fields(delta)}))
    try:
        async for delta in deltas:
            if fields := _fields(delta):
                await event(chunk(fields))
    except RegistryError as error:
        await event({"error": {"message": str(error), "type": "bad_gateway", "code": 502}}, more=False)
        return
    usage = (
        [envelope | {"choices": [], "usage": _usage(delta.usage)}]
        if body.stream_options and body.stream_options.include_usage
        else []
    )
    await event(chunk({}, delta.finish_reason), *usage, msgspec.Raw(b"[DONE]"), more=False)


async def send_whole(body: Body, deltas: AsyncIterator[Delta], send: Send) -> None:
    pieces = [delta async for delta in deltas]
    whole = Delta("".join(it.content for it in pieces), "".join(it.reasoning for it in pieces), _calls(pieces))
    message = {"role": "assistant", "content": "", **_fields(whole)}
    choice = {"index": 0, "message": message, "finish_reason": pieces[-1].finish_reason}
    reply = _envelope(body, "chat.completion") | {"choices": [choice], "usage": _usage(pieces[-1].usage)}
    content = msgspec.json.encode(reply)
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(content))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": content, "more_body": False})


def _calls(pieces: list[Delta]) -> list[dict[str, Any]]:
    calls: dict[str, dict[str, Any]] = {}
    for part in (part for delta in pieces for part in delta.tool_calls):
        blank = {"id": part.get("id"), "type": "function", "function": {"name": "", "arguments": ""}}
        function = calls.setdefault(str(part.get("index")), blank)["function"]
        for name in function:
            function[name] += str((part.get("function") or {}).get(name) or "")
    return list(calls.values())
