"""Real Ollama and llama-server, with a model so small that only the protocol can be judged."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.doctor.findings import troubles
from tests.gateway.household import client_of
from tests.service import Service, finished, free_port, program, running, wait_for

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "model.safetensors")
KEPT = Path(sys.prefix, "test-ollama")
NOTE = "I moved my blog to a new server in Osaka."

pytestmark = pytest.mark.xdist_group("real servers")


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """Its address, and the model as a GGUF file."""
    command, url = program("ollama"), f"http://127.0.0.1:{free_port()}"
    env = os.environ | {"HOME": str(KEPT), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    KEPT.mkdir(exist_ok=True)
    with running([command, "serve"], url, env):
        if subprocess.run([command, "show", "smol"], env=env, capture_output=True).returncode:
            folder = tmp_path_factory.mktemp("smol")
            for name in FILES:
                reply = httpx.get(
                    f"https://huggingface.co/{MODEL}/resolve/main/{name}", follow_redirects=True, timeout=300
                )
                (folder / name).write_bytes(reply.raise_for_status().content)
            (folder / "Modelfile").write_text("FROM .\nPARAMETER num_thread 1\nPARAMETER num_ctx 1024\n")
            subprocess.run(
                [command, "create", "smol", "-q", "q8_0"], env=env, cwd=folder, check=True, capture_output=True
            )
        shown = subprocess.check_output([command, "show", "smol", "--modelfile"], env=env, text=True)
        yield url, re.search(r"(?m)^FROM (.+)", shown)[1]


def assert_chats(lkr):
    """The model cannot think, and has a context of 1,024 tokens."""
    history = [{"role": role, "content": "The fox jumps. " * 60} for role in ("user", "assistant") * 4]
    asked = {"model": "local-assistant", "max_tokens": 8, "temperature": 0}
    with client_of(lkr, lkr.token) as client:
        messages = [{"role": "user", "content": "Write Python code to print 1."}]
        chunks = list(client.chat.completions.create(messages=messages, stream=True, **asked))
        assert (len(chunks) > 3, chunks[-1].choices[0].finish_reason) == (True, "length")
        reply = client.chat.completions.create(messages=[*history, *messages], **asked)
    assert "earliest messages did not fit" in reply.choices[0].message.content
    assert 0 < reply.usage.prompt_tokens < 1024


def assert_analyses(home, **settings):
    with Service(home, llm_model="smol", **settings) as lkr:
        [memory_id] = lkr.save(NOTE)
        lkr.settle(600)
        memory = finished(lkr, memory_id)
        assert_chats(lkr)
        assert troubles(lkr) == ""
        assert "fault llm context" in troubles(lkr, LKR_LLM_CONTEXT="16000")
    assert (memory["status"], memory["analyzer"], memory["failure"]) == ("analyzed", "smol", None)
    assert memory["title"]
    assert all(name.lower() in NOTE.lower() for name in memory["people"] + memory["places"])


@pytest.mark.parametrize(("api", "path"), [("ollama", ""), ("openai", "/v1")])
def test_ollama_analyses_and_chats_through_both_its_apis(ollama, tmp_path, api, path):
    assert_analyses(tmp_path / "home", llm_url=ollama[0] + path, llm_api=api, **{"llm_context": 1024} if path else {})


def test_llama_server_analyses_and_chats(ollama, tmp_path):
    url = f"http://127.0.0.1:{(port := free_port())}"
    options = ("--offline", "--no-ui", "--host", "127.0.0.1", "--port", str(port), "-t", "1", "-c", "1024", "-np", "1")
    with running([program("llama-server"), "-m", ollama[1], *options], f"{url}/health"):
        assert_analyses(tmp_path / "home", llm_url=f"{url}/v1", llm_api="openai")


def test_a_model_that_ollama_lacks_is_waited_for_and_named_as_the_cause(ollama, tmp_path):
    with Service(tmp_path / "home", llm_url=ollama[0], llm_model="absent") as lkr:
        [memory_id] = lkr.save(NOTE)
        assert "has the model" in wait_for(lambda: lkr.get("/v1/status")["notices"])[0]
        assert lkr.get(f"/v1/memories/{memory_id}")["status"] == "raw_only"
