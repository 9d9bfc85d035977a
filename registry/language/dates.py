"""Finds the days, months and years that a text names: 2026-06-10, last March, 去年の夏, 三日前."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

from registry.language.text import any_of, word_files
from registry.model.time import ticks

Unit = Literal["day", "week", "month", "season", "year"]

# A date with no year is taken from the twelve months that end this far ahead. Most talk is of the past.
MONTHS_AHEAD = 3

_WORDS = {language: words["dates"] for language, words in word_files(__package__).items()}
_EN, _JA = _WORDS["en"], _WORDS["ja"]
_MONTHS = {name: number for number, names in enumerate(_EN["months"], 1) for name in names}
_SEASONS = _EN["seasons"] | _JA["seasons"]
_RELATIVE = _EN["relative"] | _JA["relative"]
_UNITS = _EN["units"] | _JA["units"]
_KANJI_DIGITS = "〇一二三四五六七八九"


@dataclass(frozen=True)
class Period:
    start: date
    unit: Unit

    @property
    def end(self) -> date:
        """The first day after it."""
        return _shift(self.start, self.unit, 1).start if self.unit != "season" else _add_months(self.start, 3)

    def ticks(self) -> tuple[int, int]:
        """When it begins and ends in the local time zone, in microseconds since 1970."""
        start, end = (ticks(datetime.combine(day, time()).astimezone()) for day in (self.start, self.end))
        return start, end

    def __str__(self) -> str:
        """ISO 8601, as precise as the period is. A week or a season is an interval."""
        if self.unit in ("week", "season"):
            width = 10 if self.unit == "week" else 7
            return f"{self.start.isoformat()[:width]}/{(self.end - timedelta(1)).isoformat()[:width]}"
        return self.start.isoformat()[: {"day": 10, "month": 7, "year": 4}[self.unit]]


@dataclass(frozen=True)
class Mention:
    period: Period
    start: int
    end: int
    ticks: tuple[int, int]


def _add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, 1)


def _shift(today: date, unit: Unit, count: int) -> Period:
    if unit == "day":
        return Period(today + timedelta(count), unit)
    if unit == "week":
        return Period(today + timedelta(7 * count - today.weekday()), unit)
    return Period(_add_months(today, count) if unit == "month" else date(today.year + count, 1, 1), unit)


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if text in _EN["numbers"] or text == "元":
        return int(_EN["numbers"].get(text, 1))
    tens, ten, ones = text.rpartition("十")
    return (_KANJI_DIGITS.index(tens or "一") * 10 if ten else 0) + _KANJI_DIGITS.index(ones or "〇")


def _calendar(match: re.Match[str], today: date) -> Period:
    """Any mix of a year, a month or season, and a day."""
    part = {name: text for name, text in match.groupdict().items() if text}
    year = _number(part["year"]) + _JA["eras"].get(part.get("era"), 0) if "year" in part else None
    month = _SEASONS.get(part.get("season")) or _MONTHS.get(part.get("month", "")) or _number(part.get("month", "0"))
    if "relative" in part:
        base = _shift(today, *_RELATIVE[part["relative"]])
        year, month = base.start.year, base.start.month if base.unit == "month" else month
    if year and not month:
        return Period(date(year, 1, 1), "year")
    unit: Unit = "day" if "day" in part else "season" if "season" in part else "month"
    year = year or _likely_year(month, unit, _EN["directions"].get(part.get("direction")), today)
    return Period(date(year, month, _number(part.get("day", "1"))), unit)


def _likely_year(month: int, unit: Unit, direction: int | None, today: date) -> int:
    periods = [
        Period(date(today.year + offset, month, 1), "season" if unit == "season" else "month")
        for offset in (-2, -1, 0, 1)
    ]
    if direction == -1:
        return max(period.start.year for period in periods if period.end <= today)
    if direction == 1:
        return min(period.start.year for period in periods if period.start > today)
    if direction == 0:
        return next((period.start.year for period in periods if period.start <= today < period.end), today.year)
    return max(period.start.year for period in periods if period.start <= _add_months(today, MONTHS_AHEAD))


def _relative(match: re.Match[str], today: date) -> Period:
    return _shift(today, *_RELATIVE[match["relative"]])


def _ago(match: re.Match[str], today: date) -> Period:
    return _shift(today, _UNITS[match["unit"]], -_number(match["count"]))


def _english_weekday(match: re.Match[str], today: date) -> Period:
    ahead = _EN["weekdays"].index(match["weekday"]) - today.weekday()
    days = {-1: -(-ahead % 7 or 7), 0: ahead, 1: ahead % 7 or 7}[_EN["directions"][match["direction"]]]
    return Period(today + timedelta(days), "day")


def _japanese_weekday(match: re.Match[str], today: date) -> Period:
    return Period(_relative(match, today).start + timedelta(_JA["weekdays"].index(match["weekday"])), "day")


def _named(name: str, phrases: Iterable[str]) -> str:
    return f"(?P<{name}>{any_of(phrases)})"


def _relative_to(words: dict[str, list[object]], unit: Unit) -> str:
    return _named("relative", [phrase for phrase, (its_unit, _) in words.items() if its_unit == unit])


_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = r"(?:\d{1,3}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_ALONE = r"(?<![\d一二三四五六七八九十百千数何])"
_JA_DAY = rf"(?:の?(?P<day>{_COUNT})日(?![間前後]))"
_JA_REST = rf"(?:の?(?:(?P<month>{_COUNT})月{_JA_DAY}?|{_named('season', _JA['seasons'])}))"
_MONTH = rf"{_named('month', _MONTHS)}\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_SEASON = _named("season", _EN["seasons"])
_DIRECTION = _named("direction", _EN["directions"])
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|{_relative_to(_EN['relative'], 'year')})\b)"
_SINCE = r"(?:(?<=\bin )|(?<=\bsince )|(?<=\buntil )|(?<=\bduring )|(?<=\bbefore )|(?<=\bafter )|(?<=\bof ))"
_TOKEN = re.compile(r"[a-z]+|[^ a-z]")


class _Form:
    """A way to write a date. It is searched for only in text that has one of its cues, which is far quicker."""

    def __init__(self, cues: Iterable[str], pattern: str, read: Callable[[re.Match[str], date], Period] = _calendar):
        self.cues = frozenset(_TOKEN.findall(cue)[-1] for cue in cues)
        self.pattern = re.compile(pattern, re.ASCII)  # so that a Japanese letter next to a date is a word boundary
        self.read = read


# Where two match at one place, the earlier wins.
_FORMS = (
    _Form("-/.", rf"(?<![\w./-]){_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?![\d-]|\.\d)"),
    _Form("-/", rf"(?<![\w./-]){_YEAR}[-/](?P<month>0[1-9]|1[0-2])(?![\w-]|[./]\d)"),
    _Form(_MONTHS, rf"\b{_DAY} (?:of )?{_MONTH}{_OF_YEAR}"),
    _Form(_MONTHS, rf"\b{_DAY} (?:of )?(?!may (?:be|not|have)){_MONTH}"),
    _Form(_MONTHS, rf"\b{_MONTH} (?:the )?{_DAY}{_OF_YEAR}?"),
    _Form([*_MONTHS, *_EN["seasons"]], rf"\b(?:{_MONTH}|{_SEASON}){_OF_YEAR}"),
    _Form(_EN["directions"], rf"\b(?!this may){_DIRECTION} (?:{_MONTH}|{_SEASON}\b)"),
    _Form(_MONTHS, rf"\b{_SINCE}{_MONTH}"),
    _Form("90", rf"\b{_SINCE}{_YEAR}\b(?![-/.]\d)"),
    _Form(_EN["weekdays"], rf"\b{_DIRECTION} {_named('weekday', _EN['weekdays'])}\b", _english_weekday),
    _Form(["ago"], rf"\b(?P<count>\d{{1,3}}|{any_of(_EN['numbers'])}) {_named('unit', _EN['units'])} ago\b", _ago),
    _Form(_EN["relative"], rf"\b{_named('relative', _EN['relative'])}\b", _relative),
    _Form(_JA["eras"], rf"{_named('era', _JA['eras'])}(?P<year>{_COUNT}|元)年{_JA_REST}?"),
    _Form("年", rf"{_ALONE}{_YEAR}年(?![間前後代]){_JA_REST}?"),
    _Form(["月", *_JA["seasons"]], rf"{_relative_to(_JA['relative'], 'year')}{_JA_REST}"),
    _Form("日", rf"{_relative_to(_JA['relative'], 'month')}{_JA_DAY}"),
    _Form(
        "曜", rf"{_relative_to(_JA['relative'], 'week')}の?{_named('weekday', _JA['weekdays'])}日?", _japanese_weekday
    ),
    _Form("前", rf"{_ALONE}(?P<count>{_COUNT}){_named('unit', _JA['units'])}(?:ほど|くらい|ぐらい)?前", _ago),
    _Form("月", rf"{_ALONE}(?<!毎年)(?P<month>{_COUNT})月{_JA_DAY}?"),
    _Form(_JA["relative"], _named("relative", _JA["relative"]), _relative),
)


def find_dates(folded: str, today: date) -> list[Mention]:
    """The dates in folded text, in order. An order that cannot be known, as in 01/02/2024, is not guessed."""
    tokens = set(_TOKEN.findall(folded))
    forms = [form for form in _FORMS if not form.cues.isdisjoint(tokens)]
    matches = [(match, form.read) for form in forms for match in form.pattern.finditer(folded)]
    mentions: list[Mention] = []
    taken = 0
    for match, read in sorted(matches, key=lambda found: found[0].start()):
        if match.start() >= taken:
            taken = match.end()
            try:
                period = read(match, today)
                mentions.append(Mention(period, *match.span(), period.ticks()))
            except (ValueError, OverflowError):  # February 30
                continue
    return mentions
