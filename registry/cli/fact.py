"""`lkr fact`."""

from datetime import datetime
from http import HTTPStatus
from typing import Any

import click
import msgspec

from collectors.errors import Failure, Refused
from collectors.terminal import columns, json_option, report, say
from collectors.transport import path_of
from registry.cli.times import LocalTime, local
from registry.client import Client, entity_path
from registry.model.names import typed_value

as_of_option = click.option("--as-of", type=LocalTime(), help="Read what held then, such as 2026-06-10.")


@click.group()
def fact() -> None:
    """Set, read and end facts.

    ENTITY is namespace/key, such as machines/atelier, or "me" for your profile.
    """


def _entity_path(reference: str, *rest: str) -> str:
    namespace, _, key = ("profile/me" if reference == "me" else reference).partition("/")
    if not (namespace and key):
        raise click.BadParameter('write it as namespace/key, such as projects/kaiten, or "me".', param_hint="ENTITY")
    if any(not part or "/" in part for part in (key, *rest)):
        raise click.UsageError("A key cannot be empty or hold a slash.")
    return entity_path(f"{namespace}/{key}", *rest)


def _shown(stored: dict[str, Any]) -> str:
    value = stored["value"]
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return f"{text} {stored['unit']}" if stored["unit"] else text


@fact.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("entity")
@click.argument("key")
@click.argument("value")
@click.option("--text", "is_text", is_flag=True, help="Keep VALUE as text even if it reads as JSON.")
@click.option("--unit")
@click.option("--label", "labels", multiple=True, help="Another word for the key. May be repeated.")
@click.option("--since", "valid_from", type=LocalTime(), help="Since when it holds.  [default: now]")
@click.option("--public/--private", default=None, help="Whether public tokens see it, if its entity is public too.")
@click.option("--type", "entity_type", help="Create the entity with this type, and its namespace, if they are missing.")
@json_option
def set_fact(entity: str, key: str, value: str, as_json: bool, **options: Any) -> None:
    """Give KEY a value. The old one goes into the history.

    \b
      lkr fact set me city Osaka --since 2024-04-01
      lkr fact set projects/kaiten deploy_branch release --type project
    """
    client = Client.from_settings()
    path = _entity_path(entity, "facts", key)
    holder = _ensure_entity(client, _entity_path(entity), options["entity_type"])
    body = {
        "value": value if options["is_text"] else typed_value(value),
        "unit": options["unit"],
        "labels": options["labels"] or None,
        "valid_from": options["valid_from"],
        "visibility": {True: "public", False: "private", None: None}[options["public"]],
    }
    stored = client.call("PUT", path, body)
    if client.call("GET", path, as_of=stored["valid_from"])["value"] != stored["value"]:
        raise Failure("Reading the fact back gave another value.")
    if options["public"] and holder["visibility"] != "public":
        say(f'No guest sees it until {entity} is public too, which its page in "lkr open" can make it.', err=True)
    until = f" until {local(stored['valid_to'])}" if stored["valid_to"] else ""
    report(stored, f"{entity} {key} = {_shown(stored)} (from {local(stored['valid_from'])}{until})", as_json)


def _ensure_entity(client: Client, path: str, entity_type: str | None) -> Any:
    try:
        return client.call("GET", path)
    except Refused as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        if entity_type is None:
            raise Failure(f"{error} To create it, add --type, such as --type project.") from None
        client.call("PUT", path.partition("/entities/")[0], {})
        return client.call("PUT", path, {"entity_type": entity_type})


@fact.command("get")
@click.argument("entity")
@click.argument("key")
@as_of_option
@json_option
def get_fact(entity: str, key: str, as_of: datetime | None, as_json: bool) -> None:
    """Print the value of KEY."""
    stored = Client.from_settings().call("GET", _entity_path(entity, "facts", key), as_of=as_of)
    report(stored, _shown(stored), as_json)


@fact.command("list")
@click.argument("entity", required=False)
@as_of_option
@json_option
def list_facts(entity: str | None, as_of: datetime | None, as_json: bool) -> None:
    """Print every fact of ENTITY, or without it, every entity."""
    client = Client.from_settings()
    rows: list[tuple[str, ...]]
    if entity:
        items = list(client.call("GET", _entity_path(entity), as_of=as_of)["facts"].values())
        rows = [(item["key"], _shown(item)) for item in items]
    else:
        paths = [path_of("namespaces", namespace["name"], "entities") for namespace in client.items("/v1/namespaces")]
        items = [item for path in paths for item in client.items(path, limit=1000)]
        rows = [
            (
                f"{item['namespace']}/{item['key']}",
                item["entity_type"],
                item["name"],
                "retired" if item["retired_at"] else "",
            )
            for item in items
        ]
    report(items, columns(rows) or "Nothing is stored.", as_json)


@fact.command()
@click.argument("entity")
@click.argument("key")
@json_option
def history(entity: str, key: str, as_json: bool) -> None:
    """Print every value that KEY has had, newest first."""
    items = list(Client.from_settings().items(_entity_path(entity, "facts", key, "history")))
    rows = [
        (local(i["valid_from"]), local(i["valid_to"]) if i["valid_to"] else "", i["source"], _shown(i)) for i in items
    ]
    report(items, columns([("FROM", "TO", "SOURCE", "VALUE"), *rows]), as_json)


@fact.command()
@click.argument("entity")
@click.argument("key")
@click.option("--erase", is_flag=True, help="Delete its history too.")
def delete(entity: str, key: str, erase: bool) -> None:
    """End KEY now. Its history stays, unless erased."""
    Client.from_settings().delete(_entity_path(entity, "facts", key), erase=erase)
    say(f"{'Erased' if erase else 'Ended'} {key} of {entity}.")
