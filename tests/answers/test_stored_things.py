"""Answers follow what is stored, and who asks."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.machines import ATELIER, component, snapshot
from tests.service import ME, wait_for


def put(service, reference, entity=(), **facts):
    namespace, key = reference.split("/")
    service.ok("PUT", f"/v1/namespaces/{namespace}", {})
    service.ok("PUT", path := f"/v1/namespaces/{namespace}/entities/{key}", {"entity_type": "thing", **dict(entity)})
    for name, fact in facts.items():
        service.ok("PUT", f"{path}/facts/{name}", fact if isinstance(fact, dict) else {"value": fact})


def test_a_new_fact_is_answered_by_its_key_or_label_and_a_new_value_at_once(shared, name):
    put(shared, f"default/{name}", tankVolume={"value": 60, "unit": "L", "labels": ["水槽の容量"]})
    assert shared.answer(f"What is the tank volume of {name}?")["text"].endswith(f"of {name} is 60 L.")
    assert shared.answer(f"{name}の水槽の容量は？")["text"] == f"{name} の水槽の容量は 60 L です。"
    soon = (datetime.now(UTC) + timedelta(seconds=2)).isoformat()
    put(shared, f"default/{name}", tankVolume=90)
    put(shared, f"default/{name}", tankVolume={"value": 120, "valid_from": soon})
    assert "90" in shared.answer(f"{name}の水槽の容量は？")["text"]
    wait_for(lambda: "120" in shared.answer(f"{name}の水槽の容量は？")["text"], 10)
    assert "tankVolume 120 was added" in shared.answer(f"What changed on {name}?")["text"]


def test_a_past_day_with_no_year_keeps_its_day_of_the_month(shared, name):
    put(shared, f"default/{name}", depth={"value": 3, "valid_from": "2000-01-01T00:00:00Z"})
    ahead = (datetime.now(UTC) + timedelta(days) for days in range(2, 70))
    day = next(day for day in ahead if day.day == 30)
    text = shared.answer(f"What was the depth of {name} on {day:%B} 30?")["text"]
    assert text.startswith(f"On {day.year - 1}-{day:%m}-30,")


def test_two_things_of_one_name_are_named_as_candidates(shared, namespace):
    put(shared, f"default/{namespace}", depth=1, width=3)
    put(shared, f"{namespace}/{namespace}", depth=2)
    assert f"(default/{namespace}), " in shared.answer(f"{namespace}'s depth?")["text"]
    assert shared.answer(f"{namespace}'s width?")["text"].endswith(" is 3.")


def test_stored_text_stays_text(shared, name):
    put(shared, f"default/{name}", {"name": "# [x](y)", "aliases": [name]}, motto="*a* <b>\x1b[2J\n- ![c](d)")
    assert shared.answer(f"{name}'s motto?")["text"] == r"The motto of \# \[x\](y) is \*a\* \<b\> \[2J - !\[c\](d)."


def test_a_caller_is_answered_only_from_what_they_may_see(fresh):
    fresh.ok("POST", "/v1/snapshots", ATELIER)
    put(fresh, "lore/keep", {"visibility": "public"}, height={"value": 40, "visibility": "public"}, vault_depth=9)
    put(fresh, "default/keep", height=7)
    fresh.ok("POST", "/v1/relations", {"subject": "lore/keep", "predicate": "runs_on", "object": "machines/atelier"})
    public, scoped = fresh.token_for("public"), fresh.token_for("scoped", namespaces=["lore"])
    questions = [
        "keep's height?",
        "keep's vault depth?",
        "What does keep run on?",
        "my CPU?",
        "Which machines do I have?",
    ]
    assert all(fresh.answer(question)["answered"] for question in questions)
    assert [fresh.answer(question, scoped)["answered"] for question in questions] == [True, True, False, False, False]
    assert [fresh.answer(question, public)["text"] for question in questions] == [
        "The height of keep is 40.",
        *[""] * 4,
    ]
    assert "vault" not in fresh.answer("Tell me about keep", public)["text"]


def test_what_could_not_be_collected_is_told_with_its_cause(fresh):
    asleep = component("disk", "sda", model="Red", **{"smart.state": "standby"})
    sound = component("disk", "sdb", model="Blue", health="good")
    outcomes = {"gpu": {"status": "ok", "covers": ["gpu"]}, "board": {"status": "denied", "detail": "Run it as root."}}
    fresh.ok("POST", "/v1/snapshots", snapshot("atelier", datetime.now(UTC), {}, [asleep, sound], outcomes))
    assert fresh.answer("my GPU?")["text"] == "No GPU was found on atelier."
    assert fresh.answer("my motherboard?")["text"].endswith("permission was denied. Run it as root.")
    assert "asleep" in fresh.answer("How hot is sda?")["text"]
    health = fresh.answer("Is any disk failing?")["text"]
    assert "sda (Red) on atelier is not known (the disk was asleep" in health
    assert f"\n\nCollected {datetime.now(UTC):%Y}" in health


def test_a_replaced_component_is_in_the_history(fresh):
    for day, model in ((1, "Arc A380"), (9, "Arc B580")):
        fresh.ok("POST", "/v1/snapshots", snapshot("atelier", day, {}, [component("gpu", f"gpu{day}", model=model)]))
    assert (
        fresh.answer("What GPU did I have on 2026-06-05?")["text"] == "On 2026-06-05, the GPU of atelier was Arc A380."
    )
    assert "2026-06-09: GPU gpu1 (Arc A380) was removed" in fresh.answer("What was my previous GPU?")["text"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_the_date_is_the_owners(fresh, zone):
    fresh.ok("PUT", f"{ME}/facts/timezone", {"value": zone})
    before, text, after = (
        datetime.now(ZoneInfo(zone)),
        fresh.answer("What time is it?")["text"],
        datetime.now(ZoneInfo(zone)),
    )
    assert any(text.startswith(f"It is {moment:%H:%M on %A, %Y-%m-%d}") for moment in (before, after))


@pytest.mark.parametrize(
    ("message", "expected", "absent"),
    [
        ("Can my PC run a 70B model?", ["96 GiB", "RTX 4070 (12 GiB)", "7900"], "J4125"),
        ("俺のグラボ買い替えるべき？", ["RTX 4070"], "7900"),
        ("うちのNASのメモリ増やしたほうがいい？", ["cellar, メモリ: 8 GiB"], "studio, メモリ"),
    ],
)
def test_for_advice_the_context_has_the_facts(home, message, expected, absent):
    text = home.ok("POST", "/v1/context", {"query": message})["text"]
    assert not home.answer(message)["answered"]
    assert all(fact in text for fact in expected)
    assert absent not in text


@pytest.mark.parametrize("message", ["My memory is getting worse", "Is a gaming PC worth it?", "友達のPCが壊れた"])
def test_other_messages_bring_no_hardware(home, message):
    assert home.ok("POST", "/v1/context", {"query": message})["text"] == ""
