"""Sorts the owner's turns of an imported chat into what lasts and what is passing talk."""

import re
from typing import get_args

from registry.enrich.sensitivity import is_secret, sensitivity_of
from registry.enrich.statements import pattern, statements
from registry.language.text import both_ends, fold, language_of, sentences
from registry.model.chat import Kept, NewChat, Sorting
from registry.model.imports import FactRow, NewNote
from registry.model.memory import Category
from registry.model.names import MAX_TEXT_CHARACTERS

CATEGORIES: tuple[Category, ...] = get_args(Category)
_SUREST_FIRST: tuple[Category, ...] = ("decision", "work_history", "life_experience", "project", "profile")
FEWEST_WORDS = 4

Sortable = NewChat | NewNote | FactRow

_CREDENTIAL = re.compile(r"(?<![\w!#$%&*@-])(?=[A-Za-z_-]{0,40}[\d!#$%&*@])[\w!#$%&*@-]{4,}", re.ASCII)


def category_of(text: str) -> Category | None:
    """None for passing talk."""
    stated = [(language, sentence.lower()) for language, sentence in statements(text)]
    lasting = [(language, sentence) for language, sentence in stated if not pattern(language, "talk").search(sentence)]
    for category in _SUREST_FIRST:
        # What is decided or worked on is often told in the same breath as a word to the chatbot.
        candidates = stated if category in ("decision", "work_history") else lasting
        if any(pattern(language, category).search(sentence) for language, sentence in candidates):
            return category
    if pattern(language_of(text), "trouble").search(both_ends(text).lower()):
        return None
    for language, sentence in lasting:
        is_long_enough = language == "ja" or len(sentence.split()) >= FEWEST_WORDS
        if is_long_enough and not sentence.endswith("?") and pattern(language, "own").search(sentence):
            if pattern(language, "past").search(sentence):
                return "life_experience"
            return "project" if pattern(language, "equipment").search(sentence) else "profile"
    return None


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
