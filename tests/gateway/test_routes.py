"""The messages in `routes/` were written and labelled by models. Never fit on `untouched`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.assistant.routing import intent_of
from tests.gateway.cases import cases
from tests.service import ME


def routed(service, message, token=None):
    return service.ok("POST", "/v1/route", {"message": message}, token=token)


@pytest.mark.parametrize(("embedder", "least"), [("none", 0.82), ("builtin", 0.88)])
def test_messages_that_it_was_not_fitted_on_are_routed(stopped, model, embedder, least):
    stopped.set(embedder=embedder)
    stopped.start().settle()
    results = [(route, think, routed(stopped, message)) for route, think, message in cases("untouched")]
    right = sum(route == given["route"].replace("registry", "local") for route, _, given in results)
    sent_out = sum(route == "local" and given["route"] in ("web", "research") for route, _, given in results)
    thought = sum(think == given["think"] for _, think, given in results)
    print(f"Of {len(results)}: {right} routed right, {sent_out} searched needlessly, {thought} thought about rightly.")
    assert (right >= least * len(results), sent_out <= 0.05 * len(results), thought >= 0.88 * len(results)) == (
        True,
    ) * 3


@pytest.mark.parametrize(
    ("message", "route", "rest"),
    [
        ("現在完了形を教えて", "local", None),
        ("What is the current directory?", "local", None),
        ("What is the latest price of my VPS?", "local", None),
        (" /Offline 今日のニュース", "local", "今日のニュース"),
        ("/web: Python decorators", "web", "Python decorators"),
        ("／ｒｅｓｅａｒｃｈ　SQLite", "research", "SQLite"),
        ("/save猫が好き", "save", "猫が好き"),
        ("/saved is a folder", "local", None),
        ("/web/index.html is missing", "local", None),
        ("Why does this hang?\n$ curl https://example.org/a", "local", None),
        ("What does `https://example.org/a` parse to?", "local", None),
    ],
)
def test_commands_override_and_mere_words_do_not(shared, message, route, rest):
    assert (routed(shared, message)["route"], intent_of(message).text) == (route, rest or message)


@pytest.mark.parametrize(
    ("message", "url"),
    [
        ("See (https://example.org/a?b=1).", "https://example.org/a?b=1"),
        ("https://example.org/wiki/Go_(game), please", "https://example.org/wiki/Go_(game)"),
        ("https://example.org/aを要約して", "https://example.org/a"),
        ("https://example.org/wiki/はやぶさ を要約して", "https://example.org/wiki/はやぶさ"),
        ("「https://example.org/記事」って何？", "https://example.org/記事"),
    ],
)
def test_an_address_ends_where_the_sentence_goes_on(message, url):
    assert intent_of(message).urls == (url,)


@given(st.sampled_from(["/save ", "/offline "]), st.text())
def test_what_follows_save_or_offline_never_goes_to_the_web(command, text):
    intent = intent_of(command + text)
    assert (intent.route in ("save", "local"), intent.leaning, text.endswith(intent.text)) == (True, None, True)


def test_what_is_stored_keeps_a_message_at_home_for_those_who_may_see_it(fresh):
    fresh.ok("PUT", f"{ME}/facts/nickname", {"value": "Quokka"})
    fresh.ok("PUT", "/v1/namespaces/default/entities/kaiten", {"entity_type": "project"})
    assert routed(fresh, "What's my nickname?") == {"route": "registry", "think": False}
    release = "When is the latest version of kaiten coming out?"
    assert [routed(fresh, release, token)["route"] for token in (None, fresh.token_for("public"))] == ["local", "web"]


@pytest.mark.parametrize(
    "message",
    [
        'What is the latest price of "my wife\'s insulin"?',
        "I was diagnosed with diabetes, what is the latest price of insulin?",
        "Reply to Aiko that the latest price is 400 yen",
        "社外秘ですが新製品の最新価格はいくら？",
        "How much is it now?",
        "その最新の価格は？",
        "Don't open https://example.org/a, is it the latest news?",
        "https://example.org/a は開かないで",
    ],
)
def test_what_is_confided_or_only_follows_up_stays_at_home(message):
    assert ((intent := intent_of(message)).route, intent.leaning) == ("local", None)


def test_the_web_is_searched_when_it_is_asked_for_in_so_many_words(shared):
    assert routed(shared, "Search the web for the latest news on my phone, the Pixel")["route"] == "web"


@pytest.mark.parametrize(
    "message",
    [
        "[{0}]({0})",
        "{0},{0}",
        "{0}要約して",
        "/web {0}",
        "Does {0} explain ValueError?",
        "What does {0} say of print()?",
    ],
)
def test_an_address_is_found_however_it_is_pasted(message):
    assert intent_of(message.format("https://example.org/a")).urls == ("https://example.org/a",)
