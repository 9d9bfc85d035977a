"""A registry of memories, queries for it, and their times."""

import http.client
import json
import random
from contextlib import closing, contextmanager
from itertools import cycle
from statistics import median

from benchmarks.filler import paragraphs
from benchmarks.measure import milliseconds
from registry.language.text import language_of
from tests.service import Service

SMALL, LARGE = 10_000, 100_000


def queries(length, language):
    """The starts of stored paragraphs, run together until they are long enough."""
    dice = random.Random(length)
    texts = [text for text in paragraphs(SMALL) if language_of(text) == language]
    return cycle([" ".join(dice.sample(texts, 30))[:length] for _ in range(300)])


@contextmanager
def filled(home, count):
    with Service(home, embedder="builtin") as lkr:
        texts = paragraphs(count)
        for start in range(0, count, 1000):
            lkr.save(*texts[start : start + 1000])
        lkr.settle(3600)
        yield lkr


def post(lkr, path, bodies):
    """The median time of a call, on one connection, with the standard library as the client."""
    headers = {"Authorization": f"Bearer {lkr.token}", "Content-Type": "application/json"}

    def call(body):
        link.request("POST", path, json.dumps(body).encode(), headers)
        reply = json.load(link.getresponse())
        assert reply.get("method", "hybrid") == "hybrid", reply
        assert "detail" not in reply, reply

    with closing(http.client.HTTPConnection("127.0.0.1", lkr.port)) as link:
        return median(milliseconds(lambda body=body: call(body)) for body in bodies)


def recalls(lkr, asked, path="/v1/recall"):
    return post(lkr, path, [{"query": next(asked)} for _ in range(40)])
