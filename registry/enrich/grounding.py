"""Keeps, of what a model said about a text, only what is well formed and what the text supports."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

import msgspec

from registry.enrich.builtin import MOST_EVENTS, MOST_TAGS, SUMMARY_LENGTH
from registry.enrich.sensitivity import could_be_secret
from registry.enrich.statements import is_about_another
from registry.language.text import fold, language_of, sentences, shorten, word_files
from registry.model.memory import OWNER_SUBJECT, SENSITIVITIES, Analysis, Event, Sensitivity, Statement

T = TypeVar("T")

MOST_ITEMS = 50
NAME_LENGTH, TAG_LENGTH = 100, 40

_WORDS = word_files(__package__)
_SELF = frozenset(word for words in _WORDS.values() for word in words["model"]["self"])
_OWNER = frozenset(word for words in _WORDS.values() for word in words["model"]["owner"])
_NEGATION, _CLAUSE_END = (
    re.compile("|".join(words["model"][name] for words in _WORDS.values())) for name in ("negation", "clause_end")
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Finding:
    analysis: Analysis
    sensitivity: Sensitivity


def _line(value: Any, limit: int) -> str:
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
    return shorten(_UNPRINTABLE.sub(" ", str(value)), limit) if is_text else ""


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        return re.split("[,、]", value)[:MOST_ITEMS]
    return value[:MOST_ITEMS] if isinstance(value, list) else []


def _lines(value: Any, limit: int) -> list[str]:
    lines = (_line(item.get("name") if isinstance(item, dict) else item, limit) for item in _items(value))
    return [line for line in lines if any(map(str.isalnum, line))]


def _records(value: Any, *fields: str) -> list[list[str]]:
    records = (
        [_line(item.get(name), NAME_LENGTH) for name in fields] for item in _items(value) if isinstance(item, dict)
    )
    return [record for record in records if all(record)]


def _is_in(words: str, folded: str) -> bool:
    """Ann is not in "planning", but 東京 is in 東京都."""
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(fold(words))}(?![a-z0-9])", folded))


def _is_date(text: str) -> bool:
    try:
        return bool(re.fullmatch("[0-9]{4}(-[0-9]{2}){0,2}", text) and date.fromisoformat(f"{text}-01-01"[:10]))
    except ValueError:
        return False


def supported(reply: dict[str, Any], text: str, speaker: str | None) -> Finding:
    folded, language = " ".join(fold(text).split()), language_of(text)
    author = OWNER_SUBJECT if speaker is None or fold(speaker) in _SELF | _OWNER else speaker

    def in_language(words: str) -> str:
        return words if language_of(words) == language or _is_in(words, folded) else ""

    def names(field: str) -> list[str]:
        found = _lines(reply.get(field), NAME_LENGTH)
        return [
            name for name in found if fold(name) not in _SELF | _OWNER and (name == speaker or _is_in(name, folded))
        ]

    def statements(field: str) -> list[Statement]:
        stated = [Statement(*parts) for parts in _records(reply.get(field), "subject", "predicate", "object")]
        for statement in stated:
            subject = fold(statement.subject)
            statement.subject = (
                author if subject in _SELF else OWNER_SUBJECT if subject in _OWNER else statement.subject
            )
        return [statement for statement in stated if _is_stated(statement, text, author)]

    events = _records(reply.get("timeline"), "date", "text")
    analysis = Analysis(
        title=in_language(_line(reply.get("title"), _WORDS[language]["title_length"])),
        summary=in_language(_line(reply.get("summary"), SUMMARY_LENGTH)),
        tags=[fold(tag).lstrip("#") for tag in _lines(reply.get("tags"), TAG_LENGTH) if in_language(tag)],
        timeline=[
            Event(day, what) for day, what in events if _is_date(day) and day[:4] in folded and in_language(what)
        ],
        people=names("people"),
        places=names("places"),
        claims=statements("claims"),
        relations=statements("relations"),
    )
    level = _line(reply.get("sensitivity"), TAG_LENGTH).lower()
    if level == "secret" and not could_be_secret(folded):  # a very small model says so of everything
        level = "sensitive"
    return Finding(analysis, next((known for known in SENSITIVITIES if known == level), "normal"))


def _is_stated(statement: Statement, text: str, author: str) -> bool:
    """A clause has the object, it is about the subject, and a "not" in it has not been lost."""
    if fold(statement.subject) == fold(statement.object):
        return False
    is_denial = bool(_NEGATION.search(fold(f"{statement.predicate.replace('_', ' ')} {statement.object}")))
    is_named = False
    for clause in (clause for sentence in sentences(text) for clause in _CLAUSE_END.split(fold(sentence))):
        is_named = is_named or (statement.subject != OWNER_SUBJECT and _is_in(statement.subject, clause))
        is_about = not is_about_another(clause) if statement.subject == author else is_named
        if is_about and _is_in(statement.object, clause) and bool(_NEGATION.search(clause)) == is_denial:
            return True
    return False


def _distinct(items: Iterable[T], most: int, key: Callable[[T], Hashable]) -> list[T]:
    firsts: dict[Hashable, T] = {}
    for item in items:
        firsts.setdefault(key(item), item)
    return list(firsts.values())[:most]


def joined(findings: Sequence[Finding], builtin: Analysis, analyzer: str) -> Finding:
    """One finding from those of a text's parts."""
    parts = [finding.analysis for finding in findings]

    def of_all(field: str, most: int = MOST_ITEMS) -> list[Any]:
        items = (item for part in parts for item in getattr(part, field))
        return _distinct(items, most, lambda item: fold(repr(item)))

    # Dates that the rules read are exact, so the model only adds those that they do not know.
    unknown = [
        event for event in of_all("timeline") if all(event.date[:4] != known.date[:4] for known in builtin.timeline)
    ]
    summary = " ".join(_distinct(filter(None, (part.summary for part in parts)), MOST_ITEMS, fold))
    analysis = msgspec.structs.replace(
        builtin,
        title=(parts and parts[0].title) or builtin.title,
        summary=shorten(summary, 3 * SUMMARY_LENGTH) or builtin.summary,
        tags=of_all("tags", MOST_TAGS * min(len(parts), 3)) or builtin.tags,
        timeline=(builtin.timeline + unknown)[:MOST_EVENTS],
        analyzer=analyzer,
        claims=_distinct([*builtin.claims, *of_all("claims")], MOST_ITEMS, lambda claim: fold(repr(claim))),
        **{field: of_all(field) for field in ("people", "places", "relations")},
    )
    return Finding(
        analysis, max((finding.sensitivity for finding in findings), key=SENSITIVITIES.index, default="normal")
    )
