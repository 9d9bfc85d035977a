from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.enrich.builtin import analyze
from registry.enrich.sensitivity import sensitivity_of

WEDNESDAY = date(2026, 6, 10)


@pytest.mark.parametrize(
    ("text", "title", "language", "tags"),
    [
        ("猫が好き", "猫が好き", "ja", {"猫"}),
        ("We deploy only on Tuesdays. Never on Fridays.", "We deploy only on Tuesdays", "en", {"deploy", "tuesdays"}),
        ("# Backup plan\n\nrestic runs nightly to the NAS.", "Backup plan", "en", {"backup", "restic", "nas"}),
        (
            "Ollamaのモデルはqwen3に変更した。速い。",
            "Ollamaのモデルはqwen3に変更した",
            "ja",
            {"ollama", "qwen3", "モデル"},
        ),
        ("Dr. Who runs on v1.2 of the 東京 server.", "Dr. Who runs on v1.2 of the 東京 server", "en", {"東京"}),
    ],
)
def test_title_language_and_tags(text, title, language, tags):
    analysis = analyze(text, WEDNESDAY)
    assert (analysis.title, analysis.language) == (title, language)
    assert tags <= set(analysis.tags)
    assert not {"the", "on", "only"} & set(analysis.tags)


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Moved on 2024-04-01.", ["2024-04-01"]),
        ("Moved on April 1st, 2024.", ["2024-04-01"]),
        ("Moved on 1 April 2024 and again in 2025.", ["2024-04-01", "2025"]),
        ("It broke yesterday.", ["2026-06-09"]),
        ("It broke last Friday.", ["2026-06-05"]),
        ("We met last March.", ["2026-03"]),
        ("We met last August.", ["2025-08"]),
        ("Three weeks ago it worked.", ["2026-05-18/2026-05-24"]),
        ("２０２４年４月１日に引っ越した。", ["2024-04-01"]),
        ("令和6年4月に入社。", ["2024-04"]),
        ("三日前に壊れた。", ["2026-06-07"]),
        ("来週の火曜日にデプロイ。", ["2026-06-16"]),
        ("先月3日に買った。", ["2026-05-03"]),
        ("マニラに三年住んでいた。3日間休んだ。", []),
        ("Kernel 6.8.12, port 2024, dated 01/02/2024 or 2024-02-30.", []),
    ],
)
def test_dates_count_from_the_day_it_was_said(text, dates):
    assert [event.date for event in analyze(text, WEDNESDAY).timeline] == dates


@pytest.mark.parametrize(
    ("sensitivity", "texts"),
    [
        (
            "secret",
            [
                "The router password is kumo-7731.",
                "password: swordfish",
                "**パスワード**: kumo7731",
                "Wi-Fiのパスワード、sakura2024に変えた",
                "ルーターのパスワードを変更した。新しいのは Xk9#mP2q",
                "The password is\nkumo7731",
                "PGPASSWORD=kumo7731 psql",
                "PrivateKey = c2FtcGxlIGtleSBmb3IgYSB0ZXN0IG9ubHkh=",
                "The safe code is Tanuki.",
                "hunter2 is my wifi password",
                "Wi-Fiのパスワードはsakura2024です",
                "ＰＩＮは４８２１",
                "金庫の暗証番号は1234",
                "export KEY=" + "sk-" + "a1b2c3d4" * 4,
                "postgresql://app:s3cret@db/app",
                "Card 4111 1111 1111 1111",
                "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
            ],
        ),
        ("sensitive", ["I am allergic to shrimp.", "My salary went up.", "妹が結婚した。", "血圧の薬を飲み始めた。"]),
        (
            "normal",
            [
                "トークンは4096まで使える",
                "パスワードは1Passwordで管理している。",
                "We deploy only on Tuesdays.",
                "The password is stored in the vault.",
                "パスワードを変更しないといけない。",
                "The model reads 56 tokens a second.",
                "パスは/var/lib/lkrです。",
                "Order 4111 1111 1111 1112 arrived.",
            ],
        ),
    ],
)
def test_sensitivity(sensitivity, texts):
    assert {text: sensitivity_of(text) for text in texts} == dict.fromkeys(texts, sensitivity)


PIECES = [
    "年",
    "月",
    "日",
    "十",
    "0",
    "31",
    "2024",
    "-",
    "/",
    " ",
    "last ",
    "may ",
    "令和",
    "前",
    "。",
    "\n",
    "#",
    "ago",
]


@given(st.text(min_size=1) | st.lists(st.sampled_from(PIECES), min_size=1).map("".join), st.dates())
def test_any_text_on_any_day_gets_a_title_of_one_line(text, day):
    title = analyze(text, day).title
    assert 0 < len(title) <= 80
    assert "\n" not in title
