"""A model or a search engine that misbehaves costs one reply at most."""

import asyncio
import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import openai
import psutil
import pytest
import uvloop

from registry.model.errors import ModelUnreachable
from registry.providers.server import Server
from tests.gateway.household import Household, piece
from tests.service import wait_for
from tests.stand_ins import StandIn

NONSENSE = [b"", b"<html>", b"\xff\xfe", b"null", b"[" * 100_000, b'{"results": 7, "message": 7, "embeddings": 7}']


def drips():
    while True:
        yield b" "
        time.sleep(0.1)


def test_a_model_that_answers_nonsense_gives_an_error_and_is_used_again(stopped):
    with Household(stopped) as home:
        answer = home.model.reply
        for reply in (*NONSENSE, piece("/api/chat", tool_calls=[{"function": 7}])):
            home.model.reply = lambda *_, reply=reply: reply
            with pytest.raises(openai.InternalServerError) as failure:
                home.say("Hi")
            assert failure.value.status_code == 502, reply
        home.model.reply = answer
        assert home.say("Hi") == "Hello."


@pytest.mark.parametrize("hangs", [True, False], ids=["hangs", "drips"])
def test_a_model_that_never_ends_its_reply_holds_up_that_chat_alone(stopped, hangs):
    with Household(stopped) as home, ThreadPoolExecutor() as pool:
        answer, over = home.model.reply, threading.Event()
        home.model.reply = lambda *_: (over.wait(60) and b"") if hangs else drips()
        stuck = pool.submit(home.say, "Hi", timeout=5)
        wait_for(lambda: home.model.chats)
        home.model.reply = answer
        assert home.say("/save Otters swim in the harbour.").startswith("Saved")
        assert (home.say("Where do otters swim?"), "harbour" in home.model.prompt) == ("Hello.", True)
        assert isinstance(stuck.exception(), openai.APITimeoutError)
        over.set()
    assert "Traceback" not in stopped.log.read_text()


def test_a_model_that_falls_silent_is_given_up():
    async def read(url):
        return [line async for line in Server("LLM", url, None).lines("api/chat", {}, silence_seconds=0.2)]

    with StandIn(lambda *_: time.sleep(2) or b"") as model, pytest.raises(ModelUnreachable, match="ReadTimeout"):
        asyncio.run(read(model.url))


def test_calls_that_are_cancelled_at_any_moment_leave_no_connection_open():
    async def connections_left(url):
        server, port = Server("LLM", url, None), int(url.rpartition(":")[2])
        for turns in list(range(30)) * 5:
            call = asyncio.create_task(server.post("api/chat", {}, dict, 60))
            for _ in range(turns):
                await asyncio.sleep(0)
            call.cancel()
            await asyncio.wait([call])
        gc.collect()
        await asyncio.sleep(0.1)
        return [it for it in psutil.Process().net_connections() if it.raddr and it.raddr.port == port]

    with StandIn(lambda *_: time.sleep(1) or {}) as model:
        assert uvloop.run(connections_left(model.url)) == []


def test_a_search_engine_that_answers_nonsense_or_drips_is_done_without(stopped):
    with Household(stopped) as home:
        for reply in (*NONSENSE, drips()):
            home.engine.respond = lambda *_, reply=reply: reply
            assert "the search failed" in home.say("/web otters")


@pytest.mark.parametrize(
    "reply", [b"<html>", b'{"embeddings": [[1e999]]}', b'{"embeddings": [[], [1]]}', None], ids=lambda it: repr(it)
)
def test_an_embedder_that_answers_nonsense_or_drips_leaves_keywords(stopped, reply):
    with StandIn(lambda *_: reply or drips()) as embedder:
        stopped.set(embedder="ollama", embedder_url=embedder.url, embedder_model="e")
        stopped.start().save("Otters swim in the harbour.")
        wait_for(lambda: embedder.requests)
        assert stopped.recalled("Where do otters swim?") == ["Otters swim in the harbour."]
    assert "Traceback" not in stopped.log.read_text()
