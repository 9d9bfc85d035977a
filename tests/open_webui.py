"""`make open-webui`: a chat typed into a real Open WebUI in Chromium, set up as docs/open-webui.md says.

The model is a stand-in that repeats what it was given, so that the run shows what reached it.
"""

import json
import os
import re
import tempfile
from pathlib import Path

import httpx
from playwright.sync_api import expect, sync_playwright

from tests.gateway.household import Household, piece
from tests.service import Service, free_port, program, running, wait_for

ADMIN = {"email": "owner@example.org", "password": "only-for-this-run"}
HEADERS = {"X-Task": "{{TASK}}", "X-User-Message-Id": "{{USER_MESSAGE_ID}}", "X-Thread-Id": "{{CHAT_ID}}"}


def repeat(path, body):
    recalled = re.findall(r"(?m)^- \[.*?\] (.*)", body["messages"][-1]["content"])
    yield piece(path, f"I was told: {' '.join(recalled) or 'nothing'}", "stop")


def settings(folder, lkr, headers):
    return os.environ | {
        "DATA_DIR": str(folder),
        "WEBUI_SECRET_KEY": "only-for-this-run",
        "OFFLINE_MODE": "true",
        "WEBUI_ADMIN_EMAIL": ADMIN["email"],
        "WEBUI_ADMIN_PASSWORD": ADMIN["password"],
        "ENABLE_OLLAMA_API": "false",
        "OLLAMA_BASE_URL": lkr.url,
        "RAG_EMBEDDING_ENGINE": "openai",
        "OPENAI_API_BASE_URL": f"{lkr.url}/openai/v1",
        "OPENAI_API_KEY": lkr.token_for("assistant"),
        "OPENAI_API_CONFIGS": json.dumps({"0": {"headers": headers}}),
        "DEFAULT_MODELS": "local-assistant",
    }


def converse(page, url, home):
    def send(text, expected):
        page.locator("#chat-input").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".chat-assistant").last).to_contain_text(expected, timeout=60_000)
        page.get_by_role("button", name="Regenerate").last.wait_for()
        print(f"  {text}\n    {' '.join(page.locator('.chat-assistant').last.inner_text().split())}")

    page.goto(f"{url}/auth")
    for field, value in ADMIN.items():
        page.locator(f"input[type={field}]").fill(value)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Okay, Let's Go!").click()
    send("What CPU do I have?", home.lkr.get("/v1/namespaces/machines/entities/atelier")["facts"]["cpu.model"]["value"])
    send("/save The boiler was serviced by Harbour Heating.", "Saved:")
    page.get_by_role("button", name="Regenerate").last.click()
    page.get_by_text("Try Again").click()
    expect(page.get_by_text("2/2")).to_be_visible()
    expect(page.locator(".chat-assistant").last).to_contain_text("Saved:")
    page.goto(url)
    send("Who serviced the boiler?", "Harbour Heating")


def check_tool_servers(url, lkr):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as web:
        web.headers["Authorization"] = "Bearer " + web.post("/api/v1/auths/signin", json=ADMIN).json()["token"]
        for kind, address, path in (("openapi", "/tools", "openapi.json"), ("mcp", "/mcp", "")):
            server = {
                "type": kind,
                "url": lkr.url + address,
                "path": path,
                "auth_type": "bearer",
                "key": lkr.token,
                "config": {},
            }
            found = web.post("/api/v1/configs/tool_servers/verify", json=server).raise_for_status().text
            assert all(f'"{name}"' in found for name in ("ask", "recall", "save", "read")), found
            print(f"  Its four tools are found as an {kind} server.")


def run(folder, headers):
    lkr, port = Service(folder / "home", collect="true"), free_port()
    command, url = (
        [program("open-webui"), "serve", "--host", "127.0.0.1", "--port", str(port)],
        f"http://127.0.0.1:{port}",
    )
    with Household(lkr) as home, sync_playwright() as playwright:
        home.callback(lkr.__exit__)
        home.model.reply = repeat
        wait_for(lambda: lkr.get("/v1/status")["machines"])
        with running(command, f"{url}/health", settings(folder, lkr, headers)):
            converse(playwright.chromium.launch(executable_path=program("chromium")).new_page(), url, home)
            check_tool_servers(url, lkr)
        hidden = [body for body in home.model.chats if "### Task:" in body["messages"][-1]["content"]]
        assert hidden
        assert not any("registry-context" in json.dumps(body) for body in hidden)
        assert not any("tools" in body for body in home.model.chats)
        assert (len(home.model.chats) - len(hidden), home.engine.heard) == (1, [])
        assert [it["text"] for it in lkr.items("/v1/memories")] == ["The boiler was serviced by Harbour Heating."]
        print(f"  One memory is stored. The model ran for one turn, and for {len(hidden)} hidden calls.")


if __name__ == "__main__":
    for title, sent in (("With only the address and a token", {}), ("With the headers", HEADERS)):
        print(title)
        with tempfile.TemporaryDirectory() as scratch:
            run(Path(scratch), sent)
