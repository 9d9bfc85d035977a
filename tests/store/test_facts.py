import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.service import wait_for


def year(number):
    return f"{number}-01-01T00:00:00Z"


@pytest.fixture
def put(shared, entity):
    def put(value, since=None, key="city", **fields):
        return shared.ok(
            "PUT", f"{entity}/facts/{key}", {"value": value, "valid_from": since and year(since), **fields}
        )

    return put


@pytest.fixture
def history(shared, entity):
    def history(**query):
        spans = shared.items(f"{entity}/facts/city/history", **query)
        return [(span["value"], span["valid_from"][:4], span["valid_to"] and span["valid_to"][:4]) for span in spans]

    return history


def test_a_new_value_closes_the_old_one(shared, entity, put, history):
    put("Manila", 2020)
    put("Osaka", 2024)
    assert history() == [("Osaka", "2024", None), ("Manila", "2020", "2024")]
    assert shared.get(entity)["facts"]["city"]["value"] == "Osaka"
    assert shared.get(entity, as_of=year(2022))["facts"]["city"]["value"] == "Manila"
    assert shared.get(entity, as_of=year(2019))["facts"] == {}


def test_an_equal_value_only_confirms(put, history):
    put("Osaka", 2020)
    assert put("Osaka", 2024)["confirmed_at"] == year(2024)
    assert put("Osaka", 2022)["confirmed_at"] == year(2024)
    assert history() == [("Osaka", "2020", None)]


def test_a_late_arrival_splits_the_span_that_was_confirmed_after_it(put, history):
    put("Osaka", 2020)
    put("Osaka", 2025)
    put("Kobe", 2022)
    assert history() == [("Osaka", "2025", None), ("Kobe", "2022", "2025"), ("Osaka", "2020", "2022")]


def test_a_second_value_for_one_time_corrects_the_first(put, history):
    put("Osaka", 2020)
    put("Kobe", 2022)
    put("Osaka", 2022)
    assert history() == [("Osaka", "2020", None)]


def test_a_value_for_later_waits_for_its_time(shared, entity, put):
    put("Osaka")
    soon = datetime.now(UTC) + timedelta(seconds=2)
    shared.ok("PUT", f"{entity}/facts/city", {"value": "Kobe", "valid_from": soon.isoformat()})
    seen = shared.get(entity)["facts"]["city"]["value"]
    assert seen == "Osaka" or time.time() > soon.timestamp()
    wait_for(lambda: shared.get(entity)["facts"]["city"]["value"] == "Kobe")


def test_values_keep_their_json_type(shared, entity, put, history):
    values = [1, 1.0, True, "1", None, 2**53 + 1, 10**30, [1, {"a": None}], "ｶﾌｪ 🤣"]
    for value in values:
        put(value)
        assert json.dumps(shared.get(entity)["facts"]["city"]["value"]) == json.dumps(value)
    assert len(history()) == len(values)


def test_the_order_of_an_objects_keys_is_no_change(put, history):
    put({"a": 1, "b": 2})
    put({"b": 2, "a": 1})
    assert len(history()) == 1


def test_labels_carry_over_and_a_unit_does_not(put):
    put(32, unit="GB", labels=["メモリ"], source="invoice")
    fact = put(64)
    assert (fact["labels"], fact["unit"], fact["source"]) == (["メモリ"], None, "owner")


def test_history_comes_in_pages(put, history):
    for number in range(7):
        put(number, 2010 + number)
    assert [value for value, _, _ in history(limit=2)] == [6, 5, 4, 3, 2, 1, 0]


def test_deleting_ends_a_fact_and_erasing_removes_its_history(shared, entity, put, history):
    put("Osaka", 2020)
    shared.ok("DELETE", f"{entity}/facts/city")
    assert shared.get(entity)["facts"] == {}
    assert shared.get(f"{entity}/facts/city", as_of=year(2021))["value"] == "Osaka"
    assert shared.refusal("DELETE", f"{entity}/facts/city")[0] == 404
    shared.ok("DELETE", f"{entity}/facts/city", erase=True)
    assert shared.refusal("GET", f"{entity}/facts/city/history")[0] == 404


def test_a_time_in_another_zone_is_the_same_moment(shared, entity):
    fact = shared.ok("PUT", f"{entity}/facts/city", {"value": 1, "valid_from": "2024-01-01T09:00:00+09:00"})
    assert fact["valid_from"] == year(2024)
    assert shared.call("GET", f"{entity}?as_of=2024-01-01T09:00:00+09:00").json()["facts"]
    assert not shared.get(entity, as_of="2024-01-01T08:59:59+09:00")["facts"]
