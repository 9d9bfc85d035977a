from urllib.parse import quote

import pytest

from tests.service import ME


def test_the_built_in_records_exist_and_stay(shared):
    assert {"default", "machines", "profile"} <= {item["name"] for item in shared.items("/v1/namespaces")}
    assert shared.get(ME)["visibility"] == "private"
    assert shared.refusal("DELETE", ME)[0] == shared.refusal("DELETE", "/v1/namespaces/default")[0] == 409


def test_changing_an_entity_keeps_its_facts_and_what_was_left_out(shared, entity):
    shared.ok("PUT", entity, {"entity_type": "project", "name": "Kaiten", "aliases": ["回転"]})
    shared.ok("PUT", f"{entity}/facts/branch", {"value": "main"})
    shared.ok("PUT", entity, {"entity_type": "product"})
    read = shared.get(entity)
    assert (read["entity_type"], read["name"], read["aliases"]) == ("product", "Kaiten", ["回転"])
    assert list(read["facts"]) == ["branch"]


@pytest.mark.parametrize("key", ["回転寿司", "100%", "a%41", "a+b", "a?b#c", "A", "名前\u3000前", "a.b", "x';--", "🤣"])
def test_a_key_comes_back_as_it_was_sent(shared, namespace, key):
    path = f"/v1/namespaces/{namespace}/entities/{quote(key, safe='')}"
    shared.ok("PUT", path, {"entity_type": "thing"})
    shared.ok("PUT", f"{path}/facts/{quote(key, safe='')}", {"value": 1})
    read = shared.get(path)
    assert (read["key"], list(read["facts"])) == (key, [key])


def test_entities_come_in_pages_and_by_type(shared, namespace):
    path = f"/v1/namespaces/{namespace}/entities"
    keys = ["a", "b", "c", "d", "あ"]
    for number, key in enumerate(keys):
        shared.ok("PUT", f"{path}/{key}", {"entity_type": "odd" if number % 2 else "even"})
    assert [item["key"] for item in shared.items(path, limit=2)] == keys
    assert [item["key"] for item in shared.items(path, limit=1, entity_type="odd")] == ["b", "d"]


def test_deleting_a_namespace_leaves_another_whole(shared, name):
    kept = {}
    for namespace in (f"{name}-a", f"{name}-b"):
        path = f"/v1/namespaces/{namespace}"
        shared.ok("PUT", path, {})
        shared.ok("PUT", f"{path}/entities/x", {"entity_type": "thing"})
        shared.ok("PUT", f"{path}/entities/x/facts/f", {"value": 1})
        kept[namespace] = shared.ok("POST", "/v1/memories", {"text": "a note", "namespace": namespace})["id"]
    shared.ok("DELETE", f"/v1/namespaces/{name}-a")
    assert shared.refusal("GET", f"/v1/namespaces/{name}-a/entities/x")[0] == 404
    assert shared.refusal("GET", f"/v1/memories/{kept[f'{name}-a']}")[0] == 404
    assert shared.get(f"/v1/namespaces/{name}-b/entities/x")["facts"]["f"]["value"] == 1
    assert shared.get(f"/v1/memories/{kept[f'{name}-b']}")["text"] == "a note"


def test_a_new_entity_inherits_nothing_from_a_deleted_one(shared, entity):
    shared.ok("PUT", f"{entity}/facts/f", {"value": 1})
    assert shared.get(entity)["facts"]
    shared.ok("DELETE", entity)
    shared.ok("PUT", entity, {"entity_type": "thing"})
    assert shared.get(entity)["facts"] == {}


def test_an_entity_needs_its_namespace(shared):
    refusal = shared.refusal("PUT", "/v1/namespaces/nowhere/entities/x", {"entity_type": "thing"})
    assert refusal == (404, "There is no namespace nowhere.")
