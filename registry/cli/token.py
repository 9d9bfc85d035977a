"""`lkr token`."""

import click

from collectors.errors import Failure
from collectors.settings import Settings
from collectors.terminal import columns, json_option, report, say, say_json
from collectors.transport import path_of
from registry.cli.times import local
from registry.client import Client


@click.group()
def token() -> None:
    """Make, list and revoke tokens."""


@token.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["assistant", "scoped", "public", "collector", "owner"]), required=True)
@click.option("--namespace", "namespaces", multiple=True, help="What a scoped token reads. May be repeated.")
@click.option("--machine", help="What a collector token posts.")
@json_option
def create(name: str, role: str, namespaces: tuple[str, ...], machine: str | None, as_json: bool) -> None:
    """Make a token and print it, this once.

    \b
      assistant  reads all but tokens and secrets, and saves memories
      scoped     reads the entities, facts, relations and documents of its namespaces
      public     reads what is marked public
      collector  posts the snapshots of one machine
      owner      may do everything
    """
    for option, is_given, its_role in (("--namespace", namespaces, "scoped"), ("--machine", machine, "collector")):
        if bool(is_given) != (role == its_role):
            raise click.UsageError(f"{option} and --role {its_role} go together.")
    scope = {"namespaces": namespaces} if namespaces else {"machine": machine} if machine else {}
    client = Client.from_settings()
    issued = client.call("POST", "/v1/tokens", {"name": name, "role": role, **scope})
    client.call("GET", path_of("tokens", issued["id"]))
    if as_json:
        say_json(issued)
    else:
        say(f"Made the {role} token {issued['id']}. It is not shown again:", err=True)
        say(issued["token"])


@token.command("list")
@click.option("--revoked", is_flag=True, help="List the revoked tokens instead.")
@json_option
def list_tokens(revoked: bool, as_json: bool) -> None:
    """List the tokens that work."""
    items = list(Client.from_settings().items("/v1/tokens", revoked=revoked))
    rows = [
        (i["id"], i["name"], i["role"], i["machine"] or ",".join(i["namespaces"]), local(i["created_at"]))
        for i in items
    ]
    report(items, columns([("ID", "NAME", "ROLE", "SCOPE", "MADE"), *rows]), as_json)


@token.command()
@click.argument("name_or_id")
def revoke(name_or_id: str) -> None:
    """Stop a token from working. Revoking owner.token puts a new one in that file."""
    client = Client.from_settings()
    ids = [item["id"] for item in client.items("/v1/tokens") if name_or_id in (item["id"], item["name"])]
    if not ids:
        raise Failure(f'There is no token {name_or_id}. "lkr token list" shows them.')
    if len(ids) > 1:
        raise Failure(f"{len(ids)} tokens are named {name_or_id}. Give one of their ids: {', '.join(ids)}.")
    client.delete(path_of("tokens", ids[0]))
    say(f"Revoked {ids[0]}.")


@token.command()
@json_option
def show(as_json: bool) -> None:
    """Print the token that lkr uses: LKR_TOKEN, or else the owner's."""
    if (secret := Settings.load().bearer_token()) is None:
        raise Failure('There is no token yet. "lkr serve" makes the owner\'s when it first starts.')
    report({"token": secret}, secret, as_json)
