"""`lkr proposal`."""

import click

from collectors.errors import Failure
from collectors.terminal import columns, json_option, report, say
from collectors.transport import path_of
from registry.client import Client, entity_path


@click.group()
def proposal() -> None:
    """Review the facts that the LLM read in memories."""


@proposal.command("list")
@click.option("--status", type=click.Choice(["pending", "accepted", "rejected"]), default="pending", show_default=True)
@json_option
def list_proposals(status: str, as_json: bool) -> None:
    """List proposed facts, each with the memory that it cites."""
    items = list(Client.from_settings().items("/v1/proposals", status=status))
    rows = [[str(item[name]) for name in ("id", "entity", "fact", "value", "memory_id")] for item in items]
    report(items, columns([("ID", "ENTITY", "FACT", "VALUE", "FROM"), *rows]), as_json)


@proposal.command()
@click.argument("proposal_id", metavar="ID")
@click.option("--entity", help="Store it on this namespace/key instead.")
@click.option("--fact", help="Under this key instead.")
@click.option("--value", help="With this text instead.")
@json_option
def accept(proposal_id: str, as_json: bool, **changes: str | None) -> None:
    """Store a proposal as a fact that holds from the memory's time."""
    client = Client.from_settings()
    body = {name: value for name, value in changes.items() if value is not None}
    done = client.call("POST", path_of("proposals", proposal_id, "accept"), body)
    stored = client.call("GET", entity_path(done["entity"], "facts", done["fact"]), as_of=done["valid_from"])
    if stored["value"] != done["value"]:
        raise Failure(f"Reading {done['fact']} back gave another value.")
    is_past = " It went into the history, because a later value is stored." if stored["valid_to"] else ""
    report(done, f"{done['entity']} {done['fact']} = {done['value']}.{is_past}", as_json)


@proposal.command()
@click.argument("proposal_ids", nargs=-1, required=True, metavar="ID...")
def reject(proposal_ids: tuple[str, ...]) -> None:
    """Turn proposals down for good."""
    client = Client.from_settings()
    for proposal_id in proposal_ids:
        client.call("POST", path_of("proposals", proposal_id, "reject"))
        if client.call("GET", path_of("proposals", proposal_id))["status"] != "rejected":
            raise Failure(f"Reading {proposal_id} back did not show it as rejected.")
        say(f"Rejected {proposal_id}.")
