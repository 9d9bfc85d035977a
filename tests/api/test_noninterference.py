"""Adding private data changes nothing that a guest receives, on any route. A new route must be given a rule here."""

import json
import re

import pytest
import yaml

from tests.answers.household import move_in
from tests.api.town import WORLD, build_town
from tests.gateway.household import Household
from tests.openapi_file import FILE
from tests.surface import routes

FOR_ANYONE = {"GET /health", "GET /openapi.json", "GET /docs", "GET /docs/{asset}", "GET /console/sign-in"}
# A guest, whose token is scoped or public, may call these and gets 403 from every other.
FOR_GUESTS = {
    *("POST /mcp", "GET /tools/openapi.json", "POST /tools/{name}"),
    *("GET /openai/v1/models", "GET /openai/v1/models/{name}", "POST /openai/v1/chat/completions"),
    *("POST /v1/answer", "POST /v1/route", "POST /v1/recall", "POST /v1/context"),
    *("GET /v1/documents", "GET /v1/documents/{document_id}", "GET /v1/namespaces", "GET /v1/namespaces/{ns}"),
    *(f"GET /v1/namespaces/{{ns}}/entities{rest}" for rest in ("", "/{key}", "/{key}/facts", "/{key}/facts/{fact}")),
    "GET /v1/namespaces/{ns}/entities/{key}/facts/{fact}/history",
    *("GET /v1/relations", "GET /v1/relations/{relation_id}", "GET /v1/relations/{relation_id}/history"),
    *("GET /v1/changes", "GET /v1/machines/{key}/readings/{fact}"),
}
ACCEPT = {"Accept": "application/json, text/event-stream"}
PLACES = [
    {"ns": "world", "key": "inn", "fact": "rooms"},
    {"ns": "profile", "key": "me", "fact": "nickname"},
    {"ns": "projects", "key": "hotaru", "fact": "port"},
    {"ns": "machines", "key": "studio", "fact": "cpu.temperature_c"},
]
MESSAGES = (
    *("How many rooms does the inn have?", "What is near the inn?", "Who keeps the inn?", "宿の部屋"),
    *("What's my nickname?", "What is hotaru's port?", "How much RAM does studio have?", "Is the NAS down?"),
    "When is the latest version of hotaru coming out?",
)


def operations():
    """Each route with an example of its body, where it takes one."""
    document = yaml.safe_load(FILE.read_text("utf-8"))
    for method, path in routes():
        body = document["paths"].get(path, {}).get(method.lower(), {}).get("requestBody")
        name = body and re.search(r"schemas/(\w+)", json.dumps(body))[1]
        yield method, path, document["components"]["schemas"][name]["examples"][0] if name else None


def filled(path, place):
    return re.sub(r"{(\w+)}", lambda name: place.get(name[1], "x"), path)


def all_that_is_received(home, token, ids):
    lkr, received = home.lkr, {}

    def note(method, path, body=None, **options):
        reply = lkr.call(method, path, body, token=token, **options)
        received[method, path, json.dumps(body)] = reply.status_code, reply.text

    for method, path, example in operations():
        for place in PLACES:
            note(method, filled(path, place | ids), example)
    for message in MESSAGES:
        for path, name in (("answer", "question"), ("route", "message"), ("context", "query")):
            note("POST", f"/v1/{path}", {name: message})
        note("POST", "/v1/recall", {"query": message, "min_score": 0})
        for tool, name in (("ask", "question"), ("recall", "query"), ("read", "id")):
            for value in (message, "world/inn", "projects/hotaru"):
                call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
                note("POST", f"/tools/{tool}", arguments := {name: value})
                note("POST", "/mcp", call | {"params": {"name": tool, "arguments": arguments}}, headers=ACCEPT)
        for model in home.client(token).models.list():
            del home.model.chats[:]
            received[model.id, message] = home.say(message, token=token, model=model.id), [*home.model.chats]
    return received


def add_private_data(lkr, role):
    move_in(lkr)
    lkr.save("The inn has nine rooms, and Narwhal keeps the inn.", "宿の部屋は九つ。", namespace="world")
    lkr.ok("POST", "/v1/documents", {"title": "Inn", "text": "Narwhal keeps the inn and its rooms."})
    twin = "/v1/namespaces/default/entities/inn"
    lkr.ok("PUT", twin, {"entity_type": "place"})
    lkr.ok("PUT", f"{twin}/facts/rooms", {"value": 9})
    lkr.ok("POST", "/v1/relations", {"subject": "world/inn", "predicate": "near", "object": "default/inn"})
    if role == "public":
        lkr.ok("PUT", f"{WORLD}/inn/facts/keeper", {"value": "Narwhal", "labels": ["部屋"]})
        lkr.ok("POST", "/v1/documents", {"title": "Rooms", "text": "The inn's rooms.", "namespace": "world"})
    lkr.settle()


@pytest.mark.parametrize("role", ["public", "scoped"])
def test_private_data_changes_nothing_that_a_guest_receives(stopped, role):
    with Household(stopped) as home:
        build_town(stopped)
        guide = {"title": "Guide", "text": "The inn has rooms near the mill.", "namespace": "world"}
        ids = {
            "document_id": stopped.ok("POST", "/v1/documents", guide | {"visibility": "public"})["id"],
            "relation_id": stopped.items("/v1/relations", token=stopped.tokens["public"])[0]["id"],
        }
        stopped.settle()
        before = all_that_is_received(home, stopped.tokens[role], ids)
        add_private_data(stopped, role)
        assert all_that_is_received(home, stopped.tokens[role], ids) == before
    mcp = [reply for call, reply in before.items() if call[1] == "/mcp"]
    assert any("near the mill" in text for _, text in mcp)


@pytest.mark.parametrize("role", ["public", "scoped"])
def test_every_route_has_its_rule(lasting, role):
    town = lasting(build_town, machine="laptop")
    allowed = {
        f"{method} {path}"
        for method, path, example in operations()
        if town.call(method, filled(path, PLACES[0]), example, token=town.tokens[role]).status_code != 403
    }
    assert allowed == FOR_GUESTS | FOR_ANYONE


def test_every_other_route_needs_a_token(shared):
    own_page = {"Origin": shared.url}
    opened = {
        f"{method} {path}"
        for method, path in routes()
        if shared.http.request(method, filled(path, {}), headers=own_page).status_code != 401
    }
    assert opened == FOR_ANYONE - {"GET /console/sign-in"}  # which takes a code in place of one
