import pytest

from tests.machines import ATELIER, snapshot


@pytest.fixture(scope="module")
def ask(shared):
    shared.ok("POST", "/v1/snapshots", ATELIER)
    shared.ok("POST", "/v1/snapshots", snapshot("vault", facts={"os.name": "*Debian* <b>\x1b[2J"}))
    return lambda question, **fields: shared.ok("POST", "/v1/answer", {"question": question, **fields})


def test_the_overview_in_japanese(ask):
    assert ask("俺のPC構成を教えて")["text"] == (
        "**atelier**\n\n"
        "- OS: Linux Mint 22.1\n"
        "- カーネル: 6.8.0-60-generic\n"
        "- CPU: AMD Ryzen 7 7840U（8コア、16スレッド）\n"
        "- メモリ: 64 GiB\n"
        "- GPU: AMD Radeon 780M（4 GiB）\n"
        "- ストレージ: WD Black SN770（2.0 TB）\n\n"
        "2026年6月10日 09:00 に収集した情報です。"
    )


def test_one_value_is_a_sentence_and_cites_its_fact(ask):
    answer = ask("What kernel am I running?")
    assert answer["text"] == "The kernel of atelier is 6.8.0-60-generic.\n\nCollected 2026-06-10 09:00."
    assert [(fact["entity"], fact["key"]) for fact in answer["facts"]] == [("machines/atelier", "kernel.release")]
    assert ask("What kernel am I running?", language="ja")["text"].startswith("atelier のカーネルは")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What CPU do I have?", "7840U"),
        ("how much ram do i have", "64 GiB"),
        ("うちのＰＣのメモリーはどれくらい？", "64 GiB"),
        ("俺のグラボのドライバは？", "amdgpu"),
    ],
)
def test_single_questions(ask, question, expected):
    assert expected in ask(question)["text"]


@pytest.mark.parametrize(
    "question", ["What is a CPU?", "How do I update my kernel?", "My CPU is hot", "友達のPCのCPUは？", "こんにちは"]
)
def test_the_rest_is_declined(ask, question):
    assert ask(question) == {"answered": False, "text": "", "facts": []}


def test_stored_text_stays_text(ask):
    assert r"is \*Debian\* \<b\> \[2J." in ask("What OS is vault running?")["text"]
