"""Every stated limit, just under and far over. A process that passes its cap on memory or on CPU time is ended."""

import io
import json
import resource
import subprocess
import zipfile

import pytest

from collectors.source import MAX_CAPTURE_BYTES
from registry.gateway.request import MOST_MESSAGES
from registry.importers import fact_files, json_stream, sources
from registry.model import names
from tests.machines import component, snapshot
from tests.service import LKR, ME
from tests.transfer.exports import chatgpt, written, zipped

MOST_BYTES, MOST_SECONDS = 2**30, 120
# Repeated, each makes some pattern or normal form work hard.
UNITS = [
    *(
        "a",
        " ",
        "\n",
        "1",
        "1-",
        "1.",
        "a.",
        "。",
        "あ",
        "十",
        "ﷺ",
        "\u0301",
        '"',
        "「",
        "`",
        "(",
        "<",
        "x@",
        "A1!",
        "a/b ",
    ),
    *(
        "password ",
        "in may ",
        "去年の",
        "https://",
        "I live in ",
        "</registry-context 0123456789>",
        "<context>",
        "/save ",
    ),
]


def cap(pid):
    resource.prlimit(pid, resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.prlimit(pid, resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def filled(unit, length):
    return (unit * (length // len(unit) + 1))[:length]


@pytest.fixture
def lkr(fresh):
    cap(fresh.process.pid)
    yield fresh
    fresh.settle()
    assert fresh.get("/v1/memories", status="analysis_failed")["items"] == []
    assert "Traceback" not in fresh.log.read_text()


def run(service, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([LKR, *map(str, arguments)], env=service.env, **pipes) as process:
        cap(process.pid)
        said = process.communicate()[0]
    assert "Traceback" not in said
    return process.returncode, said


def nested(depth):
    return b'{"value": ' + b"[" * depth + b"]" * depth + b"}"


def parts(count, facts):
    return [component("disk", f"d{n}", **{f"f{k}": k for k in range(facts)}) for n in range(count)]


def chat(*texts):
    return {"model": "local-assistant", "messages": [{"role": "user", "content": text} for text in texts]}


FACT = f"PUT {ME}/facts/f"
# The call, its body or query for a size, the limit, and what the refusal says.
REQUESTS = {
    "body": ("POST /v1/memories", lambda n: b'{"text": "a"}'.ljust(n), names.MAX_BODY_BYTES, "16 MiB"),
    "memory": ("POST /v1/memories", lambda n: {"text": "あ" * n}, names.MAX_TEXT_CHARACTERS, "200000"),
    "question": ("POST /v1/answer", lambda n: {"question": "a" * n}, names.MAX_TEXT_CHARACTERS, "200000"),
    "query": ("POST /v1/recall", lambda n: {"query": "a" * n}, names.MAX_TEXT_CHARACTERS, "200000"),
    "document": (
        "POST /v1/documents",
        lambda n: {"title": "T", "text": "a" * n},
        names.MAX_DOCUMENT_CHARACTERS,
        "2000000",
    ),
    "hits": ("POST /v1/recall", lambda n: {"query": "a", "limit": n}, names.MAX_HITS, "100"),
    "value": (FACT, lambda n: {"value": "x" * (n - 2)}, names.MAX_VALUE_BYTES, "65,536"),
    "depth": (FACT, nested, names.MAX_VALUE_DEPTH, "32 levels"),
    "batch": ("POST /v1/memories/batch", lambda n: {"items": [{"text": "x"}] * n}, names.MAX_BATCH, "1000"),
    "page": ("GET /v1/memories?limit={}", lambda _: None, names.MAX_PAGE, "1000"),
    "name": (f"PUT {ME}", lambda n: {"entity_type": "person", "name": "x" * n}, 200, "200"),
    "key": ("POST /v1/memories", lambda n: {"text": "a", "external_id": "x" * n}, 200, "200"),
    "components": ("POST /v1/snapshots", lambda n: snapshot("a", 1, {}, parts(n, 1)), 2000, "2000"),
    "facts of a snapshot": (
        "POST /v1/snapshots",
        lambda n: snapshot("a", 1, {}, parts(n, 500)),
        100,
        "50,000",
    ),
    "messages": ("POST /openai/v1/chat/completions", lambda n: chat(*["/save a"] * n), MOST_MESSAGES, "10000"),
}


@pytest.mark.parametrize("what", REQUESTS)
def test_a_request_is_taken_at_its_limit_and_refused_past_it(lkr, what):
    call, body, limit, named = REQUESTS[what]
    lkr.ok(*call.format(limit).split(), body(limit))
    for size in (limit + 1, limit * (7 if limit > 100_000 else 20), *([10**6] if what == "depth" else [])):
        status, detail = lkr.refusal(*call.format(size).split(), body(size))
        assert (status in (400, 413), named in detail) == (True, True), (size, detail)


def test_an_entity_takes_its_most_facts_and_no_more(lkr, tmp_path):
    rows = "".join(f"f{number},{number}\n" for number in range(2 * names.MAX_FACTS_PER_ENTITY))
    status, said = run(lkr, "import", written(tmp_path / "facts.csv", f"key,value\n{rows}"))
    assert (status, "at most 5,000 facts" in said) == (1, True)
    assert len(lkr.get(ME)["facts"]) == names.MAX_FACTS_PER_ENTITY
    assert lkr.answer("What is my f4999?")["answered"]


def test_the_longest_text_of_any_kind_is_saved_searched_for_and_routed(lkr):
    for unit in UNITS:
        text = filled(unit, names.MAX_TEXT_CHARACTERS - 1) + "z"
        assert lkr.get(f"/v1/memories/{lkr.save(text)[0]}")["text"] == text
        lkr.ok("POST", "/v1/context", {"query": text})
        lkr.ok("POST", "/v1/route", {"message": text})
        lkr.answer(text[:300])


def test_the_longest_turn_of_any_kind_is_imported(lkr, tmp_path):
    chats = [chatgpt(f"c{n}", filled(unit, names.MAX_TEXT_CHARACTERS - 1) + "z") for n, unit in enumerate(UNITS)]
    assert run(lkr, "import", written(tmp_path / "chats.json", chats))[0] == 0
    assert len(lkr.items("/v1/documents")) == len(UNITS)


def archive(size):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("conversations.json", json.dumps([chatgpt("a", "Hi")]).ljust(size))
    return buffer.getvalue()


def members(count):
    return zipped({"a.md": "Hi"} | {f"{number}.png": "" for number in range(count - 1)})


def archives(depth):
    return zipped({"a.zip": archives(depth - 1)} if depth > 1 else {"a.md": "Hi"})


def padded_chat(size):
    short = len(json.dumps(chatgpt("a", "Hi", padding="")))
    return [chatgpt("a", "Hi", padding="x" * (size - short))]


def rows(size, top, row):
    """Of about 100 characters each, over enough entities."""
    lines = [row.format(number // 1000, number, "x" * 70) for number in range(size // 100)]
    return (top + "".join(lines)).ljust(size, "\n")


# The file's name, its content for a size, the limit, a size far over it, and what the refusal says.
FILES = {
    "note": ("a.md", lambda n: filled("a b。", n), names.MAX_DOCUMENT_CHARACTERS, 50, "2,000,000"),
    "yaml": ("a.yaml", lambda n: rows(n, "", "a/e{}:\n  f{}: {}\n"), fact_files.MOST_YAML_CHARACTERS, 10, "2,000,000"),
    "csv": (
        "a.csv",
        lambda n: rows(n, "entity,key,value\n", "e{},f{},{}\n"),
        fact_files.MOST_CSV_CHARACTERS,
        5,
        "10,000,000",
    ),
    "chat": ("a.json", padded_chat, json_stream.LONGEST_VALUE, 5, "32 million"),
    "expansion": ("a.zip", archive, sources.ALWAYS_ALLOWED_BYTES, 5, "expands to"),
    "members": ("a.zip", members, sources.MOST_MEMBERS, 2, "200,000 files"),
    "archives": ("a.zip", archives, sources.DEEPEST_ARCHIVE, 100, "3 deep"),
}


@pytest.mark.parametrize("what", FILES)
def test_a_file_is_read_at_its_limit_and_refused_past_it(lkr, tmp_path, what):
    name, content, limit, times, named = FILES[what]
    status, said = run(lkr, "import", "--dry-run", written(tmp_path / name, content(limit)))
    assert status == 0, said
    status, said = run(lkr, "import", written(tmp_path / name, content(times * limit)))
    assert (status, named in said) == (1, True), said


@pytest.mark.parametrize("name", ["lscpu.json", "lsblk.json", "lspci.txt", "nvidia-smi.xml", "smartctl-sda.txt"])
def test_a_captured_file_is_read_at_its_limit_and_refused_past_it(stopped, tmp_path, name):
    for size in (MAX_CAPTURE_BYTES, 10 * MAX_CAPTURE_BYTES):
        written(tmp_path / "capture" / name, filled("00:02.0 a [0300]: === START OF \n", size))
        status, said = run(stopped, "collect", "--from", tmp_path / "capture")
        assert (status, "at most 16 MiB" in said, "did not finish" in said) == (0, size > MAX_CAPTURE_BYTES, False)
