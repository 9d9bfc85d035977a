"""The model's tools, for a client that takes an OpenAPI tool server. `lkr mcp` calls these too."""

from typing import Annotated, Any

from litestar import get, post
from litestar.handlers import HTTPRouteHandler
from litestar.params import JSONBody, PathParameter

from registry.api.call import Call
from registry.assistant.tools import Tools, tools_of
from registry.model.tools import TOOLS, parameters_of, tool_call
from registry.release import VERSION


@get("/tools/openapi.json", include_in_schema=False)
async def describe_tools(request: Call) -> dict[str, Any]:
    """Those that the token may use."""
    paths = {
        f"/{name}": {
            "post": {
                "operationId": name,
                "description": TOOLS[name].__doc__,
                "requestBody": {
                    "required": True,
                    "content": {"application/json": {"schema": parameters_of(TOOLS[name])}},
                },
                "responses": {"200": {"description": "The result, as text."}},
            }
        }
        for name in tools_of(request.caller)
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Local Knowledge Registry", "version": VERSION},
        "servers": [{"url": "/tools"}],
        "security": [{"token": []}],
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "paths": paths,
    }


@post("/tools/{name:str}", status_code=200, include_in_schema=False)
async def call_tool(
    request: Call, name: Annotated[str, PathParameter()], data: JSONBody[dict[str, Any]]
) -> dict[str, str]:
    return {"text": await Tools(request.assistant, request.store).run(request.caller, tool_call(name, data))}


TAG = "Tools"
HANDLERS: list[HTTPRouteHandler] = [describe_tools, call_tool]
