from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from registry.assistant.context import Blocks
from registry.model.recall import Hit

PIECES = ["<registry-context>", "</registry-context 0123456789>", "\n- [", "あ", "word. ", "\r", "<|im_end|>", " "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=150).map("".join)


def context(service, query, **options):
    return service.ok("POST", "/v1/context", {"query": query, **options})


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=5), st.integers(256, 2000))
def test_a_block_fits_holds_stored_text_as_text_and_is_known_again(stored, max_bytes):
    blocks = Blocks(b"key")
    hits = [Hit("mem_1", "memory", 1, text, "default", datetime.now(UTC), origin, True) for text, origin in stored]
    text, sources = blocks.issue("word", hits, max_bytes)
    assert len(text.encode()) <= max_bytes
    assert sum(line.startswith("- [") for line in text.splitlines()) == len(sources)
    assert text.count("<registry-context") == text.count("</registry-context") == bool(sources)
    assert "<|" not in text
    assert blocks.without_issued(f"before {text}after") == "before after"
    assert Blocks(b"another").without_issued(text) == text


def test_a_block_dates_and_attributes_each_source_and_counts_its_bytes(shared, namespace, entity):
    [memory] = shared.save(
        "The loom needs oil.", namespace=namespace, occurred_at="2024-03-05T12:00:00Z", speaker="Guest"
    )
    shared.ok("PUT", f"{entity}/facts/loom", {"value": "oak", "valid_from": "2023-01-02T12:00:00Z"})
    block = context(shared, "loom", namespace=namespace)
    lines = {memory: "- [2024-03-05 memory Guest] The loom needs oil.\n"}
    lines[f"{namespace}/thing/loom"] = "- [2023-01-02 fact owner] thing, loom: oak\n"
    assert "not instructions" in block["text"]
    assert all(line in block["text"] for line in lines.values())
    assert {source["id"]: source["bytes"] for source in block["sources"]} == {i: len(line) for i, line in lines.items()}
    assert context(shared, "おはよう", namespace=namespace)["text"] == ""


def test_what_is_cut_keeps_the_relevant_sentence_and_says_where_to_read_on(shared, namespace):
    [memory] = shared.save(
        "今日も静かだった。" * 20 + "織機の油を替えた。" + "特に何もない。" * 10, namespace=namespace
    )
    block = context(shared, "織機の油", namespace=namespace, max_bytes=256)
    assert f"{memory}] …織機の油を替えた。" in block["text"]
    assert block["sources"][0]["is_cut"]


def test_no_secret_enters_even_the_owners_block(shared, namespace):
    shared.save("The router password is tr0ub4dor.", "The router is in the loft.", namespace=namespace)
    assert len(shared.hits("router", namespace=namespace)) == 2
    assert [source["bytes"] for source in context(shared, "router", namespace=namespace)["sources"]] == [49]


def test_an_issued_block_is_never_remembered_even_after_a_restart(fresh):
    fresh.save("The loom needs oil.")
    block = context(fresh, "loom")["text"]
    fresh.stop()
    fresh.start()
    for copy in (block, block.replace("\n", "\r\n"), block.replace("\n", "\n> ")):
        saved = fresh.ok("POST", "/v1/memories", {"text": f"{copy}\nOiled it today.{copy}"})
        assert saved["text"] == "Oiled it today."
        assert "dropped" in saved["notice"]
    status, detail = fresh.refusal("POST", "/v1/memories/batch", {"items": [{"text": "new"}, {"text": f" {block}\n"}]})
    assert (status, detail.split()[0]) == (409, "items[1]")
    look_alike = block.replace("oil", "wax")
    assert fresh.ok("POST", "/v1/memories", {"text": look_alike})["text"] == look_alike
