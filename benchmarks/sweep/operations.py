"""Each is a line, and perhaps a body or standard input. Words after a path tell two lines apart."""

THING = "/v1/namespaces/stock/entities/{item}"
MY = "/v1/namespaces/profile/entities/me"
PAST = "2026-06-01T00:00:00Z"
TOOLS = {"ask": {"question": "{question}"}, "recall": {"query": "{words}"}, "save": {"text": "{text}"}}
TOOLS["read"] = {"id": "{document}"}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "sweep", "version": "1"}}


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def chat(message):
    return {"model": "local-assistant", "messages": [{"role": "user", "content": message}]}


def gets(*paths):
    return [(f"GET {path}",) for path in paths]


REQUESTS = [
    *gets("/health", "/openapi.json", "/docs", "/docs/start.js", "/metrics", "/v1/status"),
    ("POST /v1/answer", {"question": "{question}"}),
    ("POST /v1/answer thing", {"question": "{item}の{key}は？"}),
    ("POST /v1/answer new entity", {"question": "Tell me about {new_entity}"}),
    ("POST /v1/answer as new guest", {"question": "{item}の{key}は？"}),
    ("POST /v1/route", {"message": "{words}"}),
    ("POST /v1/recall", {"query": "{words}"}),
    ("POST /v1/recall tag", {"query": "{words}", "tag": "{tag}"}),
    ("POST /v1/recall namespace", {"query": "{words}", "namespace": "stock"}),
    ("POST /v1/recall date", {"query": "{words} last week"}),
    ("POST /v1/recall as new guest", {"query": "{words}"}),
    ("POST /v1/context", {"query": "{words}"}),
    *gets("/v1/memories", "/v1/memories?namespace=stock", "/v1/memories?status=raw_only", "/v1/memories/{memory}"),
    ("POST /v1/memories", {"text": "{text}"}),
    ("POST /v1/memories/batch", {"items": "{batch}"}),
    ("PATCH /v1/memories/{memory}", {"title": "{name}"}),
    ("POST /v1/memories/{memory}/reanalyze",),
    *gets("/v1/proposals/{new_proposal}", "/v1/proposals"),
    ("POST /v1/proposals/{new_proposal}/accept", {"fact": "{name}"}),
    ("POST /v1/proposals/{new_proposal}/reject",),
    ("POST /v1/documents", {"title": "{name}", "text": "{text}"}),
    *gets("/v1/documents", "/v1/documents?namespace=stock", "/v1/documents/{document}"),
    ("PUT /v1/namespaces/{name}", {}),
    *gets("/v1/namespaces", "/v1/namespaces/stock", "/v1/namespaces/stock/entities"),
    *gets("/v1/namespaces/stock/entities?entity_type=pet", THING, f"{THING}?as_of={PAST}", f"{THING}/facts"),
    *gets(f"{THING}/facts/{{key}}", f"{THING}/facts/{{key}}/history"),
    ("PUT /v1/namespaces/default/entities/{name}", {"entity_type": "thing"}),
    (f"PUT {THING}/facts/{{key}}", {"value": "{name}"}),
    (f"DELETE {MY}/facts/{{new_fact}}",),
    ("POST /v1/relations", {"subject": "stock/{item}", "predicate": "{name}", "object": "stock/{item}"}),
    *gets("/v1/relations", "/v1/relations?subject=stock/{item}", "/v1/relations?predicate=runs_on"),
    *gets("/v1/relations/{relation}", "/v1/relations/{relation}/history"),
    ("DELETE /v1/relations/{new_relation}",),
    ("POST /v1/snapshots", "{snapshot}"),
    *gets("/v1/machines/atelier/snapshot", "/v1/changes", "/v1/machines/atelier/readings/cpu.temperature_c"),
    ("POST /v1/import chat", {"items": ["{chat}"]}),
    ("POST /v1/import facts", {"items": "{rows}"}),
    ("POST /v1/tokens", {"name": "{name}", "role": "public"}),
    *gets("/v1/tokens", "/v1/tokens/{new_token}"),
    ("DELETE /v1/tokens/{new_token}",),
    ("POST /v1/sign-in-links",),
    *gets("/openai/v1/models", "/openai/v1/models/local-assistant", "/tools/openapi.json"),
    ("POST /openai/v1/chat/completions facts", chat("{question}")),
    ("POST /openai/v1/chat/completions save", chat("/save {text}")),
    ("POST /mcp list", rpc("tools/list")),
    *((f"POST /mcp {name}", rpc("tools/call", name=name, arguments=given)) for name, given in TOOLS.items()),
    *((f"POST /tools/{name}", given) for name, given in TOOLS.items()),
    *gets("/", "/console", "/?q={question}", "/console/machines/atelier", "/console/sign-in?code={new_link}"),
    *gets("/console/memories", "/console/memories?q={words}", "/console/memories?status=analysis_failed"),
    *gets("/console/memories/{memory}", "/console/documents", "/console/documents/{document}", "/console/preview"),
    *gets("/console/facts?ns=stock", "/console/facts/stock/{item}", "/console/facts/stock/{item}/fact/{key}"),
    *gets("/console/relations/{relation}", "/console/proposals", "/console/tokens"),
    ("POST /console/preview", {"text": "{words}"}),
    ("POST /console/memories", {"text": "{text}"}),
    ("POST /console/memories/{memory}/correct", {"title": "{name}"}),
    ("POST /console/facts", {"namespace": "default", "key": "{name}", "entity_type": "thing"}),
    ("POST /console/facts/default/{new_entity}", {"entity_type": "pet", "name": "{name}"}),
    ("POST /console/facts/stock/{item}/fact", {"key": "{key}", "value": "{name}"}),
    ("POST /console/facts/profile/me/fact/{new_fact}/end", {}),
    ("POST /console/facts/stock/{item}/relation", {"predicate": "{name}", "object": "stock/{item}"}),
    ("POST /console/relations/{new_relation}/end", {}),
    ("POST /console/proposals/{new_proposal}", {"reject": "1"}),
    ("POST /console/tokens", {"name": "{name}", "role": "public"}),
    ("POST /console/tokens/{new_token}/revoke", {}),
    ("POST /console/preferences", {"back": "/"}),
    ("POST /console/sign-out", {}),
]
_FOR_ALL = [
    *gets("/v1/namespaces", "/v1/documents", "/v1/relations", "/v1/changes"),
    *((f"POST /v1/{path}", {"query": "{words}", "min_score": 0}) for path in ("recall", "context")),
    ("POST /v1/answer", {"question": "{item}の{key}は？"}),
    ("POST /v1/route", {"message": "{words}"}),
]
REQUESTS += [(f"{line} as {role}", *body) for role in ("assistant", "scoped", "public") for line, *body in _FOR_ALL]
REQUESTS += gets("/v1/status as assistant", "/metrics as assistant", f"{THING} as scoped")
COMMANDS = [
    *((f"lkr {line}",) for line in ("ask {question}", "save {text}", "status", "open --print", "collect")),
    *((f"lkr {verb} --min-score=0 -- {{words}}",) for verb in ("recall", "context")),
    *((f"lkr memory {rest}",) for rest in ("list", "show {memory}", "correct {memory} --title {name}")),
    ("lkr memory reanalyze {memory}",),
    *((f"lkr proposal {rest}",) for rest in ("list", "accept {new_proposal} --fact {name}", "reject {new_proposal}")),
    *((f"lkr document {rest}",) for rest in ("add {note_file}", "list", "show {document}")),
    *((f"lkr fact {verb} stock/{{item}} {{key}}",) for verb in ("get", "history")),
    *((f"lkr fact {rest}",) for rest in ("set me mood {name}", "list", "list stock/{item}", "delete me {new_fact}")),
    *((f"lkr token {rest}",) for rest in ("create {name} --role public", "list", "revoke {new_token}", "show")),
    *((f"lkr service {verb} --print",) for verb in ("install", "smart")),
    ("lkr import {chat_file}",),
    ("lkr mcp", rpc("initialize", **HELLO)),
]
# The database is rewritten after these, which `busy` times.
ERASING = [
    ("DELETE /v1/memories/{new_memory}",),
    ("DELETE /v1/documents/{new_document}",),
    ("DELETE /v1/namespaces/{new_namespace}",),
    ("DELETE /v1/namespaces/default/entities/{new_entity}",),
    ("POST /console/memories/{new_memory}/forget", {}),
    ("POST /console/documents/{new_document}/forget", {}),
    ("lkr forget {new_memory}",),
    ("lkr document delete {new_document}",),
]
WHOLE_STORE = [
    ("GET /v1/export",),
    ("lkr export --force {output}",),
    ("lkr doctor",),
    ("lkr backup --force {output}",),
]
WHILE_STOPPED = [("lkr restore {output}",)]
