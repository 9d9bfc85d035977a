"""`tuned.txt` was used to build the vocabulary. `untouched.txt` must not be: it tells how new questions fare."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from registry.answer.reading.lexicon import WORDS, phrases
from tests.answers.cases import cases, verdict

# The service's clock decides which May a question means.
YEARLESS = re.compile(
    r"(?i)^(?!.*20\d\d).*(?:\d月|年|\b(?:march|april|may|june|july|august|september|spring|summer|year)\b)"
)
VOCABULARY = [
    phrase
    for file in WORDS.values()
    for entry in file["words"].values()
    for listed in (entry.values() if isinstance(entry, dict) else [entry])
    for phrase in phrases(listed)
]
NAMES = [
    "cellar",
    "sdb",
    "hotaru",
    "port",
    "runs on",
    "shell",
    "in May",
    "2026-05-01",
    "my",
    "PC",
    "?",
    "when",
    "changed",
]


def verdicts(home, name):
    return {q: verdict(patterns, home.answer(q)) for q, patterns in cases(name) if not YEARLESS.match(q)}


# The city is stored in Latin letters.
OUT_OF_REACH = {"私、札幌の前はどこに住んでたっけ": "missed"}


def test_no_known_question_is_answered_wrongly(home):
    assert {
        question: result for question, result in verdicts(home, "tuned").items() if result in ("missed", "wrong")
    } == OUT_OF_REACH


def test_new_questions_are_mostly_answered_and_hardly_ever_wrongly(home):
    counts = Counter(verdicts(home, "untouched").values())
    assert counts["right"] >= 0.95 * (counts["right"] + counts["missed"] + counts["wrong"])
    assert counts["wrong"] <= 1


@pytest.mark.parametrize(
    "message",
    [
        *(
            "What is using my RAM?",
            "What's on my disk?",
            "What is my PC doing?",
            "Where is my SSD?",
            "What's my temperature?",
        ),
        *(
            "How much RAM does a NAS have?",
            "RTX 4070のVRAMは？",
            "What runs on hotaru?",
            "What's the port?",
            "What is time?",
        ),
        *("My disk is failing, what do I do?", "When should I replace my SSD?", "What was my RAM in 2020?", "何時？"),
        *("What will my kernel be in 2099?", "俺のPCのCPUとは？", "メモリって何？", "What CPU do I have? " * 50),
    ],
    ids=lambda message: message[:40],
)
def test_what_only_looks_like_a_question_about_the_facts_is_declined(home, message):
    assert home.answer(message) == {"answered": False, "text": "", "facts": []}


@settings(max_examples=500)
@given(st.lists(st.sampled_from(VOCABULARY) | st.sampled_from(NAMES), min_size=1, max_size=7))
def test_any_jumble_of_known_words_is_answered_with_text_or_declined(home, words):
    answer = home.answer(" ".join(words))
    assert answer["answered"] == bool(answer["text"])
