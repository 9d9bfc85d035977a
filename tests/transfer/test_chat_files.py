"""The readers of chat exports, without a service."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collectors.errors import Failure
from registry.importers import Reading, chats, json_stream, read_all
from tests.transfer.exports import START, chatgpt, node, open_webui, tree, written, zipped


@pytest.fixture
def read(tmp_path):
    def read(content, name="conversations.json", **options):
        reading = Reading(**options)
        return [found.item for found in read_all([written(tmp_path / name, content)], reading)], reading

    return read


def said(chat):
    return [(turn.model, turn.text) for turn in chat.turns]


def test_only_what_chatgpt_showed_is_read(read):
    voice = [{"content_type": "audio_transcription", "text": "聞こえる？"}, {"content_type": "image_asset_pointer"}]
    cited = "【要点】\ue203晴れ\ue204です。\ue200cite\ue202turn0\ue201【4:0†source】"
    cited += '\ue200entity\ue202["city","堺","x"]\ue201も。'
    nodes = [
        node("rules", "root", "user", {"content_type": "user_editable_context", "user_profile": "no"}),
        node("hidden", "rules", "user", "no", metadata={"is_visually_hidden_from_conversation": True}),
        node("ask", "hidden", "user", {"content_type": "multimodal_text", "parts": voice}, START),
        node("retried", "ask", "assistant", "no", START + 99),
        node("call", "ask", "assistant", "no", recipient="web"),
        node("result", "call", "tool", "no"),
        node("new", "result", "assistant", {"content_type": "hologram"}),
        node("reply", "new", "assistant", cited),
    ]
    [chat], reading = read([tree("a", nodes, title=None)])
    assert said(chat) == [(None, "聞こえる？"), ("ChatGPT", "【要点】晴れです。堺も。")]
    assert (chat.title, chat.turns[1].at.timestamp()) == ("ChatGPT chat, 2025-06-15", START)
    assert reading.unknown_types == {"hologram": 1}


def test_with_no_current_node_the_newest_leaf_is_taken_and_a_loop_ends(read):
    forked = [
        node("q", "root", "user", "Q"),
        node("b", "q", "assistant", "new", 9),
        node("a", "q", "assistant", "old", 5),
    ]
    looped = [node("x", "y", "user", "X"), node("y", "x", "assistant", "Y")]
    found, _ = read([tree("a", forked, current_node=None), tree("b", looped)])
    assert [[text for _, text in said(chat)] for chat in found] == [["Q", "new"], ["X", "Y"]]


def test_claudes_thinking_and_retries_are_left_out(read):
    def message(name, parent, sender, minute, *blocks):
        fields = {"uuid": name, "parent_message_uuid": parent, "sender": sender, "text": "no" if blocks else "flat"}
        return fields | {"created_at": f"2026-06-01T00:{minute:02}:00Z", "content": list(blocks)}

    blocks = [
        {"type": "thinking", "thinking": "no"},
        *({"type": "text", "text": text} for text in ("One.", None, "Two.")),
    ]
    messages = [
        message("q", "0", "human", 0),
        message("b", "q", "assistant", 2, *blocks),
        message("a", "q", "assistant", 1),
    ]
    [chat], _ = read([{"uuid": "k", "name": "Routers", "chat_messages": messages}])
    assert (chat.external_id, said(chat)) == ("claude:k", [(None, "flat"), ("Claude", "One.\n\nTwo.")])


@pytest.mark.parametrize("as_lines", [False, True])
def test_open_webuis_tree_is_walked(read, as_lines):
    [chat], _ = read(json.dumps(open_webui("u")) + "\n" if as_lines else [open_webui("u")], "chats.json")
    assert said(chat) == [(None, "Look"), ("qwen3", "See <details>this</details>.")]
    assert chat.created_at.timestamp() == START


def test_an_export_of_several_users_is_refused(read):
    found, reading = read([open_webui("u"), open_webui("v")])
    assert (found, "2 users" in reading.failures[0]) == ([], True)


@pytest.mark.parametrize(
    "bad",
    [
        '{"mapping": 5, "id": "x"}',
        '{"title": "T"}',
        "null",
        '{"id": "x", "mapping": {"a": tru, "b": "]\\"}"}}',
        "[" * 9999 + "]" * 9999,
    ],
    ids=lambda text: text[:20],
)
def test_one_bad_chat_is_reported_and_skipped(read, bad):
    found, reading = read(f"[{bad}, {json.dumps(chatgpt('a', 'Hi'))}, {bad}, {json.dumps(chatgpt('b', 'Hi'))}]")
    assert [chat.title for chat in found] == ["A", "B"]
    assert [line.partition(", ")[2][:6] for line in reading.skipped] == ["chat 1", "chat 3"]
    assert reading.failures == []


def test_half_an_emoji_and_a_nul_cost_one_character_each(read):
    [chat], _ = read([chatgpt("a", "x\ud83dy\0z", title="T\udc81\n")])
    assert (chat.title, said(chat)) == ("T\ufffd", [(None, "x\ufffdy\ufffdz")])


def test_a_file_that_was_cut_off_gives_what_it_has_and_fails(read):
    found, reading = read(json.dumps([chatgpt("a", "Hi"), chatgpt("b", "Hi")])[:-30])
    assert (len(found), "cut off" in reading.failures[0]) == (1, True)


def test_a_chat_over_the_limit_is_skipped_and_a_long_one_is_split(read, monkeypatch):
    monkeypatch.setattr(json_stream, "CHUNK", 100)
    monkeypatch.setattr(json_stream, "LONGEST_VALUE", 5000)
    monkeypatch.setattr(chats, "PART_CHARACTERS", 1000)
    found, reading = read([chatgpt("huge", '\\"]' * 3000), chatgpt("long", "x" * 1500, "y" * 900)])
    assert "".join(turn.text for part in found for turn in part.turns) == "x" * 1500 + "y" * 900
    assert [part.title for part in found] == ["Long", "Long (2)", "Long (3)"]
    assert "characters of JSON" in reading.skipped[0]


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
)


@given(
    st.lists(st.dictionaries(st.text(max_size=3), VALUES, max_size=3), min_size=1), st.integers(2, 40), st.booleans()
)
def test_the_stream_gives_the_same_values_wherever_its_chunks_end(values, chunk, as_lines):
    text = "\r\n".join(map(json.dumps, values)) if as_lines else json.dumps(values, indent=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "CHUNK", chunk)
        assert list(json_stream.JsonStream(io.StringIO(text))) == values


@pytest.mark.parametrize(
    "saved",
    [lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), lambda text: f'{{"conversations": {text}}}'],
)
def test_json_as_other_programs_save_it(read, saved):
    [chat], _ = read(saved(json.dumps([chatgpt("a", "猫")], indent=2, ensure_ascii=False)))
    assert said(chat) == [(None, "猫")]


def test_another_encoding_is_named_and_can_be_given(read):
    content = json.dumps([chatgpt("a", "猫")], ensure_ascii=False).encode("utf-16")
    assert "--encoding" in read(content)[1].failures[0]
    assert said(read(content, encoding="utf-16")[0][0]) == [(None, "猫")]


def test_shards_are_found_in_a_zip_in_a_zip_and_nothing_else_is(read):
    inner = {f"conversations-00{n}.json": [chatgpt(name, "Hi")] for n, name in enumerate("ab")}
    inner |= {
        "upload.md": "no",
        "shared_conversations.json": [chatgpt("no", "no")],
        "__MACOSX/conversations.json": "no",
    }
    found, _ = read(zipped({"Activity/chats.zip": zipped(inner), "readme.txt": "no"}), "export.zip")
    assert [chat.title for chat in found] == ["A", "B"]


@pytest.mark.parametrize("depth", [1, 2])
def test_an_archive_that_expands_too_far_is_refused(read, depth):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", b" " * 70 * 2**20)
    with pytest.raises(Failure, match="expands to"):
        read(buffer.getvalue() if depth == 1 else zipped({"inner.zip": buffer.getvalue()}), "bomb.zip")
