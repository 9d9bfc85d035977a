import json
import re
import signal
import subprocess
import threading

import pytest

from tests.service import LKR, ME, wait_for
from tests.stand_ins import StandIn, chat
from tests.transfer.exports import chatgpt, documents, imported, memories, written

DECISION, HOME = "バックアップはresticに決めた。", "I live in Sendai. What should I plant in May?"
REPLY = "restic は暗号化されたバックアップを作ります。私は東京に住んでいます。"
TURNS = (DECISION, REPLY, "ありがとう", "どういたしまして。", HOME, "Tomatoes do well.")


@pytest.fixture
def export(tmp_path):
    return written(tmp_path / "conversations.json", [chatgpt("plans", *TURNS)])


def test_a_chat_is_kept_whole_and_only_the_owners_lasting_turns_are_remembered(fresh, export):
    report = imported(fresh, export)
    [document], kept = documents(fresh), memories(fresh)
    assert sorted(TURNS, key=document["text"].index) == list(TURNS)
    assert {text: (it["category"], it["occurred_at"], it["chat_id"]) for text, it in kept.items()} == {
        DECISION: ("decision", "2025-06-15T15:06:40Z", document["id"]),
        HOME: ("profile", "2025-06-15T15:10:40Z", document["id"]),
    }
    assert [(it["entity"], it["fact"], it["value"]) for it in fresh.items("/v1/proposals")] == [
        ("profile/me", "city", "Sendai")
    ]
    assert fresh.get(ME)["facts"] == {}
    assert report["counts"]["chats"] == {"stored": 1}
    assert imported(fresh, export)["counts"] == {"chats": {"already_there": 1}}


def test_a_models_words_rank_below_the_owners_and_say_whose_they_are(fresh, export):
    imported(fresh, export)
    hits = fresh.hits("restic バックアップ")
    assert [(hit["text"], hit["model"]) for hit in hits][:2] == [(DECISION, None), (REPLY, "ChatGPT")]
    assert hits[1]["at"] == "2025-06-15T15:07:40Z"
    assert "AI（ChatGPT）の未確認の回答" in fresh.ok("POST", "/v1/context", {"query": "resticのバックアップ"})["text"]
    assert "(ChatGPT's words)" in fresh.output("recall", "tomatoes")


def test_a_dry_run_counts_the_same_and_stores_nothing(fresh, export):
    counted = imported(fresh, export, "--dry-run", "--namespace", "chats")["counts"]
    assert (documents(fresh), memories(fresh), len(fresh.items("/v1/namespaces"))) == ([], {}, 3)
    assert imported(fresh, export, "--namespace", "chats")["counts"] == counted


def test_a_forgotten_turn_leaves_its_chat_and_a_newer_export_does_not_bring_it_back(fresh, export, backend):
    imported(fresh, export)
    fresh.output("forget", memories(fresh)[HOME]["id"])
    assert not fresh.hits("Sendai")
    if backend == "sqlite":
        wait_for(lambda: b"Sendai" not in fresh.stored_bytes())
    newer = written(export.with_name("newer.json"), [chatgpt("plans", *TURNS, "I work as a nurse.", "Good.")])
    assert imported(fresh, newer)["counts"] == {"chats": {"updated": 1}, "memories: work history": {"stored": 1}}
    assert imported(fresh, export)["counts"] == {"chats": {"already_there": 1}}
    [document] = documents(fresh)
    assert [text in document["text"] for text in (HOME, "Tomatoes do well.", "nurse")] == [False, True, True]
    assert (fresh.recalled("tomatoes")[0], fresh.items("/v1/proposals")[0]["value"]) == ("Tomatoes do well.", "nurse")
    imported(fresh, newer, "--revive")
    assert HOME in memories(fresh)


def test_a_whole_chat_is_forgotten_at_once(fresh, export):
    imported(fresh, export)
    fresh.output("forget", "--chat", memories(fresh)[HOME]["id"])
    assert imported(fresh, export)["counts"] == {"chats": {"forgotten": 1}}
    assert (documents(fresh), memories(fresh), fresh.hits("restic", min_score=0)) == ([], {}, [])


def test_a_chat_is_hidden_from_guests_and_a_secret_one_from_assistants(fresh, export):
    secret = chatgpt("router", "Why is the router slow? The admin password is tanuki-2026.", "Try tanuki-2026 again.")
    assert imported(fresh, export, written(export.with_name("b.json"), [secret]))["secrets"] == 1
    assistant, scoped = fresh.token_for("assistant"), fresh.token_for("scoped", namespaces=["default"])
    assert [document["title"] for document in documents(fresh, token=assistant)] == ["Plans"]
    assert (documents(fresh, token=scoped), fresh.hits("restic", scoped)) == ([], [])
    assert fresh.hits("tanuki-2026")
    assert "tanuki" not in fresh.ok("POST", "/v1/context", {"query": "tanuki-2026 router", "min_score": 0})["text"]
    fresh.ok("PATCH", f"/v1/memories/{memories(fresh)[HOME]['id']}", {"sensitivity": "secret"})
    assert (documents(fresh, token=assistant), fresh.hits("tomatoes", assistant)) == ([], [])


def test_finding_nothing_is_an_error(shared, tmp_path):
    for content in ([], [{"name": "left-pad"}], [chatgpt("blank", " ")]):
        assert shared.cli("import", written(tmp_path / "file.json", content)).returncode == 1


def test_an_interrupted_import_is_finished_by_running_it_again(fresh, tmp_path):
    chats = [chatgpt(f"c{n}", f"I decided on plan {n}.", "Fine. " * 500) for n in range(600)]
    export = written(tmp_path / "conversations.json", chats)
    with subprocess.Popen(
        [LKR, "import", export], env=fresh.env, stderr=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        wait_for(lambda: fresh.get("/v1/documents", limit=1)["items"])
        fresh.stop(signal.SIGKILL)
        assert run.wait() == 3
    counts = imported(fresh.start(), export)["counts"]["chats"]
    assert (sorted(counts), sum(counts.values())) == (["already_there", "stored"], 600)
    assert {memory["status"] for memory in memories(fresh).values()} == {"analyzed"}
    assert (len(memories(fresh)), fresh.recalled("plan 599")[0]) == (600, "I decided on plan 599.")


def test_an_llm_finds_what_the_rules_missed_and_is_sent_no_secret_and_no_reply(stopped, tmp_path):
    missed = "Twenty winters on the trawlers"

    def respond(_path, body):
        is_sorting = "category" in body["format"]["properties"]
        category = "work_history" if body["messages"][1]["content"] == missed else "passing"
        return chat({"category": category} if is_sorting else {"title": "T"})

    chats = [chatgpt("sea", missed, REPLY, HOME, "Yes."), chatgpt("pin", "My PIN is 4821, is that safe enough?", "No.")]
    with StandIn(respond) as llm:
        stopped.set(llm_url=llm.url, llm_model="m")
        imported(stopped.start(), written(tmp_path / "conversations.json", chats))
        wait_for(lambda: missed in memories(stopped))
        stopped.settle()
    assert {text: memories(stopped)[text]["category"] for text in (missed, HOME)} == {
        missed: "work_history",
        HOME: "profile",
    }
    assert {body["messages"][1]["content"] for body in llm.requests} == {missed, HOME}
    assert [hit["kind"] for hit in stopped.hits("trawlers") if hit["text"] == missed] == ["memory"]
    assert [proposal["value"] for proposal in stopped.items("/v1/proposals")] == ["Sendai"]


def test_a_new_save_is_analysed_ahead_of_an_import(stopped, tmp_path):
    go_on, analysed = threading.Event(), []

    def respond(_path, body):
        if "title" in body["format"]["properties"]:
            analysed.append(body["messages"][1]["content"])
        go_on.wait(30)
        return chat({"title": "T"})

    export = written(tmp_path / "c.json", [chatgpt(f"c{n}", f"I decided on plan {n}.") for n in range(20)])
    with StandIn(respond) as llm:
        stopped.set(llm_url=llm.url, llm_model="m")
        assert json.loads(stopped.start().output("import", export, "--json"))["unindexed"] == 0
        wait_for(lambda: analysed)
        [new] = stopped.save("Saved just now.")
        wait_for(lambda: stopped.get(f"/v1/memories/{new}")["title"])
        go_on.set()
        stopped.settle()
    assert (analysed.index("Saved just now."), len(analysed)) == (1, 21)


def test_a_branched_chat_shares_its_memories_and_their_forgetting(fresh, tmp_path):
    def branch(name, *more):
        text = json.dumps(chatgpt(name, *TURNS, *more))
        return json.loads(re.sub(r'"m([0-5])"', r'"00000000-0000-4000-8000-00000000000\1"', text))

    imported(fresh, written(tmp_path / "a.json", [branch("a"), branch("b", "And then?")]))
    assert len(fresh.items("/v1/memories")) == 2
    fresh.output("forget", memories(fresh)[HOME]["id"])
    imported(fresh, written(tmp_path / "c.json", [branch("c", "Or else?")]))
    assert [HOME in document["text"] for document in documents(fresh)] == [False] * 3
    assert list(memories(fresh)) == [DECISION]


def test_a_password_that_only_the_reply_names_makes_the_memory_secret(fresh, tmp_path):
    told = "I always use Tr0ub4dor-horse for my router at home."
    imported(fresh, written(tmp_path / "a.json", [chatgpt("a", told, "So your password is Tr0ub4dor-horse.", HOME)]))
    assert {text: it["sensitivity"] for text, it in memories(fresh).items()} == {told: "secret", HOME: "normal"}


def test_a_chat_in_several_documents_is_forgotten_whole(fresh, tmp_path):
    imported(fresh, written(tmp_path / "a.json", [chatgpt("a", HOME, *["-" * 800_000] * 2), chatgpt("a2", "Hi")]))
    assert len(documents(fresh)) == 3
    fresh.output("forget", "--chat", memories(fresh)[HOME]["id"])
    assert [document["title"] for document in documents(fresh)] == ["A2"]
