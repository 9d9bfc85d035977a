import re

import pytest

from registry.answer.hardware import LISTED_FACTS
from registry.answer.writing.values import WORDS

GOLDEN = {
    "How much RAM do I have?": "studio has 96 GiB of RAM.",
    "俺のPCのメモリなんぼ？": "studio のメモリは 96 GiB です。",
    "What CPU does the NAS have?": "The CPU of cellar is Intel Celeron J4125 (4 cores, 4 threads).",
    "cellarの構成を教えて": (
        "**cellar**\n\n- OS: Ubuntu 24.04 LTS\n- カーネル: 6.8.0-79-generic\n"
        "- CPU: Intel Celeron J4125（4コア、4スレッド）\n"
        "- メモリ: 8 GiB\n- ディスク: TOSHIBA MG08ACA16TE（16.0 TB）\n- ディスク: WDC WD60EFRX（6.0 TB）"
    ),
    "my CPU and GPU temperature": "**studio**\n\n- CPU temperature: 47 °C\n- GPU temperature: 58 °C (GeForce RTX 4070)",
    "Which disk should I replace?": (
        "sdb (WDC WD60EFRX) on cellar is degraded: 312 reallocated sectors, 9 pending sectors."
    ),
    "俺のSSD大丈夫？": "studio の nvme0n1（KIOXIA EXCERIA PRO）は良好です。",
    "Which machine has the most RAM?": "studio comes highest in RAM, with 96 GiB.",
    "うちのマシンは何台？": "マシンは cellar、studio の2台です。",
    "How hot is cellar's CPU?": (
        "The CPU temperature of cellar could not be collected: the machine has no source for it. "
        "The kernel shows no sensors."
    ),
    "What is my server's CPU?": "Which do you mean: cellar, studio?",
    "How much RAM did I have in May 2026?": "On 2026-05-31, the RAM of studio was 48 GiB.",
    "俺の前のOSは？": "studio のOSは、2026年8月20日まで Fedora Linux 41 でした。",
    "When did I move?": "Your city changed from Kobe to Sapporo on 2026-07-01.",
    "メモリ増設したのいつやっけ": "studio のメモリは、2026年8月20日に 48 GiB から 96 GiB に変わりました。",
    "What changed on my PC since 2026-05-01?": (
        "Changes on studio since 2026-05-01:\n\n- 2026-08-20: OS went from Fedora Linux 41 to Fedora Linux 42\n"
        "- 2026-08-20: RAM went from 48 GiB to 96 GiB\n"
        "- 2026-08-20: kernel went from 6.13.5-200.fc41 to 6.14.9-300.fc42"
    ),
    "俺の誕生日いつ？": "あなたの誕生日は 1988年11月3日 です。",
    "When does hotaru's license renew?": "The license renewal of hotaru is 2027-05-14.",
    "What depends on hotaru?": "tsubame depends on hotaru.",
    "cellarで動いてるのは？": "hotaru の稼働先は cellar です。",
    "What projects do I have?": "Of the type project, there are 2: hotaru, tsubame.",
    "2026年6月10日は何曜日？": "2026年6月10日は水曜日です。",
}
LONG_AGO = (
    r"\n\n(Collected 2026-08-20, [\d,]+ days ago, so it may be out of date\.|"
    r"2026年8月20日（[\d,]+日前）に収集した情報のため、今とは違うかもしれません。)$"
)


@pytest.mark.parametrize("question", GOLDEN)
def test_the_wording(home, question):
    assert re.sub(LONG_AGO, "", home.answer(question)["text"]) == GOLDEN[question]


def test_only_what_was_collected_says_when(home):
    assert re.search(LONG_AGO, home.answer("my kernel?", language="ja")["text"])[1].startswith("2026年")
    assert home.answer("my shell?", language="ja")["text"] == "あなたのシェルは zsh です。"


def test_facts_lists_exactly_what_was_used(home):
    cited = [(fact["entity"], fact["key"], fact["value"]) for fact in home.answer("How worn is my SSD?")["facts"]]
    disk = "machines/studio.nvme0n1"
    assert cited == [(disk, "percentage_used", 7), (disk, "model", "KIOXIA EXCERIA PRO")]


def test_both_languages_have_every_wording():
    assert all(WORDS["en"][table].keys() == WORDS["ja"][table].keys() for table in ("wording", "labels", "reasons"))
    assert WORDS["en"]["labels"].keys() >= LISTED_FACTS
