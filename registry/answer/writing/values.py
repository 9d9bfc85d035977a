"""Stored values and names as people read them, and as text that means nothing to Markdown or a terminal."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any

import msgspec

from collectors.units import size_of_fact
from registry.answer.reading.attributes import concept_name, concept_of
from registry.language.text import language_of, shorten, word_files
from registry.model.names import Language

LONGEST_VALUE = 1000
WORDS = word_files(__package__)

_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&]|(?<!\w)_|_(?!\w)|^[#+=-](?!\d)|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )")


@lru_cache(2048)
def plain(text: str) -> str:
    line = "".join(character if character.isprintable() else " " for character in text[: 20 * LONGEST_VALUE])
    return _MARKDOWN.sub(r"\\\g<0>", shorten(line, LONGEST_VALUE))


def unescaped(markdown: str) -> str:
    """What `plain` gave, for a place that is not Markdown."""
    return re.sub(r"\\(.)", r"\1", markdown) if "\\" in markdown else markdown


def day_in(language: Language, day: date) -> str:
    return str(WORDS[language]["wording"]["date"].format(day=day))


def value_in(language: Language, label: str, value: Any, unit: str | None = None) -> str:
    """`label` is the fact's key, whose ending tells a number's unit."""
    words = WORDS[language]
    if unit:
        return f"{value_in(language, '', value)} {plain(unit)}"
    if isinstance(value, bool):
        return str(words["values"][str(value).lower()])
    if isinstance(value, int | float):
        return _number(words["units"], label, value)
    if isinstance(value, list) and value and not any(isinstance(item, list | dict) for item in value):
        return shorten(
            words["wording"]["comma"].join(value_in(language, "", item) for item in value[:100]), 2 * LONGEST_VALUE
        )
    if not isinstance(value, str) or not value.strip():
        return plain(msgspec.json.encode(value).decode())
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        with suppress(ValueError):
            return day_in(language, date.fromisoformat(value))
    return str(words["values"].get(value, plain(value))) if label in ("disk.kind", "disk.health") else plain(value)


def _number(units: dict[str, str], label: str, number: float) -> str:
    if label.endswith("_bytes") and 0 <= number < 10**21:
        return size_of_fact(label, number)
    return next((form.format(number) for ending, form in units.items() if label.endswith(ending)), str(number))


def label_in(language: Language, key: str, labels: list[str]) -> str:
    """The owner's own word if there is one in the language, then a common one, and else the key."""
    if known := WORDS[language]["labels"].get(key):
        return str(known)
    if language == "en" and key.isascii():
        return plain(re.sub(r"[_.-]+", " ", key))
    if own := next((label for label in (*labels, key) if language_of(label) == language), None):
        return plain(own)
    return concept_name(concept, language) if (concept := concept_of(key, *labels)) else plain(key.replace("_", " "))
