"""Recall with no embedder."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.machines import ATELIER
from tests.service import ME, wait_for

NOTES = [
    "金沢で蟹を食べた。",
    "居間のルーターは再起動に三分かかる。",
    "寝る前にハーブティーを飲む。",
    "うちの犬はシロという。",
    "db-02 compiles the C# tools.",
    "I bought two kayaks for the children.",
    "お昼はうどんにした。",
]


@pytest.fixture
def here(namespace):
    return {"namespace": namespace}


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("蟹", 0),
        ("ﾙｰﾀｰ", 1),
        ("寝る前に何を飲んでるんやったっけ？", 2),
        ("犬", 3),
        ("ＤＢ－０２", 4),
        ("C#", 4),
        ("When did I buy a kayak?", 5),
        ("うどん", 6),
    ],
)
def test_a_save_is_found_at_once_however_it_is_asked_for(shared, here, query, note):
    shared.save(*NOTES, **here)
    assert shared.recalled(query, **here) == [NOTES[note]]


@pytest.mark.parametrize("query", ["こんばんは", "Thanks!", "What is the speed of sound?", "') OR 1=1; --", "…", " "])
def test_nothing_is_recalled_when_nothing_is_relevant(shared, here, query):
    shared.save(*NOTES, **here)
    assert shared.recalled(query, **here) == []


def test_the_gate_can_be_turned_off_and_scores_fall_from_the_best(shared, here):
    shared.save(*NOTES, "The children sleep at nine.", **here)
    query = "Which famous children appear in the tragedies of Euripides?"
    scores = [hit["score"] for hit in shared.hits(query, min_score=0, **here)]
    assert shared.hits(query, **here) == []
    assert len(scores) == 2
    assert 0 <= scores[1] <= scores[0] < 0.5


def test_a_thread_sees_its_own_memories_and_the_global_ones(shared, here):
    shared.save("The otter is called Pim.", thread_id="a", **here)
    shared.save("An otter visits the pond.", **here)
    found = {thread: len(shared.hits("otter", thread_id=thread, **here)) for thread in ("a", "b", None)}
    assert found == {"a": 2, "b": 1, None: 1}


def test_filters_narrow_by_kind_tag_and_time(shared, here, entity):
    [old] = shared.save("The heron came in spring.", occurred_at="2020-04-01T00:00:00Z", **here)
    [new] = shared.save("The heron took a Koi.", **here)
    document = shared.ok("POST", "/v1/documents", {"title": "Birds", "text": "A heron wades.", **here})["id"]
    shared.ok("PUT", f"{entity}/facts/mascot", {"value": "heron"})
    shared.settle()

    def ids(**filters):
        return {hit["id"] for hit in shared.hits("heron", min_score=0, **here, **filters)}

    assert ids(kind="memory") == {old, new}
    assert ids(kind="passage") == {document}
    assert ids(kind="fact") == {f"{here['namespace']}/thing/mascot"}
    assert ids(tag="KOI") == {new}
    assert ids(until="2021-01-01T00:00:00Z") == {old} == ids() - ids(since="2021-01-01T00:00:00Z")
    shared.ok("PATCH", f"/v1/memories/{new}", {"tags": ["鳥"]})
    assert (ids(tag="koi"), ids(tag="鳥")) == (set(), {new})


@pytest.mark.parametrize("query", ["去年の夏はどこでキャンプした？", "Where did we go camping in July last year?"])
def test_a_date_in_the_query_picks_among_like_memories(shared, here, query):
    year = datetime.now(UTC).year
    text = "キャンプをした。" if not query.isascii() else "We went camping."
    days = [f"{year - 3}-07-10", f"{year - 1}-07-10", f"{year - 1}-02-10", f"{year - 2}-07-10"]
    ids = [shared.save(text, occurred_at=f"{day}T12:00:00Z", **here)[0] for day in days]
    assert shared.hits(query, **here)[0]["id"] == ids[1]


def test_the_answer_to_a_question_is_found_by_the_question_and_its_speaker(shared, here):
    turns = [
        ("Host", "Good morning."),
        ("Guest", "Morning."),
        ("Host", "Which telescope did you end up ordering?"),
        ("Guest", "I went for an eight-inch Dobsonian, since it was the cheapest by far."),
        ("Host", "Nice."),
    ]
    items = [{"speaker": speaker, "text": text, "conversation_id": "c", **here} for speaker, text in turns]
    shared.ok("POST", "/v1/memories/batch", {"items": items})
    best = shared.hits("Which telescope did Guest order?", **here)[0]
    assert (best["origin"], best["text"]) == turns[3]


def test_of_two_equal_memories_both_are_kept_and_the_later_comes_first(shared, here):
    shared.save("薬は5mg", "薬は8mg", **here)
    assert shared.recalled("薬", **here) == ["薬は8mg", "薬は5mg"]


def test_a_long_memory_is_one_hit_with_its_best_passage(shared, here):
    filler = "The kiln was checked and nothing was found. " * 100
    [memory] = shared.save(f"{filler}The kiln's thermocouple has cracked. {filler}", **here)
    [hit] = shared.hits("kiln thermocouple", **here)
    assert (hit["id"], hit["is_whole"]) == (memory, False)
    assert "thermocouple" in hit["text"]
    assert len(hit["text"]) <= 1000


def test_a_long_memory_crowds_out_no_short_one(shared, here):
    ids = shared.save(
        *(f"The scrub of pool {number} finished." for number in range(5)), "Pool scrub. " * 15_000, **here
    )
    assert {hit["id"] for hit in shared.hits("pool scrub", min_score=0, **here)} == set(ids)


def test_a_question_that_is_recalled_brings_its_reply(shared, here):
    shared.save("どのVPN使ってる？", "Tailscale。", conversation_id="c", **here)
    assert "Tailscale。" in shared.recalled("VPNは何を使ってる？", **here)


def test_a_fact_is_found_with_the_value_that_holds_now(shared, here, entity):
    fact, soon = f"{entity}/facts/editor", datetime.now(UTC) + timedelta(seconds=3)
    shared.ok("PUT", fact, {"value": "Emacs", "labels": ["エディタ"]})
    shared.ok("PUT", fact, {"value": "Helix"})
    shared.ok("PUT", fact, {"value": "Zed", "valid_from": soon.isoformat()})
    assert shared.recalled("エディタ", **here) == ["thing, editor: Helix"]
    wait_for(lambda: shared.recalled("editor", **here) == ["thing, editor: Zed"])
    shared.ok("DELETE", fact)
    assert shared.recalled("editor", **here) == []


def test_the_hardware_that_people_ask_about_is_found(fresh):
    fresh.ok("POST", "/v1/snapshots", ATELIER)
    assert fresh.hits("プロセッサー")[0]["id"] == "machines/atelier/cpu.model"
    assert fresh.recalled("RAM")[0].endswith("GiB")


def test_what_a_caller_cannot_see_changes_nothing_that_they_can(fresh):
    tokens = [
        fresh.token_for("assistant"),
        fresh.token_for("public"),
        fresh.token_for("scoped", namespaces=["default"]),
    ]
    fresh.ok("POST", "/v1/documents", {"title": "Gate", "text": "The garden gate sticks.", "visibility": "public"})
    chat = {"conversation_id": "c", "speaker": "Guest"}
    fresh.save("Is the garden gate locked?", **chat)

    def views():
        return [fresh.hits("Did Warden paint the garden gate?", token=token, min_score=0) for token in tokens]

    before = views()
    fresh.save("The garden gate password is hunter22, after the paint.", **chat | {"speaker": "Warden"})
    assert views() == before
    assert [len(view) for view in before] == [2, 1, 1]
    fresh.ok("PUT", f"{ME}/facts/gate", {"value": "garden paint", "visibility": "public"})
    fresh.ok("POST", "/v1/documents", {"title": "Paint", "text": "Garden gate paint.", "namespace": "profile"})
    assert views()[1:] == before[1:]
    assert any("hunter22" in text for text in fresh.recalled("garden gate password"))
    assert (
        fresh.refusal("POST", "/v1/recall", {"query": "x"}, token=fresh.token_for("collector", machine="m"))[0] == 403
    )


def test_a_memory_that_is_made_secret_is_hidden_at_once(shared, here):
    assistant = shared.token_for("assistant")
    [memory] = shared.save("The tin is behind the atlas.", **here)
    assert shared.hits("atlas", token=assistant, **here)
    shared.ok("PATCH", f"/v1/memories/{memory}", {"sensitivity": "secret"})
    assert not shared.hits("atlas", token=assistant, **here)
