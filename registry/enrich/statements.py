"""What a writer states in their own voice, and the likely facts in it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from registry.language.text import both_ends, fold, language_of, sentences, word_files
from registry.model.memory import OWNER_SUBJECT, Statement
from registry.model.names import Language

_WORDS = word_files(__package__)
_ANOTHER = re.compile("|".join(words["model"]["another"] for words in _WORDS.values()))
_FENCED = re.compile(r"(?s)```.*?(?:```|\Z)")
_QUOTED = re.compile(r'「[^」]{7,}」|"[^"\n]{14,}"|“[^”]{14,}”')
_CODE_LINE = re.compile(
    r"""(?am)^(?:[>\[$#]|\s{2}|\t|.*(?:[{}]|[=!<>]=|[a-z]\((?:["')]|[ -~]{0,80}\)(?![^ -~]))|</\w|\wError|;$)).*"""
)


@cache
def pattern(language: Language, name: str) -> re.Pattern[str]:
    return re.compile("|".join(_WORDS[language]["sorting"][name]) or "(?!)")


def statements(text: str) -> Iterator[tuple[Language, str]]:
    """What the writer says in their own voice: no code, quotation, supposition or question."""
    prose = _QUOTED.sub(" ", _CODE_LINE.sub("", both_ends(_FENCED.sub("\n", text), 1000)))
    said = list(sentences(unicodedata.normalize("NFKC", prose).replace("’", "'")))
    languages = list(map(language_of, said))
    foreign = [place for place, one in enumerate(said) if pattern(languages[place], "not_own").search(one.lower())]
    if foreign:  # a request that ends the message is about what comes before it
        said = said[: foreign[0]] if foreign[0] < len(said) - 1 or ":" in said[-1] else []
    for language, sentence in zip(languages, said, strict=False):
        premise = pattern(language, "premise").match(sentence.lower())
        stated = sentence[: premise.end()] if premise else sentence
        if not pattern(language, "question").search(stated.lower()):
            yield language, stated


def is_about_another(folded: str) -> bool:
    return bool(_ANOTHER.search(folded))


def claims_in(text: str) -> list[Statement]:
    found: dict[str, str] = {}
    for language, sentence in statements(text):
        if not is_about_another(fold(sentence)):
            for key, patterns in _WORDS[language]["sorting"]["claims"].items():
                if match := next(filter(None, (re.search(pattern, sentence) for pattern in patterns)), None):
                    found[key] = match[1]
    return [Statement(OWNER_SUBJECT, key, value) for key, value in found.items()]
