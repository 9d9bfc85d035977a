"""The tools as an MCP server, whichever way it is reached."""

from collections.abc import Awaitable, Callable
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from collectors.errors import Failure
from registry.model.errors import RegistryError
from registry.model.tools import TOOLS, SaveTool, parameters_of
from registry.release import VERSION

Context = ServerRequestContext[Any, Any]


def create_server(
    names: Callable[[Context], Awaitable[list[str]]], run: Callable[[Context, str, dict[str, Any]], Awaitable[str]]
) -> Server[Any]:
    async def list_tools(context: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(name) for name in await names(context)])

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, is_error = await run(context, params.name, params.arguments or {}), False
        except (RegistryError, Failure) as error:
            text, is_error = str(error), True
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)

    return Server("local-knowledge-registry", version=VERSION, on_list_tools=list_tools, on_call_tool=call_tool)


def _tool(name: str) -> types.Tool:
    tool = TOOLS[name]
    hints = types.ToolAnnotations(read_only_hint=tool is not SaveTool, destructive_hint=False, open_world_hint=False)
    return types.Tool(name=name, description=tool.__doc__, input_schema=parameters_of(tool), annotations=hints)
