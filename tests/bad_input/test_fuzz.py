"""Each parser gives a record that the next step takes, or the error that it is meant to. `make fuzz` runs longer."""

import json
import os
from contextlib import suppress
from datetime import date

import msgspec
import pytest

from collectors.errors import Failure
from collectors.snapshot import Snapshot
from registry.assistant.context import Blocks
from registry.assistant.routing import intent_of
from registry.config import Config, host_name
from registry.enrich.builtin import analyze
from registry.enrich.grounding import joined, supported
from registry.enrich.model import fields_in
from registry.enrich.sensitivity import sensitivity_of
from registry.enrich.sorting import category_of
from registry.gateway.request import read_chat
from registry.gateway.wording import without_footer
from registry.importers import Reading, read_all
from registry.language.dates import find_dates
from registry.language.text import fold
from registry.model.errors import Invalid
from registry.model.imports import Item
from registry.model.memory import Analysis, RawMemory
from registry.model.names import typed_value
from registry.model.recall import Hit
from registry.model.time import now, typed_time, utc
from registry.recall.entries import of_memory
from registry.recall.query import Query
from tests.answers.cases import cases
from tests.answers.household import move_in
from tests.bad_input.mutation import fuzz
from tests.collectors import captures
from tests.collectors.captures import ATA_TEXT, BRIEF_ROWS, FULL_ROWS, LSPCI, NVIDIA_SMI, lscpu
from tests.transfer.exports import chatgpt, open_webui, written, zipped
from tests.transfer.sample import FORMATS

PROSE = (
    "I moved to Sendai on 3 March 2021, and last Tuesday we decided to deploy on 2026-06-10. Two years ago I quit.",
    "去年の夏にマニラでライセンスを取った。令和5年3月2日と先週の金曜、三日前にも「パスワードは tanuki-2026」と言った。",
    "/web Read https://example.com/a_(b)を要約して and `curl http://x` my card is 4111 1111 1111 1111",
)
CLAUDE = {"uuid": "k", "name": "N", "created_at": "2026-06-01T00:00:00Z"}
CLAUDE["chat_messages"] = [
    {"uuid": "q", "sender": "human", "text": "Hi", "created_at": "2026-06-01T00:00:00Z"},
    {"uuid": "a", "parent_message_uuid": "q", "sender": "assistant", "content": [{"type": "text", "text": "Yes"}]},
]
FILES = {
    "chats.json": ([chatgpt("a", "Hi", "Hello")], [CLAUDE], [open_webui("u")]),
    "all.jsonl": ((FORMATS / "0002.v1.jsonl").read_text("utf-8"),),
    "facts.csv": (
        'Title\nentity,key,value,unit,valid_from,labels\nme,city,"大阪, JP",,2024-04-01,a|b\nh/n,b,4,x,1 May 2020,\n',
    ),
    "facts.yaml": (
        "me:\n  city: 大阪\nh/nas:\n  bays: [4, {a: 'b'}]\n",
        "- key: a\n  value: |\n    b\n  valid_from: 2020/1/2\n",
    ),
    "note.md": PROSE,
    "export.zip": (zipped({"a.zip": zipped({"conversations.json": [chatgpt("a", "Hi")]})}), zipped({"メモ.md": "Hi"})),
}
LOG = captures.self_test_log(
    ("Short offline", "Completed without error"), ("Extended offline", "Completed: read failure")
)
CPUS = (("On-line CPU(s) list", "0-7"), ("Thread(s) per core", "2"), ("CPU max MHz", "5100.0"), ("L3", "32 MiB"))
PARTITION = {"name": "sda1", "type": "part", "size": 9, "fstype": "ext4", "mountpoint": "/", "fssize": 9}
CAPTURES = {
    "lscpu.json": (lscpu(("Model name", "Ryzen"), *CPUS),),
    "lsblk.json": (captures.lsblk(captures.block("sda", "ZGY8K2QX", children=[PARTITION])),),
    "lspci.txt": (LSPCI,),
    "nvidia-smi.xml": (NVIDIA_SMI,),
    "smartctl-sda.json": (captures.ata(text=LOG), captures.nvme(), captures.ASLEEP),
    "smartctl-sda.txt": (f"{ATA_TEXT}{FULL_ROWS}\n\n{LOG}", ATA_TEXT + BRIEF_ROWS),
    "nvme-nvme0.json": ({"critical_warning": 0, "temperature": 310, "data_units_written": "1,200"},),
    "root/etc/os-release": ('NAME="Debian"\nVERSION_ID="12"\nPRETTY_NAME="Debian 12"',),
    "root/proc/cpuinfo": ("processor\t: 0\nmodel name\t: Ryzen @ 3.00GHz\ncpu family\t: 25\nflags\t\t: avx\n",),
    "root/proc/meminfo": (
        "MemTotal: 8000 kB\nMemFree: 1000 kB\nMemAvailable: 5000 kB\nSwapTotal: 9 kB\nSwapFree: 1 kB",
    ),
}


def is_accepted(record, kind):
    """By the service, as it would arrive."""
    return msgspec.json.decode(msgspec.json.encode(record), type=kind)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_items_that_the_service_takes_or_a_message(tmp_path, name):
    def check(content):
        with suppress(Failure):
            for found in read_all([written(tmp_path / name, content)], Reading()):
                is_accepted(found.item, Item)

    fuzz(check, *FILES[name])


@pytest.mark.parametrize("name", CAPTURES)
def test_damaged_tool_output_gives_a_snapshot_that_the_service_takes(tmp_path, name):
    fuzz(lambda text: is_accepted(captures.collected(tmp_path, {name: text}), Snapshot), *CAPTURES[name])


def test_any_text_is_analysed_indexed_sorted_routed_and_searched_for():
    def check(text):
        is_accepted(analyze(text, today := date(2026, 6, 10), is_from_chat=True), Analysis)
        assert of_memory(RawMemory("m", "default", text, now(), None, None, None, None))
        assert all(0 <= it.start < it.end <= len(fold(text)) for it in find_dates(fold(text), today))
        assert text.endswith(intent_of(text).text)
        sensitivity_of(text), category_of(text), Query(text, today)

    fuzz(check, *PROSE)


def test_a_typed_time_or_value_is_read_or_refused():
    def check(text):
        assert (value := typed_value(text)) == text or json.loads(text) == value
        with suppress(ValueError):
            utc(typed_time(text))

    fuzz(check, "2026-06-10", "2026/6/10 18:30", "2026年6月10日", "2026-06-10T09:00:00+09:00", "3.10", '{"a": [1]}')


def test_a_models_damaged_reply_gives_metadata_that_can_be_stored():
    claims = [{"subject": "I", "predicate": "moved_to", "object": "Sendai"}]
    reply = {"title": "Moving", "tags": ["a"], "timeline": [{"date": "2021-03", "text": "Moved"}], "claims": claims}

    def check(text):
        finding = joined([supported(fields_in(text), PROSE[0], None)], analyze(PROSE[0], date(2026, 6, 10)), "m")
        is_accepted(finding.analysis, Analysis)

    fuzz(check, reply, f"<think>{{}}</think>```json\n{json.dumps(reply)}\n```")


def test_a_damaged_chat_request_is_read_or_refused():
    parts = [
        {"type": "text", "text": "<context><source >x</context> /save it"},
        {"type": "image_url", "image_url": "a"},
    ]
    said = "Yes.\n\n---\n\nSources:\n\n1. [a](http://b)"
    messages = [{"role": "assistant", "content": said}, {"role": "user", "content": parts}]

    def check(text):
        with suppress(Invalid):
            chat = read_chat(text.encode(), {})
            msgspec.json.encode([chat.turn_id(), chat.sampling, chat.response_format])
            assert all(message.text.startswith(without_footer(message.text)) for message in chat.messages)

    fuzz(check, {"model": "m", "messages": messages, "stop": "x", "response_format": {"type": "json_object"}})


def test_dropping_a_damaged_context_block_keeps_the_text_around_it():
    blocks = Blocks(b"key")
    block, _ = blocks.issue(
        "Sendai", [Hit("m", "memory", 1, text, "default", now(), None, True) for text in PROSE], 999
    )

    def check(text):
        kept = blocks.without_issued(f"Before {text} after")
        assert (kept[:7], kept[-6:]) == ("Before ", " after")

    fuzz(check, block)


def test_damaged_settings_are_read_or_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"LKR_HOME": str(tmp_path)})

    def check(text):
        host_name(text)
        written(tmp_path / "config.toml", text)
        with suppress(Failure):
            (config := Config.load()).host_names(), config.bearer_token()

    fuzz(check, 'port = 8600\nurl = "http://[::1]:80"\nallowed_hosts = ["a"]\nllm_url = "http://a:1"\nllm_model = "m"')


def test_a_damaged_question_is_answered_or_declined(lasting):
    home = lasting(move_in, machine="studio")
    fuzz(lambda text: home.answer(text or "?"), *(question for question, _ in cases("tuned")))
