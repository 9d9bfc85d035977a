import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from tests.service import wait_for


def test_text_is_stored_raw_and_then_analysed(shared):
    text = "  去年の夏、マニラでダイビングをした。\r\nｶﾌｪ ＧＰＵ 🤣 <b>x</b>\n"
    saved = shared.ok("POST", "/v1/memories", {"text": text, "occurred_at": "2026-06-10T09:00:00Z"})
    assert (saved["status"], saved["text"], saved["title"]) == ("raw_only", text, None)
    shared.settle()
    memory = shared.get(f"/v1/memories/{saved['id']}")
    assert (memory["status"], memory["text"], memory["analyzer"]) == ("analyzed", text, "builtin")
    assert (memory["title"], memory["language"]) == ("去年の夏、マニラでダイビングをした", "ja")
    assert [event["date"] for event in memory["timeline"]] == ["2025-06/2025-08"]
    assert "マニラ" in memory["tags"]


def test_similar_texts_are_both_kept_and_listed_newest_first(shared, namespace):
    texts = ["薬は10mg", "薬は20mg", "薬は20mg"]
    saved = shared.ok("POST", "/v1/memories/batch", {"items": [{"text": t, "namespace": namespace} for t in texts]})
    assert [item["text"] for item in saved["items"]] == texts
    listed = shared.items("/v1/memories", namespace=namespace, limit=2)
    assert [item["id"] for item in listed] == [item["id"] for item in reversed(saved["items"])]


def test_an_external_id_names_one_text(shared, namespace):
    body = {"text": "first", "namespace": namespace, "external_id": "a"}
    first = shared.ok("POST", "/v1/memories", body)
    assert shared.ok("POST", "/v1/memories", body)["id"] == first["id"]
    assert shared.refusal("POST", "/v1/memories", body | {"text": "second"})[0] == 409
    twice = shared.ok("POST", "/v1/memories/batch", {"items": [body | {"external_id": "b"}] * 2})["items"]
    assert twice[0]["id"] == twice[1]["id"]


def test_a_batch_is_saved_whole_or_not_at_all(shared, namespace):
    items = [{"text": "good", "namespace": namespace}, {"text": "lost", "namespace": "nowhere"}]
    assert shared.refusal("POST", "/v1/memories/batch", {"items": items}) == (404, "There is no namespace nowhere.")
    assert shared.items("/v1/memories", namespace=namespace) == []


def test_every_acknowledged_save_survives_a_kill_and_is_analysed(fresh):
    acknowledged = {}

    def write(writer):
        for number in count():
            text = f"note {number} of writer {writer}"
            try:
                acknowledged[fresh.ok("POST", "/v1/memories", {"text": text})["id"]] = text
            except httpx.TransportError:
                return

    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, writer) for writer in range(8)]
        try:
            wait_for(lambda: len(acknowledged) > 300)
        finally:
            fresh.stop(signal.SIGKILL)
    for writer in writers:
        writer.result()
    fresh.start().settle()
    analysed = {item["id"]: item["text"] for item in fresh.items("/v1/memories", status="analyzed", limit=1000)}
    assert acknowledged.items() <= analysed.items()
