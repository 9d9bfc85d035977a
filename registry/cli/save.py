"""`lkr save`."""

import sys
from typing import Any

import click

from collectors.errors import Failure, Refused
from collectors.terminal import json_option, say, say_json
from registry.cli.times import LocalTime
from registry.client import Client


@click.command()
@click.argument("text", nargs=-1)
@click.option("--namespace", default="default", show_default=True)
@click.option("--at", "occurred_at", type=LocalTime(), help="When it happened, such as 2026-06-10.")
@click.option("--id", "external_id", help="Your own id. Saving it again with the same text adds nothing.")
@json_option
def save(text: tuple[str, ...], as_json: bool, **fields: Any) -> None:
    """Remember a text, exactly as given.

    \b
      lkr save "We deploy only on Tuesdays."
      lkr save < note.md
    """
    if not text and sys.stdin.isatty():
        raise click.UsageError("Give the text as an argument, or on standard input.")
    content = sys.stdin.buffer.read().decode("utf-8-sig") if text in ((), ("-",)) else " ".join(text)
    if not content.strip():
        raise Failure("There is no text to save.")
    client = Client.from_settings()
    memory = client.save(content, **fields)
    try:
        if client.memory(memory.id).text != memory.text:
            raise Failure(f"Reading {memory.id} back gave another text.")
    except Refused:
        if memory.sensitivity != "secret":  # which only the owner may read back
            raise
    if as_json:
        say_json(memory)
    else:
        secret = " It looks like a secret, so only the owner can read it." if memory.sensitivity == "secret" else ""
        say(f"Saved {memory.id}.{secret} {memory.notice or ''}".rstrip())
