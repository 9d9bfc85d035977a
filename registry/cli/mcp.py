"""`lkr mcp`."""

import asyncio
from typing import Any
from urllib.parse import quote

import click

from collectors.errors import Failure
from registry.client import Client


@click.command()
def mcp() -> None:
    """Serve MCP on standard input and output, with the rights of LKR_TOKEN. The registry must be running."""
    from mcp.server.stdio import stdio_server

    from registry.mcp.server import create_server
    from registry.model.tools import TOOLS

    async def call(method: str, path: str, body: object = None) -> Any:
        return await asyncio.to_thread(Client.from_settings().call, method, f"/tools/{path}", body)

    async def names(_context: object) -> list[str]:
        try:
            return [path.removeprefix("/") for path in (await call("GET", "openapi.json"))["paths"]]
        except Failure:  # a client asks only once, and a call will say what is wrong if it still is
            return list(TOOLS)

    async def run(_context: object, name: str, arguments: dict[str, Any]) -> str:
        return str((await call("POST", quote(name, safe=""), arguments))["text"])

    async def serve() -> None:
        server = create_server(names, run)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(serve())
