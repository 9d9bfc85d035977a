import re
import time

import numpy as np
import pytest

from registry.providers import granite_files
from tests.doctor.findings import findings, troubles
from tests.gateway.household import piece
from tests.service import free_port
from tests.stand_ins import StandIn, vectors


def server(*, reads=10**6, keeps_schema=True, only_thinks=False, counts=True, name="m", refuses=False):
    """Of the OpenAI kind. A word is a token, and the start of a prompt is cut without a word, as Ollama's /v1 does."""

    def respond(path, body):
        if body is None:
            return {"data": [{"id": name}]}
        words = body["messages"][0]["content"].split()
        if refuses and len(words) > reads:
            return 400, {"error": "exceeds the context length"}
        kept = words[-reads:]
        text = '{"colour":"teal"}' if "response_format" in body and keeps_schema else " ".join(kept[:4])
        first = piece(path, reasoning_content="Hm") if only_thinks else piece(path, text)
        usage = [b'data: {"usage":{"prompt_tokens":%d}}\n\n' % len(kept)] if counts else []
        return (it for it in (first, piece(path, reason="length" if only_thinks else "stop"), *usage))

    return StandIn(respond)


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ({}, "^$"),
        ({"counts": False}, "^$"),
        ({"only_thinks": True}, "^$"),
        ({"only_thinks": True, "counts": False}, "^$"),
        ({"name": "another"}, "fault llm: .* no model m. It has: another"),
        ({"keeps_schema": False}, "fault llm schema"),
        ({"reads": 4096}, "fault llm context: The prompt was cut: 4,096 of"),
        ({"reads": 7000}, "fault llm context: The prompt was cut"),
        ({"reads": 4096, "only_thinks": True}, "fault llm context: The prompt was cut"),
        ({"reads": 4096, "refuses": True}, "fault llm context: The server refused"),
        ({"reads": 4096, "counts": False}, "warning llm context"),
    ],
)
def test_the_llm_is_probed_with_no_false_alarm(stopped, faults, expected):
    with server(**faults) as llm:
        stopped.set(llm_url=f"{llm.url}/v1", llm_api="openai", llm_model="m", llm_context=8192)
        assert re.match(expected, troubles(stopped))
        if faults == {"only_thinks": True, "counts": False}:
            assert sum("went on thinking" in it["text"] for it in findings(stopped)) == 2


def test_servers_that_are_down_are_named(stopped):
    url = f"http://127.0.0.1:{free_port()}"
    stopped.set(llm_url=url, llm_model="m", searxng_url=url, embedder="ollama", embedder_url=url, embedder_model="e")
    assert re.findall(r"fault (\w+): .* cannot be reached", troubles(stopped)) == ["embedder", "search", "llm"]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((403, b""), "Add json to search.formats"),
        ({"results": []}, "warning search"),
        ({"results": [{"url": "http://a"}]}, ""),
    ],
)
def test_searxng_must_speak_json(stopped, answer, said):
    with StandIn(lambda *_: answer) as engine:
        found = troubles(stopped, LKR_SEARXNG_URL=engine.url)
    assert (said in found, bool(found)) == (True, bool(said))


def test_an_embedder_that_is_senseless_or_slow_is_named(stopped):
    with StandIn(lambda path, body: vectors(path, np.ones((len(body["input"]), 2)))) as embedder:
        stopped.set(embedder="ollama", embedder_url=embedder.url, embedder_model="e", embedder_timeout=0.05)
        assert "do not tell like texts" in troubles(stopped)
        embedder.respond = lambda path, body: (
            time.sleep(0.1) or vectors(path, np.array([[1, 5 * ("rates" in text)] for text in body["input"]]))
        )
        assert "Raise LKR_EMBEDDER_TIMEOUT" in troubles(stopped)


def test_a_damaged_built_in_model_is_named(stopped, model, tmp_path):
    real = granite_files.model_folder()
    (folder := tmp_path / "lkr" / real.name).mkdir(parents=True)
    for name in (granite_files.WEIGHTS.name, granite_files.ENCODER):
        (folder / name).symlink_to(real / name)
    (folder / granite_files.PIECES.name).write_bytes(bytes(granite_files.PIECES.size))
    assert "is damaged" in troubles(stopped, LKR_EMBEDDER="builtin", XDG_CACHE_HOME=str(tmp_path))
