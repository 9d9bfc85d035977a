import threading

import numpy as np
import pytest

from registry.providers.granite import Encoder
from registry.recall.calibration import unit
from tests.service import Service, wait_for
from tests.stand_ins import StandIn, vectors

NOTES = [
    "火災報知器の電池は毎年十月に交換する。",
    "The sourdough starter lives in the fridge and is fed on Sundays.",
    "ギターの弦はエリクサーのライトゲージを使っている。",
    "Our accountant files the company's taxes every spring.",
    "金魚の水槽は二週間ごとに掃除する。",
]
# No word is shared with the note.
BY_MEANING = {"How often do I clean the goldfish tank?": 4, "Which guitar strings do I use?": 2}
OFF_TOPIC = ["Good afternoon!", "Who composed the Brandenburg concertos?", "徳川家康について教えて", "ありがとう"]


@pytest.fixture(scope="module")
def encoder(model):
    return Encoder()


def assert_recalls_by_meaning(service):
    service.settle()
    for query, note in BY_MEANING.items():
        reply = service.ok("POST", "/v1/recall", {"query": query})
        assert ([hit["text"] for hit in reply["hits"]], reply["method"]) == ([NOTES[note]], "hybrid")
    assert [query for query in OFF_TOPIC if service.hits(query)] == []


@pytest.mark.parametrize(
    ("one", "other", "cosine"),
    [
        ("猫が好き。", "I like cats.", 0.887),
        ("We deploy only on Tuesdays.", "When is the release day?", 0.736),
        ("去年の夏にマニラでダイビングをした。", "The backup runs nightly with restic.", 0.593),
        ("long " * 700, "short", 0.604),
    ],
    ids=range(4),
)
def test_the_built_in_model_agrees_with_sentence_transformers(encoder, one, other, cosine):
    first, second = unit(encoder.encode([one, other]))
    assert first @ second == pytest.approx(cosine, abs=0.015)


def test_the_built_in_model_recalls_across_languages_and_keeps_its_vectors(model, stopped):
    stopped.set(embedder="builtin")
    stopped.start().save(*NOTES)
    assert_recalls_by_meaning(stopped)
    stopped.stop()
    batches = stopped.sql(made := "SELECT entry_id, batch FROM vectors ORDER BY 1")
    assert_recalls_by_meaning(stopped.start())
    assert stopped.sql(made) == batches


def test_a_save_is_found_by_its_meaning_at_once(model, stopped):
    stopped.set(embedder="builtin")
    stopped.start().settle()
    for query, note in BY_MEANING.items():
        stopped.save(NOTES[note])
        assert stopped.recalled(query) == [NOTES[note]]


@pytest.mark.parametrize(("reply", "cause"), [((404, {}), "answered 404"), (b"junk", "checksum")])
def test_a_failed_download_leaves_keywords_and_says_why(stopped, tmp_path, reply, cause):
    with StandIn(lambda *_: reply) as hub:
        stopped.set(embedder="builtin")
        stopped.env |= {"HF_ENDPOINT": hub.url, "XDG_CACHE_HOME": str(tmp_path / "cache")}
        stopped.start().save(*NOTES)
        stopped.settle()
    found = stopped.ok("POST", "/v1/recall", {"query": "sourdough"})
    assert (len(found["hits"]), found["method"], stopped.get("/v1/status")["embedder"]) == (1, "keywords", "failed")
    assert cause in found["notice"]
    assert "LKR_EMBEDDER=none" in stopped.log.read_text()


class Served:
    """The built-in model behind an API, and turned into another model of any width and any typical cosine."""

    def __init__(self, encoder):
        self._encoder, self.awake = encoder, threading.Event()
        self.awake.set()
        self.become(384)

    def become(self, width, sameness=0):
        dice = np.random.default_rng(width + sameness)
        self._turn = np.linalg.qr(dice.normal(size=(width, 384)))[0].T
        self._common = sameness * unit(dice.normal(size=width))

    def __call__(self, path, body):
        self.awake.wait()
        if any("refuse me" in text for text in body["input"]):
            return 500, {"error": "NaN"}
        if any(len(text) > 600 for text in body["input"]):
            return 500, {"error": "input is too large to process"}
        return vectors(path, unit(self._encoder.encode(body["input"])) @ self._turn + self._common)


@pytest.fixture(params=["ollama", "openai"])
def served(request, encoder, tmp_path, new_database):
    with StandIn(Served(encoder)) as server:
        url = server.url + ("/v1" if request.param == "openai" else "")
        settings = {"embedder": request.param, "embedder_url": url, "embedder_model": "m", "embedder_key": "k"}
        with Service(tmp_path / "home", embedder_timeout=2, **settings, **new_database()) as service:
            service.save(*NOTES)
            yield service, server
        server.respond.awake.set()


def test_another_model_is_calibrated_and_everything_embedded_again(served):
    service, server = served
    assert_recalls_by_meaning(service)
    server.respond.become(1024, sameness=3)  # while it runs
    assert service.recalled("sourdough") == [NOTES[1]]
    wait_for(lambda: service.get("/v1/status")["embedder"] == "ready")
    assert_recalls_by_meaning(service)
    service.stop()
    server.respond.become(1024)  # of the same name and width
    assert_recalls_by_meaning(service.start())
    assert server.keys == {"Bearer k"}


def test_a_hung_embedder_costs_one_timeout_and_is_used_again_when_it_is_back(served):
    service, server = served
    service.settle()
    server.respond.awake.clear()
    for _ in range(3):
        reply = service.ok("POST", "/v1/recall", {"query": "sourdough starter"})
        assert (reply["hits"][0]["text"], reply["method"]) == (NOTES[1], "keywords")
        assert "did not answer in 2 s" in reply["notice"]
    assert sum(request["input"] == ["sourdough starter"] for request in server.requests) == 1
    server.respond.awake.set()
    wait_for(lambda: service.get("/v1/status")["embedder"] == "ready")
    assert_recalls_by_meaning(service)


def test_a_secret_is_not_sent_and_a_text_that_is_refused_holds_up_no_other(served):
    service, server = served
    service.save("The safe password is 9x7-walnut.", "A long tale of a lighthouse. " * 30, "refuse me")
    assert service.recalled("refuse me") == ["refuse me"]
    assert_recalls_by_meaning(service)
    assert "walnut" not in str(server.requests)
    assert service.recalled("safe password") == ["The safe password is 9x7-walnut."]
    assert service.recalled("A long tale of a lighthouse. " * 30)
    assert service.get("/v1/status")["embedder"] == "ready"


def test_what_has_a_vector_is_found_by_meaning_while_much_else_awaits_one(served):
    service, server = served
    service.settle()
    backlog, respond = threading.Event(), server.respond
    server.respond = lambda path, body: (len(body["input"]) == 1 or backlog.wait()) and respond(path, body)
    service.ok("POST", "/v1/documents", {"title": "Log", "text": "The ferry left on time. " * 1000})
    assert service.recalled("Which guitar strings do I use?") == [NOTES[2]]
    assert service.hits("ferry")
    server.respond = respond
    backlog.set()
