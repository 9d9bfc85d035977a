"""Times on the command line are the user's local time, unless they say otherwise."""

import re
from datetime import datetime

import click


class LocalTime(click.ParamType[str]):
    name = "time"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = value.strip()
        if day := re.fullmatch(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?)日?)?)?[年月]?([ T].+)?", text):
            text = f"{day[1]}-{int(day[2] or 1):02}-{int(day[3] or 1):02}{day[4] or ''}"
        try:
            return datetime.fromisoformat(text).astimezone().isoformat()
        except (ValueError, OverflowError):
            self.fail(f"{value!r} is not a time. Write the year first: 2026-06-10, or 2026-06-10 18:30.", param, ctx)


def local(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone().isoformat(" ", "minutes")[:16]
