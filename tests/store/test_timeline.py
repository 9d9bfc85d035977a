from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from registry.model.timeline import REMEMBERED_ASSERTIONS, place, span_at

START = datetime(2026, 1, 1, tzinfo=UTC)


def day(number):
    return START + timedelta(number)


def history_of(assertions):
    spans = []
    for number, value in assertions:
        spans = place(spans, day(number), value)
    return spans


@given(st.lists(st.tuples(st.integers(0, 15), st.sampled_from("abc")), max_size=25))
def test_any_order_of_arrival_gives_the_latest_assertion_at_every_time(assertions):
    spans = history_of(assertions)
    asserted = dict(assertions)
    for number in range(-1, 17):
        expected = next((asserted[earlier] for earlier in range(number, -1, -1) if earlier in asserted), None)
        span = span_at(spans, day(number))
        assert (span and span.value) == expected


@given(st.lists(st.tuples(st.integers(0, 15), st.sampled_from(["a", "b", None])), max_size=25))
def test_spans_never_overlap_or_repeat_a_value(assertions):
    spans = history_of(assertions)
    for before, after in pairwise(spans):
        assert before.valid_from < before.valid_to <= after.valid_from
        assert before.valid_to < after.valid_from or before.value != after.value


def test_a_long_run_of_confirmations_takes_bounded_room():
    [span] = history_of((number, "a") for number in range(500))
    assert len(span.asserted) == REMEMBERED_ASSERTIONS
    assert (span.valid_from, span.asserted[-1]) == (day(0), day(499))
