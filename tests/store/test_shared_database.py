"""Several service processes on one PostgreSQL database."""

import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, takewhile

import httpx
import pytest

from tests.postgres import Postgres
from tests.service import ME, Service, wait_for
from tests.stand_ins import StandIn, chat

pytestmark = pytest.mark.only_on("postgresql")


@pytest.fixture
def start(stopped, other):
    def start(**settings):
        """Both at once, on an empty database."""
        other.set(database_url=stopped.env["LKR_DATABASE_URL"])
        for service in (stopped, other):
            service.set(**settings)
        with ThreadPoolExecutor() as pool:
            return list(pool.map(Service.start, (stopped, other)))

    return start


def test_what_one_acknowledges_the_other_sees_at_once(start):
    one, two = start()
    for number in range(20):
        one.ok("PUT", f"{ME}/facts/count", {"value": number})
        assert two.get(ME)["facts"]["count"]["value"] == number
        [saved] = one.save(text := f"東京で寿司を{number}貫食べた")
        assert two.recalled(f"寿司 {number}貫")[0] == text
        two.ok("DELETE", f"/v1/memories/{saved}")
        assert one.hits("寿司") == []
        issued = one.ok("POST", "/v1/tokens", {"name": "n", "role": "assistant"})
        two.get(ME, token=issued["token"])
        one.ok("DELETE", f"/v1/tokens/{issued['id']}")
        assert two.call("GET", ME, token=issued["token"]).status_code == 401
        two.ok("PUT", f"/v1/namespaces/default/entities/p{number}", {"entity_type": "project"})
        assert f"p{number}" in one.answer("List all my projects")["text"]
        one, two = two, one


def test_each_job_and_each_collection_runs_once(start):
    with StandIn(lambda *_: time.sleep(0.02) or chat({"title": "T"})) as llm:
        one, two = start(llm_url=llm.url, llm_model="m", collect="true")
        for number in range(30):
            (one, two)[number % 2].save(f"note {number}")
        one.settle()
    assert Counter(body["messages"][1]["content"] for body in llm.requests) == {f"note {n}": 1 for n in range(30)}
    wait_for(lambda: two.get("/v1/status")["machines"])
    assert [(service.home / "snapshots").exists() for service in (one, two)].count(True) == 1


@pytest.mark.usefixtures("model")
def test_vectors_are_made_once_and_the_duty_passes_on(start):
    services = start(embedder="builtin")
    services[0].save("去年の夏にマニラでダイビングのライセンスを取った。")
    for service in services:
        wait_for(lambda service=service: service.get("/v1/status")["embedder"] == "ready", 90)
        service.settle()
    assert services[0].hits("Where did I learn to dive?") == services[1].hits("Where did I learn to dive?") != []
    assert services[0].sql("SELECT batch, vector_dims(vector) FROM vectors") == [(1, 384)]
    for ending, staying in (services, services[::-1]):
        ending.stop(signal.SIGKILL)
        staying.save("The bins go out on Monday.")
        staying.settle()
        ending.start()


def test_when_one_is_killed_under_load_no_write_is_lost_and_no_job_left_undone(start):
    one, two = start()
    saved, is_over = [], []

    def load(service, name):
        with httpx.Client(base_url=service.url, headers={"Authorization": f"Bearer {one.token}"}) as client:
            for number in takewhile(lambda _: not is_over, count()):
                with suppress(httpx.TransportError):
                    items = [{"text": f"note {name}{number}x{part}"} for part in range(10)]
                    saved.extend(
                        client.post("/v1/memories/batch", json={"items": items}).raise_for_status().json()["items"]
                    )
                    client.put(f"{ME}/facts/{name}", json={"value": number}).raise_for_status()
                    client.post("/v1/recall", json={"query": "note"}).raise_for_status()

    with ThreadPoolExecutor() as pool:
        loads = [pool.submit(load, service, name) for service, name in zip((one, two) * 2, "abcd", strict=True)]
        try:
            wait_for(lambda: len(saved) > 300)
            one.stop(signal.SIGKILL)
            so_far = len(saved)
            wait_for(lambda: len(saved) > so_far + 200)
        finally:
            is_over.append(True)
        assert [running.result() for running in loads] == [None] * 4
    two.settle()
    stored = {memory["id"]: memory["status"] for memory in two.items("/v1/memories", limit=1000)}
    assert {stored.get(memory["id"]) for memory in saved} == {"analyzed"}
    assert two.sql("SELECT count(*), count(DISTINCT memory_id) FROM entries WHERE fact IS NULL") == [(len(stored),) * 2]


def test_the_job_of_a_killed_process_goes_to_the_other(stopped, other):
    with StandIn(lambda *_: time.sleep(3 * (len(llm.requests) == 1)) or chat({"title": "Done"})) as llm:
        for service in (stopped, other):
            service.set(llm_url=llm.url, llm_model="m", database_url=stopped.env["LKR_DATABASE_URL"])
        [saved] = stopped.start().save("a note")
        wait_for(lambda: llm.requests)
        stopped.stop(signal.SIGKILL)
        other.start().settle()
    assert (other.get(f"/v1/memories/{saved}")["title"], len(llm.requests)) == ("Done", 2)


def test_a_restart_of_the_database_is_survived(stopped):
    with Postgres() as server:
        stopped.set(database_url=server.new_database())
        stopped.start().save("before the puffin")
        server.stop()
        assert stopped.refusal("POST", "/v1/memories", {"text": "lost puffin"})[0] == 503
        server.start()
        stopped.save("after the puffin")
        server.stop()
        server.start()  # unnoticed
        stopped.save("another puffin")
        stopped.settle()
        assert sorted(stopped.recalled("puffin")) == ["after the puffin", "another puffin", "before the puffin"]


def test_no_restore_runs_under_a_service_on_another_machine(fresh, other, tmp_path):
    fresh.output("backup", tmp_path / "b.zip")
    other.set(database_url=fresh.env["LKR_DATABASE_URL"])
    assert "Stop every one" in other.cli("restore", tmp_path / "b.zip").stderr


def test_a_server_that_cannot_be_used_is_named_without_its_password(stopped, postgres):
    latin = postgres.new_database("ENCODING 'LATIN1' LOCALE 'C' LOCALE_PROVIDER libc TEMPLATE template0")
    for url, cause in (
        (latin, "UTF8"),
        (postgres.url("absent"), "absent"),
        (postgres.url("x?y=z"), "should look like"),
    ):
        done = stopped.cli("serve", LKR_DATABASE_URL=url.replace("lkr@", "lkr:tanuki@"))
        assert (done.returncode, cause in done.stderr, "tanuki" in done.stderr) == (1, True, False), done.stderr
