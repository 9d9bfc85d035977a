import psutil
import pytest

from tests.service import ME


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"", "JSON"),
        (b'{"text": "\xff"}', "UTF-8"),
        (b'{"text": "\\ud83d"}', "not JSON"),
        ({}, "missing required field `text`"),
        ({"text": ""}, "$.text"),
        ({"text": 5}, "Expected `str`, got `int`"),
        ({"text": "a\0b"}, "no NUL"),
        ({"text": "x", "txet": "y"}, "unknown field `txet`"),
        ({"text": "x", "occurred_at": 0}, "$.occurred_at"),
        ({"text": "x", "occurred_at": "2026-06-10T09:00:00"}, "timezone"),
        ({"text": "x", "namespace": "default\n"}, "a key"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(shared, body, cause):
    status, detail = shared.refusal("POST", "/v1/memories", body)
    assert status == 400
    assert cause in detail


@pytest.mark.parametrize("query", [{"limit": 0}, {"limit": 1001}, {"limit": "many"}, {"as_of": "2026"}, {"as_of": "0"}])
def test_a_bad_parameter_is_named(shared, query):
    status, detail = shared.refusal("GET", f"{ME}/facts", **query)
    assert status == 400
    assert next(iter(query)) in detail


def test_a_body_must_say_that_it_is_json(shared):
    assert shared.refusal("POST", "/v1/memories", {"text": "x"}, headers={"Content-Type": "text/plain"})[0] == 415


def test_a_wrong_method_is_told_the_right_ones(shared):
    reply = shared.call("POST", ME)
    assert (reply.status_code, reply.headers["Allow"]) == (405, "DELETE, GET, OPTIONS, PUT")
    assert shared.call("OPTIONS", ME).headers["Allow"] == "DELETE, GET, OPTIONS, PUT"
    assert shared.refusal("GET", "/v1/nothing")[0] == 404


def test_it_listens_on_loopback_alone(shared):
    sockets = psutil.Process(shared.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "[::1]:8557", "127.0.0.1"])
def test_loopback_names_are_served_on_any_port(shared, host):
    assert shared.call("GET", ME, headers={"Host": host}).status_code == 200


def test_another_name_is_served_only_once_it_is_allowed(shared, stopped):
    docker = {"Host": "host.docker.internal:8557"}
    status, detail = shared.refusal("GET", "/health", headers=docker)
    assert (status, "LKR_ALLOWED_HOSTS" in detail) == (400, True)
    stopped.set(allowed_hosts="lkr.example, host.docker.internal")
    assert stopped.start().call("GET", ME, headers=docker).status_code == 200
    assert stopped.refusal("GET", ME, headers={"Host": "localhost.example"})[0] == 400


def test_only_its_own_pages_may_call(shared):
    assert shared.call("GET", ME, headers={"Origin": shared.url}).status_code == 200
    for origin in ("https://other.example", "http://127.0.0.1:3000", "null"):
        assert shared.refusal("GET", ME, headers={"Origin": origin})[0] == 403
