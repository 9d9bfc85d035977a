"""`lkr recall` and `lkr context`."""

from collections.abc import Callable
from typing import Any

import click

from collectors.errors import Failure
from collectors.terminal import json_option, say, say_json
from registry.cli.times import LocalTime
from registry.client import Client
from registry.model.recall import Context, Hit, Hits

_OPTIONS = (
    click.argument("query", nargs=-1, required=True),
    click.option("--namespace", help="Only from this namespace."),
    click.option("--kind", type=click.Choice(["memory", "passage", "fact"]), help="Only of this kind."),
    click.option("--tag", help="Only memories with this tag."),
    click.option("--thread", "thread_id", help="Also the memories of this chat thread."),
    click.option("--since", type=LocalTime(), help="Only what is dated this time or later."),
    click.option("--until", type=LocalTime(), help="Only what is dated before this time."),
    click.option("--limit", type=int, default=10, show_default=True),
    click.option("--min-score", type=float, help="0 turns the relevance gate off.  [default: 0.5]"),
    json_option,
)


def _search_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _show(reply: Hits | Context, text: str, as_json: bool, min_score: float | None) -> None:
    if as_json:
        say_json(reply)
    elif reply.notice:
        say(f"By keywords alone. {reply.notice}" if reply.method == "keywords" else reply.notice, err=True)
    if not text:
        advice = "" if min_score == 0 else " --min-score 0 shows the nearest anyway."
        raise Failure(f"Nothing relevant is stored.{advice}")
    if not as_json:
        say(text)


def _describe(hit: Hit) -> str:
    whose = hit.model and f"({hit.model}'s words)"
    heading = "  ".join(filter(None, (f"{hit.score:.2f}", hit.id, str(hit.at.astimezone().date()), hit.origin, whose)))
    return "\n      ".join([heading, *filter(str.strip, hit.text.splitlines())])


@click.command()
@_search_options
def recall(query: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find the memories, passages and facts that are relevant.

    \b
      lkr recall "When do we deploy?"
      lkr recall 去年の夏の旅行

    If there are none, the exit status is 1.
    """
    found = Client.from_settings().recall(" ".join(query), **options)
    _show(found, "\n".join(map(_describe, found.hits)), as_json, options["min_score"])


@click.command()
@click.option("--max-bytes", type=int, default=4096, show_default=True)
@_search_options
def context(query: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Print what is relevant as a block for a model's prompt."""
    block = Client.from_settings().context(" ".join(query), **options)
    _show(block, block.text, as_json, options["min_score"])
