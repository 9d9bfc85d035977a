import pytest

from tests.api.town import READERS, SNAPSHOT, WORLD, build_town
from tests.service import ME


@pytest.fixture
def town(lasting):
    return lasting(build_town, machine="laptop")


@pytest.mark.parametrize(
    ("request_", "allowed"),
    [
        (("GET", "/v1/namespaces"), READERS),
        (("GET", f"{WORLD}/inn"), READERS),
        (("GET", f"{WORLD}/inn/facts/rooms/history"), READERS),
        (("GET", "/v1/relations"), READERS),
        (("POST", "/v1/answer", {"question": "What is my OS?"}), READERS),
        (("GET", "/v1/status"), {"owner", "assistant"}),
        (("GET", "/v1/memories"), {"owner", "assistant"}),
        (("POST", "/v1/memories", {"text": "The inn is full."}), {"owner", "assistant"}),
        (("POST", "/v1/memories/batch", {"items": []}), {"owner", "assistant"}),
        (("POST", "/v1/snapshots", SNAPSHOT), {"owner", "collector"}),
        (("GET", "/v1/machines/laptop/snapshot"), {"owner", "assistant", "collector"}),
        (("GET", "/v1/tokens"), {"owner"}),
        (("GET", "/v1/export"), {"owner"}),
        (("POST", "/v1/import", {"items": []}), {"owner"}),
        (("POST", "/v1/tokens", {"name": "x", "role": "public"}), {"owner"}),
        (("PUT", "/v1/namespaces/world", {}), {"owner"}),
        (("PUT", f"{WORLD}/inn", {"entity_type": "place"}), {"owner"}),
        (("PUT", f"{WORLD}/inn/facts/rooms", {"value": 4}), {"owner"}),
        (("POST", "/v1/relations", {"subject": "world/inn", "predicate": "near", "object": "world/mill"}), {"owner"}),
    ],
    ids=lambda value: " ".join(value[:2]) if isinstance(value, tuple) else "",
)
def test_each_role_may_do_only_its_share(town, request_, allowed):
    statuses = {role: town.call(*request_, token=token).status_code for role, token in town.tokens.items()}
    assert {role for role, status in statuses.items() if status < 300} == allowed
    assert {status for status in statuses.values() if status >= 300} <= {403}


@pytest.mark.parametrize(
    "path",
    [
        "/v1/namespaces/world",
        f"{WORLD}/inn",
        f"{WORLD}/inn/facts/rooms",
        "/v1/relations/x",
        "/v1/memories/x",
        "/v1/tokens/x",
    ],
)
def test_only_the_owner_deletes(town, path):
    assert {town.refusal("DELETE", path, token=token)[0] for role, token in town.tokens.items() if role != "owner"} == {
        403
    }


@pytest.mark.parametrize(
    ("role", "entities", "facts", "related"),
    [
        ("public", ["inn", "mill"], ["rooms"], ["world/mill"]),
        ("scoped", ["inn", "mill", "tower"], ["cellar", "rooms"], ["world/mill", "world/tower"]),
    ],
)
def test_a_guest_sees_only_its_rows(town, role, entities, facts, related):
    token = town.tokens[role]
    assert town.items("/v1/namespaces", token=token) == [{"name": "world"}]
    assert [item["key"] for item in town.items(WORLD, token=token, limit=1)] == entities
    assert list(town.get(f"{WORLD}/inn", token=token)["facts"]) == facts
    relations = town.items("/v1/relations", token=token, subject="world/inn")
    assert sorted(item["object"] for item in relations) == related
    assert town.refusal("GET", ME, token=token)[0] == 404
    assert not town.ok("POST", "/v1/answer", {"question": "What is my OS?"}, token=token)["answered"]


def test_a_hidden_record_looks_like_a_missing_one(shared, namespace):
    token = shared.token_for("public")
    entity = f"/v1/namespaces/{namespace}/entities/inn"
    paths = [entity, f"{entity}/facts", f"{entity}/facts/cellar", f"{entity}/facts/cellar/history"]
    missing = [shared.refusal("GET", path, token=token) for path in paths]
    shared.ok("PUT", entity, {"entity_type": "place"})
    shared.ok("PUT", f"{entity}/facts/cellar", {"value": "wine", "visibility": "public"})
    assert [shared.refusal("GET", path, token=token) for path in paths] == missing


def test_making_a_fact_private_hides_its_history_at_once(shared, entity):
    token = shared.token_for("public")
    shared.ok("PUT", entity, {"entity_type": "place", "visibility": "public"})
    shared.ok("PUT", f"{entity}/facts/rooms", {"value": 4, "visibility": "public"})
    assert shared.get(entity, token=token)["facts"]
    shared.ok("PUT", f"{entity}/facts/rooms", {"value": 5, "visibility": "private"})
    assert not shared.get(entity, token=token)["facts"]
    assert shared.refusal("GET", f"{entity}/facts/rooms/history", token=token)[0] == 404


def test_a_machine_is_never_public(town):
    machine = "/v1/namespaces/machines/entities/laptop"
    town.ok("PUT", machine, {"entity_type": "machine", "visibility": "public"})
    assert town.refusal("GET", machine, token=town.tokens["public"])[0] == 404


def test_a_collector_keeps_to_its_machine(town):
    token = town.tokens["collector"]
    status, detail = town.refusal("POST", "/v1/snapshots", SNAPSHOT | {"machine": "vault"}, token=token)
    assert (status, "LKR_MACHINE" in detail) == (403, True)
    assert town.refusal("GET", "/v1/machines/vault/snapshot", token=token)[0] == 403


def test_a_secret_is_the_owners_alone_from_the_moment_it_is_saved(town):
    token = town.tokens["assistant"]
    before = town.get("/v1/status", token=token)["counts"]
    secret = town.ok("POST", "/v1/memories", {"text": "The router password is kumo-7731."}, token=token)
    assert town.refusal("GET", f"/v1/memories/{secret['id']}", token=token)[0] == 404
    assert secret["id"] not in {item["id"] for item in town.items("/v1/memories", token=token)}
    assert town.get("/v1/status", token=token)["counts"] == before
    assert town.get(f"/v1/memories/{secret['id']}")["sensitivity"] == "secret"
