"""`lkr ask`."""

import click

from collectors.errors import Failure
from collectors.terminal import json_option, say, say_json
from registry.client import Client


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--language", type=click.Choice(["ja", "en"]), help="Of the answer.  [default: the question's]")
@json_option
def ask(question: tuple[str, ...], language: str | None, as_json: bool) -> None:
    """Answer a question from stored facts, in Japanese or English.

    \b
      lkr ask "What CPU do I have?"
      lkr ask "俺のPC構成を教えて"

    What the facts do not answer is declined, with exit status 1.
    """
    reply = Client.from_settings().call("POST", "/v1/answer", {"question": " ".join(question), "language": language})
    if as_json:
        say_json(reply)
    elif reply["answered"]:
        say(reply["text"])
    if not reply["answered"]:
        raise Failure("The stored facts do not answer that.")
