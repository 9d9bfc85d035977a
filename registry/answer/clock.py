"""Answers about the date and the time, which a model cannot know."""

from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from registry.answer.reading import Reading
from registry.answer.writing import Writer
from registry.answer.writing.values import day_in, plain
from registry.language.dates import Period
from registry.model.knowledge import EntityWithFacts
from registry.model.time import now

_ALLOWED = {
    *("clock", "date", "now", "definite", "ask", "what", "which", "when", "verb", "filler", "language", "comma", "and"),
    *("of", "past", "mine", "incoming", "definition", "run", "this", "preposition"),
}


def zone_of(owner: EntityWithFacts | None) -> tzinfo | None:
    """The owner's `timezone` fact. None is the service's own zone."""
    for key in ("timezone", "time_zone", "tz"):
        if owner and key in owner.facts:
            try:
                return ZoneInfo(str(owner.facts[key].value))
            except (ZoneInfoNotFoundError, ValueError, OSError):
                return None
    return None


def tell_clock(writer: Writer, reading: Reading, period: Period | None) -> bool:
    """ "What time?" may be about anything, so the question must say "now", "it" or which day."""
    moment = now().astimezone(writer.zone)
    is_now = period is None or period.start <= moment.date() < period.end
    asked = reading.marks.get("clock", "date" if period and reading.has("what") and period.unit == "day" else None)
    if asked is None or not reading.marks.keys() <= _ALLOWED or not (period or reading.has("now", "definite")):
        return False
    if period is None and reading.has("past") and not reading.has("now"):
        return False
    if (period and period.unit not in ("day", asked)) or (not is_now and asked not in ("date", "weekday")):
        return False
    day = moment.date() if is_now or period is None else period.start
    parts = {"day": day_in(writer.language, day), "weekday": writer.words["wording"]["weekdays"][day.weekday()]}
    if asked == "time":
        writer.add(writer.say("time", time=f"{moment:%H:%M}", zone=plain(moment.tzname() or ""), **parts))
    else:
        writer.add(writer.say("today" if is_now else "other_day", **parts))
    return True
