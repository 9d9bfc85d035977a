"""What kind of sentence a text is, which tells what kind of question it can answer."""

import re

from registry.language.text import language_of
from registry.recall.terms import WORDS

TRAITS = ("question", "time", "number", "first_person", "second_person", "name", "japanese")
BY_MODEL = 1 << len(TRAITS)  # the one bit left, for a model's words in a chat

PATTERNS = {
    name: re.compile("|".join(words["patterns"][name] for words in WORDS.values()), re.ASCII)
    for name in WORDS["en"]["patterns"]
}
# In the middle of a sentence a capital starts a name, and so do katakana and a quotation mark.
NAME = re.compile(r"(?<=[a-z] )[A-Z][A-Za-z]+|[ァ-ヺー]{3,}|[\"“「『]")


def traits_of(text: str, folded: str, *, has_date: bool) -> int:
    """A bit for each of TRAITS."""
    found = {name: PATTERNS[name].search(folded) for name in TRAITS if name in PATTERNS}
    others = {"name": NAME.search(text), "time": has_date or found["time"], "japanese": language_of(text) == "ja"}
    present = found | others
    return sum(1 << bit for bit, name in enumerate(TRAITS) if present[name])
