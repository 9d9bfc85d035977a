"""The worker, with a model server that misbehaves on request."""

import signal
import threading

import pytest

from tests.service import ME, Service, finished, free_port, wait_for
from tests.stand_ins import StandIn, chat

TEXT = "I moved to Porto last year."
GOOD = {
    "title": "The move",
    "places": ["Porto"],
    "claims": [{"subject": "I", "predicate": "lives in", "object": "Porto"}],
}


@pytest.fixture(scope="module", params=["ollama", "openai"])
def pair(request, tmp_path_factory):
    with StandIn(None) as server:
        url = server.url + ("/v1" if request.param == "openai" else "")
        home = tmp_path_factory.mktemp("llm") / "home"
        with Service(home, llm_url=url, llm_model="m", llm_api=request.param) as service:
            yield service, server


@pytest.fixture
def lkr(pair):
    return pair[0]


@pytest.fixture
def llm(pair):
    pair[1].requests.clear()
    pair[1].respond = lambda *_: chat(GOOD)
    return pair[1]


def in_turn(*replies):
    remaining = list(replies)
    return lambda *_: remaining.pop(0)


def analysed(service, text=TEXT, **fields):
    return finished(service, *service.save(text, **fields))


def test_the_models_metadata_is_stored_and_gaps_are_filled(lkr, llm):
    memory = analysed(lkr)
    assert (memory["status"], memory["analyzer"], memory["title"]) == ("analyzed", "m", "The move")
    assert (memory["summary"], memory["places"], len(memory["timeline"])) == (TEXT, ["Porto"], 1)
    assert llm.requests[0]["messages"][1] == {"role": "user", "content": TEXT}


@pytest.mark.parametrize(
    ("reply", "reason", "requests"),
    [
        (chat("Sorry, no."), "no metadata", 1),
        (chat('{"title": "The mo', "length"), "cut off", 2),
        (chat(""), "empty", 2),
        (b"<html>", "not of its API", 1),
        ((400, {"error": f"bad schema for {TEXT}"}), "status 400", 1),
        ((400, {"error": "the input length exceeds the context length"}), "does not fit", 1),
    ],
)
def test_a_useless_reply_fails_at_once_with_the_reason_and_the_built_in_metadata(lkr, llm, reply, reason, requests):
    llm.respond = lambda *_: reply
    memory = analysed(lkr)
    assert (memory["status"], memory["analyzer"], memory["title"]) == ("analysis_failed", "builtin", TEXT[:-1])
    assert reason in memory["failure"]
    assert len(llm.requests) == requests
    assert "Porto" not in memory["failure"] + lkr.log.read_text()


def test_a_model_that_thinks_its_budget_away_gets_more(lkr, llm):
    llm.respond = in_turn(chat("", "length"), chat(GOOD))
    assert analysed(lkr)["title"] == "The move"
    first, second = (request.get("max_tokens") or request["options"]["num_predict"] for request in llm.requests)
    assert second > 5 * first


def test_a_server_that_crashes_once_is_asked_again(lkr, llm):
    llm.respond = in_turn((500, {"error": "model runner has unexpectedly stopped"}), chat(GOOD))
    assert analysed(lkr)["status"] == "analyzed"


def test_long_text_is_analysed_in_parts_that_fit(lkr, llm):
    towns = [f"Town{number}" for number in range(30)]

    def respond(path, body):
        text = body["messages"][1]["content"]
        if len(text) <= 1000:
            return chat({"places": [town for town in towns if f"{town}." in text]})
        if path == "/api/chat":
            return 400, {"error": "the input length exceeds the context length"}
        return chat({"title": "Only the end"}, usage={"prompt_tokens": 128})

    llm.respond = respond
    assert (
        analysed(lkr, " ".join(f"We rode on and on. {'Rain. ' * 30}Then {town}." for town in towns))["places"] == towns
    )


def test_a_model_raises_sensitivity_but_never_lowers_it_and_never_sees_a_secret(lkr, llm):
    llm.respond = in_turn(chat({"sensitivity": "secret"}), chat({"sensitivity": "normal"}))
    texts = ["The spare is under the third flowerpot.", "My doctor rang.", "The wifi password is hunter22."]
    assert [analysed(lkr, text)["sensitivity"] for text in texts] == ["secret", "sensitive", "secret"]
    assert len(llm.requests) == 2
    assert not lkr.hits("flowerpot", token=lkr.token_for("assistant"))


def test_a_model_cannot_hide_a_text_that_has_no_sign_of_a_secret(lkr, llm):
    llm.respond = lambda *_: chat({"sensitivity": "secret"})
    levels = {
        "I like tea.": "sensitive",
        "紅茶が好き。": "sensitive",
        "Use tr0ub4dor.": "secret",
        "鍵は植木鉢の下。": "secret",
    }
    assert {text: analysed(lkr, text)["sensitivity"] for text in levels} == levels


def test_no_more_of_a_long_text_is_sent_once_it_is_secret_or_forgotten(lkr, llm):
    long_text = "It rained on the hidden hills. " * 400
    llm.respond = in_turn(chat({"sensitivity": "secret"}))
    assert analysed(lkr, long_text)["sensitivity"] == "secret"
    for method, body in (("PATCH", {"sensitivity": "secret"}), ("DELETE", None)):
        awake = threading.Event()
        llm.requests.clear()
        llm.respond = lambda *_, awake=awake: awake.wait() and chat(GOOD)
        [memory_id] = lkr.save(long_text)
        wait_for(lambda: llm.requests)
        lkr.ok(method, f"/v1/memories/{memory_id}", body)
        awake.set()
        analysed(lkr)
        assert [request["messages"][1]["content"] for request in llm.requests[1:]] == [TEXT]


def test_a_text_that_takes_the_server_down_holds_up_no_other(lkr, llm):
    llm.respond = lambda _, body: (502, {}) if "poison" in str(body) else chat(GOOD)
    poison, *others = lkr.save("poison", *[TEXT] * 4)
    assert [finished(lkr, memory_id)["status"] for memory_id in others] == ["analyzed"] * 4
    assert "502" in finished(lkr, poison)["failure"]


def test_a_failed_analysis_keeps_what_an_earlier_one_found(lkr, llm):
    memory_id = analysed(lkr)["id"]
    llm.respond = lambda *_: chat("Sorry.")
    lkr.ok("POST", f"/v1/memories/{memory_id}/reanalyze")
    memory = finished(lkr, memory_id)
    assert (memory["status"], memory["title"], memory["places"]) == ("analysis_failed", "The move", ["Porto"])


def test_accepting_a_second_value_for_the_same_moment_is_refused(lkr, llm):
    llm.respond = lambda *_: chat({"claims": [{"subject": "Mill", "predicate": "grinds", "object": o} for o in "AB"]})
    first, second = lkr.items("/v1/proposals", memory_id=analysed(lkr, "Mill grinds A and B.")["id"])
    lkr.output("proposal", "accept", first["id"])
    assert "another key" in lkr.cli("proposal", "accept", second["id"]).stderr


def test_a_correction_outlasts_a_new_analysis_until_it_is_taken_back(lkr, llm):
    memory_id = analysed(lkr)["id"]
    lkr.output("memory", "correct", memory_id, "--title", "Portugal", "--sensitivity", "normal")
    llm.respond = lambda *_: chat({"title": "Again", "tags": ["moving"], "sensitivity": "secret"})
    lkr.output("memory", "reanalyze", memory_id)
    memory = finished(lkr, memory_id)
    assert (memory["title"], memory["tags"], memory["sensitivity"]) == ("Portugal", ["moving"], "normal")
    assert lkr.ok("PATCH", f"/v1/memories/{memory_id}", {"title": None})["title"] == "Again"
    assert lkr.refusal("PATCH", f"/v1/memories/{memory_id}", {}, token=lkr.token_for("assistant"))[0] == 403


def test_a_claim_is_no_fact_until_the_owner_accepts_it(lkr, llm):
    memory_id = analysed(lkr, occurred_at="2024-05-01T00:00:00Z")["id"]
    [proposal] = lkr.items("/v1/proposals", memory_id=memory_id)
    assert (proposal["entity"], proposal["fact"], proposal["value"]) == ("profile/me", "lives_in", "Porto")
    assert lkr.get(ME)["facts"] == {}
    accept = f"/v1/proposals/{proposal['id']}/accept"
    assert lkr.refusal("POST", accept, {}, token=lkr.token_for("assistant"))[0] == 403
    assert proposal["id"] in lkr.output("proposal", "list")
    assert lkr.output("proposal", "accept", proposal["id"], "--fact", "city") == "profile/me city = Porto.\n"
    fact = lkr.get(ME)["facts"]["city"]
    assert (fact["value"], fact["source"], fact["valid_from"]) == ("Porto", memory_id, "2024-05-01T00:00:00Z")
    assert lkr.refusal("POST", accept, {})[0] == 409
    lkr.output("forget", memory_id)
    assert lkr.refusal("GET", f"/v1/proposals/{proposal['id']}")[0] == 404


def test_a_claim_finds_its_entity_and_a_rejected_one_does_not_come_back(lkr, llm):
    lkr.ok("PUT", "/v1/namespaces/default/entities/nas", {"entity_type": "server", "aliases": ["The Vault"]})
    claims = [{"subject": subject, "predicate": "runs", "object": "Debian"} for subject in ("the vault", "Old Laptop")]
    llm.respond = lambda *_: chat({"claims": claims})
    memory_id = analysed(lkr, "The vault and the old laptop run Debian.")["id"]
    made = {proposal["entity"]: proposal["id"] for proposal in lkr.items("/v1/proposals", memory_id=memory_id)}
    lkr.output("proposal", "reject", made["default/nas"])
    lkr.output("proposal", "accept", made["default/old_laptop"])
    assert lkr.get("/v1/namespaces/default/entities/old_laptop")["facts"]["runs"]["value"] == "Debian"
    lkr.ok("POST", f"/v1/memories/{memory_id}/reanalyze")
    finished(lkr, memory_id)
    assert lkr.items("/v1/proposals", memory_id=memory_id) == []


def test_a_slow_model_holds_up_nothing_and_its_job_survives_a_crash(lkr, llm):
    awake = threading.Event()
    llm.respond = lambda *_: awake.wait() and chat(GOOD)
    [first] = lkr.save(TEXT)
    wait_for(lambda: llm.requests)
    [second] = lkr.save("A quince tree.")
    assert lkr.recalled("quince") == ["A quince tree."]
    assert wait_for(lambda: lkr.get(f"/v1/memories/{second}")["title"]) == "A quince tree"
    lkr.stop(signal.SIGKILL)
    awake.set()
    assert [finished(lkr.start() if i == first else lkr, i)["analyzer"] for i in (first, second)] == ["m", "m"]


def test_memories_wait_for_a_server_that_is_down(stopped):
    stopped.set(llm_url=f"http://127.0.0.1:{(port := free_port())}", llm_model="m")
    ids = stopped.start().save(TEXT, TEXT, TEXT)
    status = wait_for(lambda: (now := stopped.get("/v1/status"))["llm"] == "failed" and now)
    assert "cannot be reached" in status["notices"][0]
    waiting = stopped.get(f"/v1/memories/{ids[0]}")
    assert (waiting["status"], waiting["title"]) == ("raw_only", TEXT[:-1])
    with StandIn(in_turn((404, {"error": "model 'm' not found"}), *[chat(GOOD)] * 3), port):
        assert [finished(stopped, memory_id)["status"] for memory_id in ids] == ["analyzed"] * 3
    assert stopped.get("/v1/status")["llm"] == "ready"


def test_half_an_llm_setting_is_refused_at_start(stopped):
    done = stopped.cli("serve", LKR_LLM_URL="http://127.0.0.1:1")
    assert (done.returncode, done.stderr) == (1, "LKR_LLM_URL and LKR_LLM_MODEL go together. Set both, or neither.\n")
