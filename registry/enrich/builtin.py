"""The analyser that needs no model: a title, a summary, keywords, dates and the language."""

import re
import unicodedata
from collections import Counter
from datetime import date
from itertools import islice

from registry.enrich.statements import claims_in
from registry.language.dates import find_dates
from registry.language.text import HIRAGANA, KANJI, KATAKANA, fold, language_of, sentences, shorten, word_files
from registry.model.memory import BUILTIN, Analysis, Event

MOST_TAGS = 8
MOST_EVENTS = 20
SUMMARY_LENGTH = 200

_WORDS = word_files(__package__)
_COMMON = frozenset(word for words in _WORDS.values() for word in words["common"].split())
_MARKUP = re.compile(r"^(?:#{1,6}|[-*>]|\d+\.)\s+|\*\*|`")
_LATIN = "A-Za-zÀ-ÖØ-öø-ɏ"
# Japanese has no spaces, but its nouns are mostly runs of one script. A lone kanji is a noun if a particle follows.
_KEYWORD = re.compile(
    rf"(?<![\d/{_LATIN}])[{_LATIN}](?:['’._-]?[\d{_LATIN}]){{0,39}}[+#]{{0,2}}"
    rf"|[{KATAKANA}]{{2,30}}"
    rf"|(?<![\d{KANJI}])(?:[{KANJI}]{{2,12}}|[{KANJI}](?=[がをはのにでともへ]|[^{HIRAGANA}]|$))"
)
_COUNTED = re.compile("[一二三四五六七八九十百千万数何]+[年月日時分回人個台度歳]")


def analyze(text: str, said_on: date, *, is_from_chat: bool = False) -> Analysis:
    """`said_on` is the day that "yesterday" counts from."""
    language = language_of(text)
    lead = [_MARKUP.sub("", sentence) for sentence in islice(sentences(text), 5)]
    title = next((sentence for sentence in lead if any(map(str.isalnum, sentence))), lead[0] if lead else "")
    return Analysis(
        title=shorten(title, _WORDS[language]["title_length"]).rstrip("。.") or title[:1] or "…",
        summary=shorten(("" if language == "ja" else " ").join(lead), SUMMARY_LENGTH),
        tags=keywords(text),
        language=language,
        timeline=_timeline(text, said_on),
        claims=claims_in(text) if is_from_chat else [],
        analyzer=BUILTIN,
    )


def keywords(text: str) -> list[str]:
    """Words by how often they occur. Names, which have capitals or digits or are katakana, count for more."""
    scores: Counter[str] = Counter()
    for word in _KEYWORD.findall(unicodedata.normalize("NFKC", text)):
        tag = word.lower().replace("’", "'")
        if tag in _COMMON or _COUNTED.match(tag) or (word.isascii() and len(word) < 3 and not word.isupper()):
            continue
        is_name = word != word.lower() or any(map(str.isdigit, word)) or "ァ" <= word[0] <= "ヺ"
        scores[tag.removesuffix("'s")] += 3 if is_name else 2 if len(word) > 1 else 1
    return [tag for tag, _ in scores.most_common(MOST_TAGS)]


def _timeline(text: str, said_on: date) -> list[Event]:
    events = (
        Event(str(mention.period), shorten(sentence, SUMMARY_LENGTH))
        for sentence in sentences(text)
        for mention in find_dates(fold(sentence), said_on)
    )
    return list(islice(events, MOST_EVENTS))
