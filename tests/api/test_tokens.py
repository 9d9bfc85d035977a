import pytest

from tests.service import ME


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Basic YTpi"])
def test_without_a_good_token_the_answer_is_401(shared, header):
    reply = shared.call("GET", ME, headers={"Authorization": header})
    assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("path", ["/health", "/docs", "/openapi.json"])
def test_three_paths_are_open(shared, path):
    assert shared.http.get(path).status_code == 200


def test_a_token_is_shown_once_and_stored_nowhere(shared, name):
    issued = shared.ok("POST", "/v1/tokens", {"name": name, "role": "assistant"})
    shared.get(ME, token=issued["token"])
    assert shared.get(f"/v1/tokens/{issued['id']}") == {key: issued[key] for key in issued.keys() - {"token"}}
    assert issued["token"].encode() not in shared.stored_bytes()


def test_a_revoked_token_stops_working_at_once(shared, name):
    issued = shared.ok("POST", "/v1/tokens", {"name": name, "role": "assistant"})
    shared.get(ME, token=issued["token"])
    shared.ok("DELETE", f"/v1/tokens/{issued['id']}")
    assert shared.refusal("GET", ME, token=issued["token"])[0] == 401
    assert name not in {item["name"] for item in shared.items("/v1/tokens", limit=2)}
    assert name in {item["name"] for item in shared.items("/v1/tokens", revoked=True)}


def test_the_owners_token_outlives_a_restart_and_is_replaced_when_revoked(fresh):
    first = fresh.token
    fresh.stop()
    assert fresh.start().token == first
    [listed] = fresh.items("/v1/tokens")
    fresh.ok("DELETE", f"/v1/tokens/{listed['id']}")
    assert fresh.refusal("GET", ME, token=first)[0] == 401
    assert fresh.get(ME)["key"] == "me"


@pytest.mark.parametrize("body", [{"role": "scoped"}, {"role": "collector"}, {"role": "public", "machine": "x"}])
def test_a_tokens_scope_must_fit_its_role(shared, body):
    assert shared.refusal("POST", "/v1/tokens", {"name": "x", **body})[0] == 400
