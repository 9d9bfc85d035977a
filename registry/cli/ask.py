"""`lkr ask`."""

import click

from collectors.errors import Failure
from collectors.terminal import json_option, say, say_json
from registry.client import Client
from registry.model.names import Language


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--language", type=click.Choice(["ja", "en"]), help="Of the answer.  [default: the question's]")
@json_option
def ask(question: tuple[str, ...], language: Language | None, as_json: bool) -> None:
    """Answer a question from stored facts, in Japanese or English.

    \b
      lkr ask "What CPU do I have?"
      lkr ask "俺のPC構成を教えて"

    What the facts do not answer is declined, with exit status 1.
    """
    answer = Client.from_settings().ask(" ".join(question), language)
    if as_json:
        say_json(answer)
    elif answer.answered:
        say(answer.text)
    if not answer.answered:
        raise Failure("The stored facts do not answer that.")
