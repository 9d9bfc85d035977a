"""MCP at `/mcp`. The SDK is loaded by the first call."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING, Any

from litestar import Request, post
from litestar.datastructures import State
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp

from registry.assistant.tools import Tools, tools_of
from registry.model.access import Caller, Right
from registry.model.tools import tool_call

if TYPE_CHECKING:
    from registry.mcp.server import Context


class McpEndpoint:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._manager: asyncio.Future[Any] | None = None
        self._running: asyncio.Task[None] | None = None

    def handler(self) -> HTTPRouteHandler:
        @post("/mcp", include_in_schema=False)
        async def serve_mcp(request: Request[Caller, None, State]) -> ASGIApp:
            """It keeps no sessions, so there is nothing to GET or DELETE."""
            request.user.require(Right.READ)
            if self._manager is None:
                self._manager = asyncio.get_running_loop().create_future()
                self._running = asyncio.create_task(self._run(self._manager))
            app: ASGIApp = (await asyncio.shield(self._manager)).asgi_app
            return app

        return serve_mcp

    def close(self) -> None:
        if self._running:
            self._running.cancel()

    async def _run(self, started: "asyncio.Future[Any]") -> None:
        async def names(context: "Context") -> list[str]:
            return tools_of(_caller(context))

        async def run(context: "Context", name: str, arguments: dict[str, Any]) -> str:
            return await self._tools.run(_caller(context), tool_call(name, arguments))

        await asyncio.to_thread(import_module, "registry.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
        from mcp.server.transport_security import TransportSecuritySettings

        from registry.mcp.server import create_server

        checked = TransportSecuritySettings(enable_dns_rebinding_protection=False)  # by the gate, as for every request
        manager = StreamableHTTPSessionManager(
            create_server(names, run), json_response=True, stateless=True, security_settings=checked
        )
        async with manager.run():
            started.set_result(manager)
            await asyncio.Future()


def _caller(context: "Context") -> Caller:
    assert context.request
    caller: Caller = context.request.scope["user"]
    return caller
