"""What is kept of a model's reply."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.enrich.grounding import joined, supported
from registry.enrich.model import SCHEMA, fields_in
from registry.model.memory import Analysis, Event, Statement

JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(st.characters(), max_size=8) | st.sampled_from(["I", "2020"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["subject", "predicate", "object", "date", "text", "name"]), inner)
    ),
)


@given(st.dictionaries(st.sampled_from(list(SCHEMA["properties"])), JSON))
def test_any_json_gives_metadata_that_can_be_stored(reply):
    found = joined([supported(fields_in(json.dumps(reply)), "I moved in 2020.", None)], Analysis(title="T"), "m")
    assert msgspec.json.decode(msgspec.json.encode(found.analysis), type=Analysis).title


@pytest.mark.parametrize(
    "reply",
    [
        '<think>Maybe {"title": "wrong"}?</think>{"title": "right"}',
        'no opening tag {"title": "wrong"}</think>\n{"title": "right"}',
        'Here you go {as asked}:\n```json\n{"Title": "right"}\n```',
        '{"metadata": {"title": "right"}}',
    ],
)
def test_the_object_is_found_among_thinking_and_prose(reply):
    assert fields_in(reply) == {"title": "right"}


@pytest.mark.parametrize(
    "reply", ["Sorry", "{}", '{"title": ""}', '<think>{"title": "a"}', '{"title": "a', "{" * 10**5]
)
def test_a_useless_reply_has_no_fields(reply):
    assert fields_in(reply) == {}


def test_names_that_the_text_lacks_are_dropped():
    reply = {"people": ["Ann", "GUEST", "I"], "places": "ＯＳＡＫＡ, Paris、京都"}
    found = supported(reply, "I am planning a trip from Osaka to 京都府 with a guest.", None).analysis
    assert (found.people, found.places) == (["GUEST"], ["ＯＳＡＫＡ", "京都"])


@pytest.mark.parametrize(
    ("text", "speaker", "claim", "subject"),
    [
        ("I live in Porto.", None, ("I", "lives in", "Porto"), "me"),
        ("I live in Porto.", "Guest", ("the speaker", "lives in", "Porto"), "Guest"),
        ("奈良に住んでいる。", "user", ("私", "住まい", "奈良"), "me"),
        ("The NAS is new. It runs Debian.", None, ("NAS", "runs", "Debian"), "NAS"),
        ("I don't eat squid.", None, ("I", "does_not_eat", "squid"), "me"),
        ("I don't eat squid.", None, ("I", "eats", "squid"), None),
        ("You live in Porto.", "assistant", ("user", "lives in", "Porto"), None),
        ("奈良に住んでいるが、車は持っていない。", None, ("私", "住まい", "奈良"), "me"),
        ("店長さんは奈良に住んでいる。", None, ("私", "住まい", "奈良"), None),
        ("納豆は食べず、パンを食べる。", None, ("私", "好物", "納豆"), None),
        ("納豆は食べない。", None, ("私", "好物", "納豆"), None),
        ("I live in Porto.", None, ("I", "lives in", "Leeds"), None),
        ("I live in Porto.", None, ("Napoleon", "lives in", "Porto"), None),
    ],
)
def test_a_claim_is_kept_only_if_the_text_supports_it(text, speaker, claim, subject):
    reply = {"claims": [dict(zip(("subject", "predicate", "object"), claim, strict=True))]}
    assert supported(reply, text, speaker).analysis.claims == ([Statement(subject, *claim[1:])] if subject else [])


def test_metadata_in_another_language_and_invented_dates_give_way_to_the_built_in():
    builtin = Analysis(title="猫が好き", summary="猫が好き。", tags=["猫"], timeline=[Event("2020", "2020年から")])
    days = [{"date": day, "text": "飼い始めた"} for day in ("2020-01-01", "1999-02-30", "1985", "soon")]
    reply = {"title": "Cats", "summary": "A note on cats.", "tags": ["cats"], "timeline": days}
    found = joined([supported(reply, "2020年から猫が好き。型番は1999。", None)], builtin, "m").analysis
    assert found == msgspec.structs.replace(builtin, analyzer="m")
