import httpx
import pytest

from registry.console.rendering import WORDS


def sign_in(service, token=None):
    """A client with the cookie, and the reply that set it."""
    client = httpx.Client(base_url=service.url, trust_env=False, headers={"Connection": "close"})
    return client, client.get(service.ok("POST", "/v1/sign-in-links", token=token)["path"])


def test_a_link_works_once_and_sets_a_safe_cookie_that_opens_only_the_console(shared):
    client, reply = sign_in(shared)
    cookie = next(it for it in reply.headers.get_list("set-cookie") if "session" in it).lower()
    assert ("httponly" in cookie, "samesite=strict" in cookie) == (True, True)
    assert [client.get(path).status_code for path in ("/", "/v1/status", "/metrics")] == [200, 401, 401]
    assert httpx.get(reply.url, trust_env=False).status_code == 401
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]


def test_a_link_expires(fresh):
    path = fresh.ok("POST", "/v1/sign-in-links")["path"]
    fresh.sql("UPDATE sessions SET expires_at = 0")
    assert httpx.get(fresh.url + path, trust_env=False).status_code == 401


def test_a_session_ends_with_its_token_or_on_signing_out(shared):
    issued = shared.ok("POST", "/v1/tokens", {"name": "second", "role": "owner"})
    (revoked, _), (leaving, _) = sign_in(shared, issued["token"]), sign_in(shared)
    assert revoked.get("/").status_code == 200
    shared.ok("DELETE", f"/v1/tokens/{issued['id']}")
    kept = dict(leaving.cookies)
    leaving.post("/console/sign-out", headers={"Origin": shared.url})
    leaving.cookies.update(kept)
    assert [client.get("/").status_code for client in (revoked, leaving)] == [401, 401]


@pytest.mark.parametrize("headers", [{}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}])
def test_another_site_cannot_post(fresh, headers):
    client, _ = sign_in(fresh)
    assert client.post("/console/memories", data={"text": "x"}, headers=headers).status_code == 403
    assert fresh.items("/v1/memories") == []


@pytest.mark.parametrize("role", ["assistant", "public"])
def test_only_the_owner_gets_in(shared, role):
    token = shared.token_for(role)
    calls = (("POST", "/v1/sign-in-links"), ("GET", "/"), ("GET", "/console/memories"))
    assert [shared.call(*call, token=token).status_code for call in calls] == [403] * 3


def test_both_languages_have_the_same_words():
    def names(table):
        return {name: names(it) if isinstance(it, dict) else it.count("{") for name, it in table.items()}

    assert names(WORDS["ja"]) == names(WORDS["en"])
