"""How every command writes to a terminal and ends."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
import msgspec

from collectors.errors import Failure

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(text: str, *, err: bool = False) -> None:
    """Print text, less anything in it that a terminal would obey."""
    click.echo(CONTROL_CHARACTERS.sub("", text), err=err)


def say_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def report(value: object, text: str, as_json: bool) -> None:
    if as_json:
        say_json(value)
    else:
        say(text)


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = ((cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _width(text: str) -> int:
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except Failure as error:
        say(str(error), err=True)
        raise SystemExit(error.exit_status) from None
    except BrokenPipeError:
        raise  # click ends quietly on this
    except OSError as error:
        say(f"Cannot use {error.filename or 'a file'}: {error.strerror}.", err=True)
        raise SystemExit(1) from None
    except UnicodeError:
        say("The input is not UTF-8 text.", err=True)
        raise SystemExit(1) from None
