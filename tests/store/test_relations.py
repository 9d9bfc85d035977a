import pytest


@pytest.fixture
def relate(shared, namespace):
    for key in ("app", "host"):
        shared.ok("PUT", f"/v1/namespaces/{namespace}/entities/{key}", {"entity_type": "thing"})

    def relate(predicate, **fields):
        ends = {"subject": f"{namespace}/app", "object": f"{namespace}/host"}
        return shared.ok("POST", "/v1/relations", {**ends, "predicate": predicate, **fields})

    return relate


def predicates(service, **query):
    return sorted(item["predicate"] for item in service.items("/v1/relations", limit=1, **query))


def test_two_relations_between_the_same_entities_both_stay(shared, namespace, relate):
    relate("runs_on")
    relate("backs_up_to")
    assert predicates(shared, subject=f"{namespace}/app") == ["backs_up_to", "runs_on"]
    assert predicates(shared, object=f"{namespace}/host", predicate="runs_on") == ["runs_on"]
    assert predicates(shared, object=f"{namespace}/app") == []


def test_posting_again_confirms(shared, relate):
    first = relate("runs_on", valid_from="2020-01-01T00:00:00Z", labels=["稼働先"])
    again = relate("runs_on", valid_from="2024-01-01T00:00:00Z")
    assert again == first | {"confirmed_at": "2024-01-01T00:00:00Z"}
    assert len(shared.items(f"/v1/relations/{first['id']}/history")) == 1


def test_an_ended_relation_stays_in_the_past_and_can_begin_again(shared, namespace, relate):
    path = f"/v1/relations/{relate('runs_on', valid_from='2020-01-01T00:00:00Z')['id']}"
    shared.ok("DELETE", path)
    assert predicates(shared, subject=f"{namespace}/app") == []
    assert predicates(shared, subject=f"{namespace}/app", as_of="2021-01-01T00:00:00Z") == ["runs_on"]
    relate("runs_on")
    assert [bool(span["valid_to"]) for span in shared.items(f"{path}/history", limit=1)] == [False, True]
    shared.ok("DELETE", path, erase=True)
    assert shared.refusal("GET", f"{path}/history")[0] == 404


def test_a_relation_needs_both_ends_and_goes_with_either(shared, namespace, relate):
    relation = relate("runs_on")
    shared.ok("DELETE", f"/v1/namespaces/{namespace}/entities/host")
    assert shared.refusal("GET", f"/v1/relations/{relation['id']}")[0] == 404
    body = {key: relation[key] for key in ("subject", "predicate", "object")}
    assert shared.refusal("POST", "/v1/relations", body) == (404, f"There is no entity {namespace}/host.")
