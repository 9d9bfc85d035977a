"""One question: finds the names and the date in it, reads it, and has it answered."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo

from registry.answer.clock import tell_clock, zone_of
from registry.answer.directory import Span, Subject, View, is_machine, is_only_model
from registry.answer.kinds import tell
from registry.answer.reading import Reading, read
from registry.answer.reading.cover import Word, cover
from registry.answer.reading.lexicon import END, GRAMMAR, MACHINE_WORDS, units_of
from registry.answer.reply import Reply
from registry.answer.writing import Writer
from registry.language.dates import Period, find_dates
from registry.language.text import fold, language_of
from registry.model.answer import Answer, Question
from registry.model.time import TICK, now

MOST_NAMES, MOST_BEARERS = 4, 20
_DATE = "0date0"  # stands for a date among the units


class Attempt:
    def __init__(self, view: View, question: Question) -> None:
        self._view = view
        self._question = question
        self._zone: tzinfo | None = None
        self._period: Period | None = None
        self._has_year = False

    async def answer(self) -> Answer | None:
        owner = await self._view.owner()
        self._zone = zone_of(owner.entity if owner else None)
        folded = fold(self._question.question)
        dates = find_dates(folded, now().astimezone(self._zone).date())
        if len(dates) == 1:
            [mention] = dates
            self._period, self._has_year = (
                mention.period,
                bool(re.search(r"\d{4}", folded[mention.start : mention.end])),
            )
            if answer := await self._try(f"{folded[: mention.start]} {_DATE} {folded[mention.end :]}", owner):
                return answer
            self._period = None  # it may be part of a name
        return await self._try(folded, owner)

    async def _try(self, text: str, owner: Subject | None) -> Answer | None:
        units = [*units_of(text), END]
        given = {units.index(_DATE): (units.index(_DATE) + 1, Word({"date": ""}))} if self._period else {}
        for spans in _choices(self._view.directory.named_in(units), units):
            named = [[await self._view.subject(listing) for listing in bearers[:MOST_BEARERS]] for *_, bearers in spans]
            by_model = sum(is_only_model(bearers[0], units[start:end]) for start, end, bearers in spans)
            for subjects in [[s for bearers in named for s in bearers]] if named else await self._unnamed(owner, units):
                names = {start: (end, Word({"named": ""})) for start, end, _ in spans}
                words = cover(units, given | names, [subject.words for subject in subjects], self._view.directory.types)
                is_plain_thing = bool(named) and not any(is_machine(subject.listing) for subject in subjects)
                reading = words and read(words, last_word_will_do=is_plain_thing)
                if reading and by_model == len(spans) > 0 and not reading.has("own", "mine"):
                    continue  # a question about that model, which need not be about the owner's
                if reading and (answer := await self._reply(reading, named, [] if named else subjects)):
                    return answer
        return None

    async def _unnamed(self, owner: Subject | None, units: list[str]) -> list[list[Subject]]:
        """ "My name" is the owner's, and "my PC's name" is not."""
        if any(MACHINE_WORDS.starting(units, start) for start in MACHINE_WORDS.starts(units)):
            machine = await self._view.own_machine()
            return [[machine] if machine else [], *([[owner]] if owner and {"on", "で"} & set(units) else [])]
        return [[owner] if owner else []]

    async def _reply(self, reading: Reading, named: list[list[Subject]], unnamed: list[Subject]) -> Answer | None:
        language = self._question.language or (
            "ja" if reading.has("language") else language_of(self._question.question)
        )
        writer = Writer(language, self._zone)
        if not reading.asked and not named and tell_clock(writer, reading, self._period):
            return writer.answer()
        times = self._times(reading)
        if times is None or (not reading.asked and reading.has("clock") and not reading.has("change")):
            return None
        as_of, since = times
        if as_of:
            writer.as_of = as_of
            named = [[await self._view.subject(s.listing, as_of) for s in bearers] for bearers in named]
            unnamed = [await self._view.subject(subject.listing, as_of) for subject in unnamed]
        return writer.answer() if await tell(Reply(self._view, reading, writer, named, unnamed, since)) else None

    def _times(self, reading: Reading) -> tuple[datetime | None, datetime | None] | None:
        """The past moment that is asked about, or else from when. None if it is the future."""
        if (period := self._period) is None:
            return None, None
        if self._start(period.start) > now() and not self._has_year and reading.has("past", "since"):
            day = period.start - timedelta((period.start.month, period.start.day) == (2, 29))
            period = replace(period, start=day.replace(year=day.year - 1))
        start, end = self._start(period.start), self._start(period.end)
        if start > now():
            return None
        if reading.has("before"):
            return start - TICK, None
        if reading.has("since", "change"):
            return None, start
        return (end - TICK if end <= now() else None), None

    def _start(self, day: date) -> datetime:
        return datetime.combine(day, time(), self._zone).astimezone(self._zone)


def _choices(spans: list[Span], units: list[str]) -> Iterator[list[Span]]:
    """Which of the names are meant as names. A thing may be called "backup" or "GPU"."""
    sure = [span for span in spans if units[span[0] : span[1]] not in GRAMMAR]
    if len(spans) <= MOST_NAMES:
        yield sure
        yield from ([span] for span in spans if [span] != sure)
        if sure:
            yield []
