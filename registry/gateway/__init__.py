"""The assistants, behind OpenAI's chat API."""

from contextlib import aclosing, nullcontext
from typing import Any

from litestar import get, post
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath
from litestar.types import ASGIApp, Receive, Scope, Send

from registry.assistant.served import Served
from registry.gateway.limits import (
    MOST_BODY_BYTES,
    MOST_TASK_CHARACTERS,
    MOST_TYPED_CHARACTERS,
    Limits,
    check_size,
    user_of,
)
from registry.gateway.replies import Replies
from registry.gateway.request import read_chat
from registry.gateway.responses import send_stream, send_whole, until_disconnect
from registry.model.access import Caller
from registry.model.errors import NotFound

OWN_ASSISTANT = {"owner": "local-assistant", "assistant": "local-assistant", "scoped": "world-assistant"}


def assistants_of(caller: Caller) -> dict[str, Caller]:
    """Each with the rights that it acts with."""
    own = {OWN_ASSISTANT[caller.role]: caller.for_a_model()} if caller.role in OWN_ASSISTANT else {}
    return own | {"public-assistant": caller.as_public()}


def _acting_as(caller: Caller, name: str) -> Caller:
    if name not in (assistants := assistants_of(caller)):
        raise NotFound(f"This token has the models {' and '.join(assistants)}, and no other.")
    return assistants[name]


def _described(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "lkr"}


def gateway_handlers(replies: Replies) -> list[HTTPRouteHandler]:
    limits = Limits()

    @get("/openai/v1/models", include_in_schema=False)
    async def list_assistants(request: Served) -> dict[str, Any]:
        return {"object": "list", "data": list(map(_described, assistants_of(request.user)))}

    @get("/openai/v1/models/{name:str}", include_in_schema=False)
    async def get_assistant(request: Served, name: FromPath[str]) -> dict[str, Any]:
        _acting_as(request.user, name)
        return _described(name)

    @post("/openai/v1/chat/completions", include_in_schema=False)
    async def complete_chat(request: Served) -> ASGIApp:
        is_guest, content = request.user.role not in OWN_ASSISTANT, bytearray()
        async for chunk in request.stream():
            content += chunk
            if is_guest:
                check_size(len(content), MOST_BODY_BYTES, "request, in bytes,")
        chat = read_chat(bytes(content), request.headers)
        caller = _acting_as(request.user, chat.body.model)
        if is_guest:
            most = MOST_TASK_CHARACTERS if chat.is_task else MOST_TYPED_CHARACTERS
            check_size(len(chat.typed), most, "message, in characters,")

        async def answer(send: Send) -> None:
            """A guest's turn ends in the step that sends the last byte, so their next request cannot overtake it."""
            with limits.turn(request.token, user_of(request.headers, chat.body.user)) if is_guest else nullcontext():
                async with aclosing(replies.reply(caller, chat)) as deltas:
                    await (send_stream if chat.body.stream else send_whole)(chat.body, deltas, send)

        async def respond(_scope: Scope, receive: Receive, send: Send) -> None:
            await until_disconnect(answer(send), receive)

        return respond

    return [list_assistants, get_assistant, complete_chat]
