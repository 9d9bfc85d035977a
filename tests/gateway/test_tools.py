import asyncio
import json
import re
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.service import LKR, ME


@asynccontextmanager
async def connected(service, way, token):
    if way == "stdio":
        async with Client(
            StdioServerParameters(command=LKR, args=["mcp"], env=service.env | {"LKR_TOKEN": token})
        ) as client:
            yield client
        return
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{service.url}/mcp", http_client=http), mode=way) as client,
    ):
        yield client


@pytest.mark.parametrize("way", ["auto", "legacy", "stdio"])
def test_mcp_offers_the_tools_under_the_tokens_role(fresh, way):
    fresh.ok("PUT", f"{ME}/facts/nickname", {"value": "Quokka"})
    [secret] = fresh.save("The boiler password is tanuki-2026.")
    long = fresh.ok("POST", "/v1/documents", {"title": "T", "text": "x" * 3000 + "end", "visibility": "public"})["id"]

    async def use(token):
        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            return ("error: " if result.is_error else "") + result.content[0].text

        async with connected(fresh, way, token) as client:
            tools = (await client.list_tools()).tools
            assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 3000
            return [
                " ".join(tool.name for tool in tools),
                re.sub(r"mem_\w+", "ID", await call("save", text="ボイラーは去年交換した。")),
                "去年交換" in await call("recall", query="ボイラー"),
                "Quokka" in await call("ask", question="What's my nickname?") + await call("read", id="profile/me"),
                await call("read", id=long, page="2"),
                "tanuki" in await call("read", id=secret) + await call("recall", query="boiler password"),
                await call("ask"),
            ]

    page, bad = "end\n(Page 2 of 2.)", "error: The arguments are not valid: Object missing required field `question`."
    assert asyncio.run(use(fresh.token)) == ["ask recall save read", "Saved as ID.", True, True, page, False, bad]
    refused = "error: A token with the role public may not read or save memories."
    assert asyncio.run(use(fresh.token_for("public"))) == ["ask recall read", refused, False, False, page, False, bad]


def test_mcp_needs_a_token_that_may_read(shared):
    statuses = [
        shared.call("POST", "/mcp", {}, token=it).status_code
        for it in ("x", shared.token_for("collector", machine="m"))
    ]
    assert [*statuses, shared.call("GET", "/mcp").status_code] == [401, 403, 405]


def test_the_sdk_is_not_loaded_until_it_is_used(fresh):
    def is_loaded():
        with open(f"/proc/{fresh.process.pid}/maps") as maps:  # noqa: PTH123
            return "cryptography" in maps.read()

    assert not is_loaded()
    fresh.call("POST", "/mcp", {})
    assert is_loaded()


def test_a_tool_server_gets_a_small_document(shared, name):
    document = shared.call("GET", "/tools/openapi.json")
    assert len(document.content) < 3000
    assert [entry["post"]["operationId"] for entry in document.json()["paths"].values()] == [
        "ask",
        "recall",
        "save",
        "read",
    ]
    shared.ok("POST", "/tools/save", {"text": f"{name} is the name."})
    assert "is the name" in shared.ok("POST", "/tools/recall", {"query": name})["text"]
