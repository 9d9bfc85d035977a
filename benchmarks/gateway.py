"""What the gateway adds to a chat."""

import http.client
import json
import time
from contextlib import closing
from functools import partial
from statistics import median

from benchmarks.measure import show, side_by_side
from benchmarks.recalling import SMALL, filled, queries, recalls
from tests.gateway.household import Model, piece
from tests.stand_ins import StandIn

CHUNKS, GAP_SECONDS = 20, 0.01


def paced(path, _body, chunks=1):
    """Each chunk says when it was sent."""
    for number in range(chunks):
        time.sleep(GAP_SECONDS * bool(number))
        yield piece(path, f"<{time.perf_counter()}>")
    yield piece(path, reason="stop")


def chats(port, path, token, messages):
    """The median milliseconds to the first token, and of a later chunk from the model to the client."""
    headers, firsts, delays = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}, [], []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as link:
        for message in messages:
            body = {"model": "local-assistant", "stream": True, "messages": [{"role": "user", "content": message}]}
            start = time.perf_counter()
            link.request("POST", path, json.dumps(body).encode(), headers)
            times = [(time.perf_counter(), line) for line in link.getresponse() if b'"<' in line]
            if times:  # and not if the facts answered it
                firsts.append(times[0][0] - start)
                delays += [at - float(line.partition(b'"<')[2].partition(b">")[0]) for at, line in times[1:]]
    return median(firsts) * 1000, delays and median(delays) * 1000


def gateway(folder):
    """10,000 memories, and a model that answers at once"""
    model = Model()
    model.reply = paced
    with StandIn(model) as llm, filled(folder / "home", SMALL) as lkr:
        lkr.stop()
        lkr.set(llm_url=llm.url, llm_model="m")
        lkr.start().settle()

        def chat(way, messages):
            direct = (int(llm.url.rpartition(":")[2]), "/api/chat")
            return chats(
                *(direct if way == "direct" else (lkr.port, "/openai/v1/chat/completions")), lkr.token, messages
            )

        for language, length in (("en", 50), ("ja", 20)):
            asked = queries(length, language)
            times = side_by_side(
                {
                    "recall": lambda asked=asked: recalls(lkr, asked),
                    **{
                        way: lambda way=way, asked=asked: chat(way, [next(asked) for _ in range(40)])[0]
                        for way in ("direct", "gateway")
                    },
                },
                rounds=9,
            )
            added = {
                f"one recall, {language}": times["recall"],
                f"added to the first token, {language}": times["gateway"] - times["direct"],
            }
            show(added, "ms", against=f"one recall, {language}")
        model.reply = partial(paced, chunks=CHUNKS)
        show(
            {f"a chunk's way from the model, {way}": chat(way, ["Hello"] * 5)[1] for way in ("direct", "gateway")}, "ms"
        )


BENCHMARKS = (gateway,)
