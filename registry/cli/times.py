"""Times on the command line are the user's local time, unless they say otherwise."""

from datetime import datetime

import click

from registry.model.time import local_minute, typed_time


class LocalTime(click.ParamType[datetime]):
    name = "time"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            return typed_time(value)
        except ValueError:
            self.fail(f"{value!r} is not a time. Write the year first: 2026-06-10, or 2026-06-10 18:30.", param, ctx)


def local(timestamp: str) -> str:
    return local_minute(datetime.fromisoformat(timestamp))
