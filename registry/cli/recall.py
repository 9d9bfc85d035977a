"""`lkr recall` and `lkr context`."""

from collections.abc import Callable
from typing import Any

import click

from collectors.errors import Failure
from collectors.terminal import json_option, say, say_json
from registry.cli.times import LocalTime, local
from registry.client import Client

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


def _search(path: str, field: str, show: Callable[[Any], str], as_json: bool, **options: Any) -> None:
    body = {name: value for name, value in options.items() if value is not None}
    reply = Client.from_settings().call("POST", path, body | {"query": " ".join(options["query"])})
    if as_json:
        say_json(reply)
    elif reply["notice"]:
        say(f"By keywords alone. {reply['notice']}" if reply["method"] == "keywords" else reply["notice"], err=True)
    if not reply[field]:
        advice = "" if options["min_score"] == 0 else " --min-score 0 shows the nearest anyway."
        raise Failure(f"Nothing relevant is stored.{advice}")
    if not as_json:
        say(show(reply[field]))


def _describe(hit: dict[str, Any]) -> str:
    whose = hit["model"] and f"({hit['model']}'s words)"
    heading = "  ".join(filter(None, (f"{hit['score']:.2f}", hit["id"], local(hit["at"])[:10], hit["origin"], whose)))
    return "\n      ".join([heading, *filter(str.strip, hit["text"].splitlines())])


@click.command()
@_search_options
def recall(**options: Any) -> None:
    """Find the memories, passages and facts that are relevant.

    \b
      lkr recall "When do we deploy?"
      lkr recall 去年の夏の旅行

    If there are none, the exit status is 1.
    """
    _search("/v1/recall", "hits", lambda hits: "\n".join(map(_describe, hits)), **options)


@click.command()
@click.option("--max-bytes", type=int, default=4096, show_default=True)
@_search_options
def context(**options: Any) -> None:
    """Print what is relevant as a block for a model's prompt."""
    _search("/v1/context", "text", str, **options)
