"""Sorts the owner's turns of an imported chat into what lasts and what is passing talk, and reads likely facts."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import get_args

from registry.enrich.sensitivity import is_secret, sensitivity_of
from registry.language.text import both_ends, fold, language_of, sentences, word_files
from registry.model.chat import Kept, NewChat, Sorting
from registry.model.imports import FactRow, NewNote
from registry.model.memory import OWNER_SUBJECT, Category, Statement
from registry.model.names import MAX_TEXT_CHARACTERS, Language

CATEGORIES: tuple[Category, ...] = get_args(Category)
_SUREST_FIRST: tuple[Category, ...] = ("decision", "work_history", "life_experience", "project", "profile")
FEWEST_WORDS = 4

Sortable = NewChat | NewNote | FactRow

_WORDS = word_files(__package__)
_ANOTHER = re.compile("|".join(words["model"]["another"] for words in _WORDS.values()))
_CREDENTIAL = re.compile(r"(?<![\w!#$%&*@-])(?=[A-Za-z_-]{0,40}[\d!#$%&*@])[\w!#$%&*@-]{4,}", re.ASCII)
_FENCED = re.compile(r"(?s)```.*?(?:```|\Z)")
_QUOTED = re.compile(r'「[^」]{7,}」|"[^"\n]{14,}"|“[^”]{14,}”')
_CODE_LINE = re.compile(
    r"""(?am)^(?:[>\[$#]|\s{2}|\t|.*(?:[{}]|[=!<>]=|[a-z]\((?:["')]|[ -~]{0,80}\)(?![^ -~]))|</\w|\wError|;$)).*"""
)


@cache
def _pattern(language: Language, name: str) -> re.Pattern[str]:
    return re.compile("|".join(_WORDS[language]["sorting"][name]) or "(?!)")


def _statements(text: str) -> Iterator[tuple[Language, str]]:
    """What the writer says in their own voice: no code, quotation, supposition or question."""
    prose = _QUOTED.sub(" ", _CODE_LINE.sub("", both_ends(_FENCED.sub("\n", text), 1000)))
    said = list(sentences(unicodedata.normalize("NFKC", prose).replace("’", "'")))
    languages = list(map(language_of, said))
    foreign = [place for place, one in enumerate(said) if _pattern(languages[place], "not_own").search(one.lower())]
    if foreign:  # a request that ends the message is about what comes before it
        said = said[: foreign[0]] if foreign[0] < len(said) - 1 or ":" in said[-1] else []
    for language, sentence in zip(languages, said, strict=False):
        premise = _pattern(language, "premise").match(sentence.lower())
        stated = sentence[: premise.end()] if premise else sentence
        if not _pattern(language, "question").search(stated.lower()):
            yield language, stated


def category_of(text: str) -> Category | None:
    """None for passing talk."""
    stated = [(language, sentence.lower()) for language, sentence in _statements(text)]
    lasting = [(language, sentence) for language, sentence in stated if not _pattern(language, "talk").search(sentence)]
    for category in _SUREST_FIRST:
        # What is decided or worked on is often told in the same breath as a word to the chatbot.
        candidates = stated if category in ("decision", "work_history") else lasting
        if any(_pattern(language, category).search(sentence) for language, sentence in candidates):
            return category
    if _pattern(language_of(text), "trouble").search(both_ends(text).lower()):
        return None
    for language, sentence in lasting:
        is_long_enough = language == "ja" or len(sentence.split()) >= FEWEST_WORDS
        if is_long_enough and not sentence.endswith("?") and _pattern(language, "own").search(sentence):
            if _pattern(language, "past").search(sentence):
                return "life_experience"
            return "project" if _pattern(language, "equipment").search(sentence) else "profile"
    return None


def is_about_another(folded: str) -> bool:
    return bool(_ANOTHER.search(folded))


def claims_in(text: str) -> list[Statement]:
    found: dict[str, str] = {}
    for language, sentence in _statements(text):
        if not is_about_another(fold(sentence)):
            for key, patterns in _WORDS[language]["sorting"]["claims"].items():
                if match := next(filter(None, (re.search(pattern, sentence) for pattern in patterns)), None):
                    found[key] = match[1]
    return [Statement(OWNER_SUBJECT, key, value) for key, value in found.items()]


def sort(item: Sortable) -> Sorting:
    if isinstance(item, FactRow):
        return Sorting(
            [], isinstance(item.value, str | int) and is_secret(fold(f"{item.key.replace('_', ' ')}: {item.value}"))
        )
    if isinstance(item, NewNote):
        return Sorting([], is_secret(fold(f"{item.title}\n{item.text}")))
    secrets = [text for text in (item.title, *(turn.text for turn in item.turns)) if is_secret(fold(text))]
    # A turn may hold a bare password that only another turn names as one.
    naming = (sentence for text in secrets for sentence in sentences(text) if is_secret(fold(sentence)))
    credentials = {word for sentence in naming for word in _CREDENTIAL.findall(sentence)}
    own = (turn for turn in item.turns if not turn.model and len(turn.text) <= MAX_TEXT_CHARACTERS)
    kept = [
        Kept(
            turn.id,
            category,
            "secret"
            if credentials and credentials.intersection(_CREDENTIAL.findall(turn.text))
            else sensitivity_of(turn.text),
        )
        for turn in own
        if (category := category_of(turn.text))
    ]
    return Sorting(kept, bool(secrets))
