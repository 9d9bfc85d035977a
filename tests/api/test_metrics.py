from prometheus_client.parser import text_string_to_metric_families

from tests.answers.household import move_in
from tests.service import wait_for
from tests.stand_ins import StandIn


def test_metrics_count_requests_jobs_collectors_and_disks_and_hold_no_stored_text(stopped):
    with StandIn(lambda *_: (503, b"")) as llm:
        stopped.set(llm_url=llm.url, llm_model="m")
        move_in(stopped.start())
        stopped.save("Otters swim.")
        stopped.call("GET", "/otters")
        stopped.ok("PUT", "/v1/namespaces/machines/entities/cellar.sdb/facts/temperature_c", {"value": 10**400})
        wait_for(lambda: stopped.get("/v1/status")["llm"] == "failed")
        text = stopped.call("GET", "/metrics").text
    samples = [it for family in text_string_to_metric_families(text) for it in family.samples]

    def values(name, **labels):
        return sorted(it.value for it in samples if it.name == f"lkr_{name}" and labels.items() <= it.labels.items())

    assert values("requests_total", route="/v1/snapshots") == [3]
    assert (values("disk_health", machine="cellar"), values("model_up", model="llm")) == ([0, 1], [0])
    assert (sum(values("queue_depth")), 0 < max(values("queue_age_seconds")) < 60) == (1, True)
    assert values("snapshot_age_seconds", machine="cellar")[0] > 86_400
    assert [word for word in ("otters", "hotaru", "nickname", "wd60") if word in text.lower()] == []


def test_metrics_are_behind_a_token(shared):
    assert shared.http.get("/metrics").status_code == 401
    assert shared.call("GET", "/metrics", token=shared.token_for("public")).status_code == 403
