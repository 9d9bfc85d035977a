import json
import threading
import time
from itertools import count

import httpx
import openai
import pytest

from tests.gateway.household import Household, piece
from tests.service import wait_for
from tests.stand_ins import chat


def tool(name, size=10):
    return {"type": "function", "function": {"name": name, "description": "x" * size, "parameters": {"type": "object"}}}


def test_chunks_are_passed_on_as_they_come_and_a_plain_reply_is_the_same(either):
    go_on = threading.Event()

    def reply(path, _body):
        yield piece(path, **{"thinking" if path == "/api/chat" else "reasoning_content": "Hm."})
        yield piece(path, "こん")
        assert go_on.wait(30)
        yield piece(path, "にちは")
        yield piece(path, reason="stop")

    either.model.reply = reply
    chunks = either.create("Hi", stream=True, stream_options={"include_usage": True})
    assert (next(chunks).choices[0].delta.reasoning_content, next(chunks).choices[0].delta.content) == ("Hm.", "こん")
    go_on.set()
    more, end, usage = chunks
    assert (more.choices[0].delta.content, end.choices[0].finish_reason, usage.choices) == ("にちは", "stop", [])
    message = either.create("Hi").choices[0].message
    assert (message.content, message.reasoning_content) == ("こんにちは", "Hm.")
    assert either.model.chats[0] == either.model.chats[1]


def test_it_thinks_about_code_and_not_about_small_talk_and_sets_no_cap(either):
    for message in ("Good morning!", "Pythonで二分探索を実装して"):
        either.say(message)
    assert [
        it.get("think", it.get("chat_template_kwargs", {}).get("enable_thinking")) for it in either.model.chats
    ] == [False, True]
    assert not any(name in json.dumps(either.model.chats) for name in ("num_predict", "max_tokens"))
    either.say("Hi", max_completion_tokens=9, temperature=0)
    sent = either.model.chats[-1]
    assert (
        sent["options"]
        if "options" in sent
        else {"num_predict": sent["max_tokens"], "temperature": sent["temperature"]}
    ) == {
        "num_predict": 9,
        "temperature": 0,
    }


def test_a_model_is_asked_only_for_what_it_can_do(home):
    home.model.capabilities = ["completion"]
    images = [{"type": "image_url", "image_url": {"url": url}} for url in ("data:image/png;base64,AAAA", home.site.url)]
    reply = home.say(
        {"role": "user", "content": [{"type": "text", "text": "Debug this code"}, *images]}, tools=[tool("t")]
    )
    sent = home.model.chats[-1]
    assert (sent["think"], "tools" in sent, sent["messages"]) == (
        False,
        False,
        [{"role": "user", "content": "Debug this code"}],
    )
    assert "did not see the image" in reply


def test_a_few_tools_are_passed_on_and_a_heap_of_them_is_not(either):
    def reply(path, _body):
        arguments = {"a": 1} if path == "/api/chat" else '{"a":1}'
        yield piece(path, tool_calls=[{"index": 0, "id": "c", "function": {"name": "t", "arguments": arguments}}])
        yield piece(path, reason="tool_calls")

    either.say("Hi", tools=[tool(f"t{n}", 700) for n in range(28)])
    assert "tools" not in either.model.chats[-1]
    either.model.reply = reply
    [choice] = either.create("Hi", tools=[tool("t")]).choices
    assert (choice.finish_reason, choice.message.tool_calls[0].function.arguments) == ("tool_calls", '{"a":1}')
    turns = [
        {"role": "user", "content": "/save x"},
        choice.message.model_dump(),
        {"role": "tool", "content": "7", "tool_call_id": "c"},
    ]
    either.say(*turns, tools=[tool("t")])
    assert [message["role"] for message in either.model.chats[-1]["messages"]] == ["user", "assistant", "tool"]
    assert either.lkr.items("/v1/memories") == []


def test_history_is_fitted_and_the_reply_says_so(either):
    turns = [{"role": "system", "content": "Be brief."}, *(f"{n} " + "word " * 200 for n in range(21))]
    reply = either.say(*turns)
    sent = either.model.chats[-1]["messages"]
    assert ([it["role"] for it in sent[:2]], sent[-1]["content"]) == (["system", "user"], turns[-1])
    assert f"the {len(turns) - len(sent)} earliest messages did not fit" in reply
    answer = either.model.reply
    either.model.reply = lambda path, body: (
        (400, {"error": "exceeds the context length"}) if len(body["messages"]) > 2 else answer(path, body)
    )
    assert "the 20 earliest" in either.say(*turns)
    either.say("Hi", reply, "Hi")
    assert either.model.chats[-2]["messages"][1]["content"] == "Hello."
    with pytest.raises(openai.BadRequestError, match="context of 4,096 tokens"):
        either.say("word " * 9000)


def test_a_declared_context_is_the_same_for_chats_and_analyses(stopped):
    with Household(stopped, llm_context=8192) as home:
        home.say("/save A note.")
        stopped.settle()
        home.say("Hi")
    assert [body["options"]["num_ctx"] for body in home.llm.requests if body and "messages" in body] == [8192] * 2


@pytest.mark.parametrize("stream", [False, True])
def test_an_upstream_error_reaches_the_user_as_one(either, stream):
    def dies(path, _body):
        yield piece(path, "It was")
        if path == "/api/chat":
            yield {"error": "unexpected EOF"}

    for reply, cause in (
        (dies, "unexpected EOF|middle of its reply"),
        (lambda *_: (500, {"error": "out of memory"}), "out of memory"),
    ):
        either.model.reply = reply
        with pytest.raises(openai.APIError, match=cause):
            list(either.create("Hi", stream=stream))
    with pytest.raises(openai.APIError) as guests:
        either.say("Hi", model="public-assistant")
    assert "127.0.0.1" not in str(guests.value)


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_stops_the_model(home, stream):
    stopped = threading.Event()

    def endless(path, _body):
        try:
            for _ in count():
                yield piece(path, "la ")
                time.sleep(0.02)
        finally:
            stopped.set()

    home.model.reply = endless
    if stream:
        with home.create("Sing", stream=True) as chunks:
            next(chunks)
    else:
        with pytest.raises((openai.APITimeoutError, httpx.TimeoutException)):
            home.create("Sing", timeout=1)
    assert stopped.wait(10)
    assert "Traceback" not in home.lkr.log.read_text()


def test_a_chat_goes_before_an_analysis_which_is_then_done_again(home):
    asked, abandoned = [], threading.Event()

    def drips():
        try:
            while True:
                yield b" "
                time.sleep(0.02)
        finally:
            abandoned.set()

    home.model.analyse = lambda body: (
        asked.append(body) or (drips() if len(asked) == 1 else chat({"title": "Analysed"}))
    )
    [saved] = home.lkr.save("A note.")
    wait_for(lambda: asked)
    answer = home.model.reply
    home.model.reply = lambda path, body: abandoned.wait(10) and len(asked) == 1 and answer(path, body)
    assert home.say("Hi") == "Hello."
    home.lkr.settle()
    assert home.lkr.get(f"/v1/memories/{saved}")["title"] == "Analysed"


def test_the_chat_goes_on_when_recall_fails(home):
    home.move_in().lkr.sql("ALTER TABLE entries RENAME TO lost")
    assert home.say("Who serviced the boiler?") == "Hello."
    assert "Recall failed" in home.lkr.log.read_text()


def test_a_reply_that_is_cut_off_or_only_thought_says_so(home):
    home.model.reply = lambda path, _: (it for it in (piece(path, "It"), piece(path, reason="length")))
    assert ("cut off" in home.say("Hi"), home.say("Hi", max_tokens=1)) == (True, "It")
    assert home.model.chats[-1]["shift"] is False
    home.model.reply = lambda path, _: (it for it in (piece(path, thinking="Hm"), piece(path, reason="stop")))
    assert "only thought" in home.say("Hi")


def test_a_models_own_closing_note_stays_in_the_history(home):
    home.say("Hi", said := "Done.\n\n---\n\nNote: back up first.\n\nSources:\n\nmine", "Hi")
    assert home.model.chats[-1]["messages"][1]["content"] == said


def test_a_saved_secret_reaches_no_model(home):
    saving = "/save The vault password is tanuki-2026."
    home.say(f"<attached_files>\n</attached_files>\n\n{saving}", "Saved.", "Hi")
    home.say(f"### Task:\nMake a title.\n<chat_history>\nUSER: {saving}\nASSISTANT: Saved.\n</chat_history>")
    assert ("tanuki" in json.dumps(home.model.chats), "</chat_history>" in home.model.prompt) == (False, True)


def test_a_command_wins_over_what_looks_like_a_clients_template(home):
    text = 'The template has <chat_history> and <source id="1"></context> in it.'
    home.say(f"/save {text}")
    assert [memory["text"] for memory in home.lkr.items("/v1/memories")] == [text]


def test_tools_that_are_required_are_never_dropped_silently(home):
    with pytest.raises(openai.BadRequestError, match="tool_choice"):
        home.say("Hi", tools=[tool("t", 9000)], tool_choice="required")


def test_a_connection_that_the_server_drops_before_answering_is_made_again(home):
    answer = home.model.reply

    def drops_the_first(path, body):
        if len(home.model.chats) == 1:
            raise ConnectionError
        return answer(path, body)

    home.model.reply = drops_the_first
    assert home.say("Hi") == "Hello."
