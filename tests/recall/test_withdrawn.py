"""What is erased or made secret while it awaits its vector is not sent for one."""

import threading
import zlib

import numpy as np
import pytest

from tests.service import ME
from tests.stand_ins import StandIn, vectors


class BusyEmbedder(StandIn):
    def __init__(self):
        super().__init__(self.embed)
        self.is_busy, self.is_free = threading.Event(), threading.Event()

    def embed(self, path, body):
        if "A slow text." in body["input"]:
            self.is_busy.set()
            self.is_free.wait(60)
        dice = (np.random.default_rng(zlib.crc32(text.encode())) for text in body["input"])
        return vectors(path, np.array([it.normal(size=32) for it in dice]))

    def hears_after(self, service):
        self.is_free.set()
        service.settle()
        return str(self.requests)


@pytest.fixture
def embedder(stopped):
    with BusyEmbedder() as server:
        stopped.set(embedder="ollama", embedder_url=server.url, embedder_model="e")
        stopped.start().save("A slow text.")
        assert server.is_busy.wait(60)
        yield server


def test_a_fact_that_is_erased(stopped, embedder):
    for key in ("zebra", "okapi"):
        stopped.ok("PUT", f"{ME}/facts/{key}", {"value": 1})
    assert stopped.hits("?", min_score=0) == []  # which indexes them
    stopped.ok("DELETE", f"{ME}/facts/zebra", erase=True)
    heard = embedder.hears_after(stopped)
    assert ("zebra" in heard, "okapi" in heard) == (False, True)


@pytest.mark.only_on("postgresql")
def test_a_memory_that_another_process_marks_secret(stopped, other, embedder):
    other.set(database_url=stopped.env["LKR_DATABASE_URL"])
    secret, _ = other.start().save("The key is under the zebra.", "The okapi is outside.")
    assert stopped.hits("?", min_score=0) == []
    other.ok("PATCH", f"/v1/memories/{secret}", {"sensitivity": "secret"})
    heard = embedder.hears_after(stopped)
    assert ("zebra" in heard, "okapi" in heard) == (False, True)
