"""`lkr memory` and `lkr forget`."""

from itertools import islice
from typing import Any

import click

from collectors.errors import Failure
from collectors.terminal import columns, json_option, report, say, say_json
from collectors.transport import path_of
from registry.cli.times import local
from registry.client import Client, record_path

CORRECTABLE = ("title", "summary", "tags", "people", "places", "timeline", "sensitivity")
STATUSES = click.Choice(["raw_only", "analyzed", "analysis_failed"])


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--chat", "whole_chat", is_flag=True, help="Forget the whole chat that each memory was imported from.")
def forget(ids: tuple[str, ...], whole_chat: bool) -> None:
    """Delete memories, chats or documents, and all that was derived from them, from the disk too.

    "lkr recall" shows their ids. No import brings them back.
    """
    client = Client.from_settings()
    # All are read first, so that one mistyped id stops it before anything is gone.
    records = [client.call("GET", record_path(name)) for name in ids]
    if whole_chat and (plain := [it["id"] for it in records if not (it.get("chat_id") or it.get("is_chat"))]):
        raise Failure(f"{plain[0]} is not from an imported chat.")
    chosen = {record["id"] for record in records}
    for name in dict.fromkeys(
        record["chat_id"] if record.get("chat_id") and (whole_chat or record["chat_id"] in chosen) else record["id"]
        for record in records
    ):
        client.forget(name)
        say(f"Forgot {name}.")
    for chat in (
        () if whole_chat else dict.fromkeys(it["chat_id"] for it in records if it.get("chat_id") not in (None, *chosen))
    ):
        say(f'The title and the replies of its chat stay, and may repeat it. "lkr forget {chat}" forgets those too.')


@click.group()
def memory() -> None:
    """List, show, correct and re-analyse memories."""


@memory.command("list")
@click.option("--namespace")
@click.option("--status", type=STATUSES)
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True)
@json_option
def list_memories(limit: int, as_json: bool, **filters: str | None) -> None:
    """List memories, the last saved first."""
    items = list(islice(Client.from_settings().items("/v1/memories", limit=min(limit, 1000), **filters), limit))
    rows = [
        (item["id"], local(item["occurred_at"] or item["created_at"]), item["status"], _title(item)) for item in items
    ]
    report(items, columns([("ID", "WHEN", "STATUS", "TITLE"), *rows]), as_json)


def _title(item: dict[str, Any]) -> str:
    return "(secret)" if item["sensitivity"] == "secret" else item["title"] or " ".join(item["text"][:60].split())


@memory.command()
@click.argument("memory_id", metavar="ID")
@json_option
def show(memory_id: str, as_json: bool) -> None:
    """Print a memory and its metadata."""
    _show(Client.from_settings().call("GET", path_of("memories", memory_id)), as_json)


def _show(item: dict[str, Any], as_json: bool) -> None:
    if as_json:
        say_json(item)
        return
    times = {name: item[name] and local(item[name]) for name in ("created_at", "occurred_at")}
    rows: list[tuple[str, str]] = []
    for name, value in ({"id": item["id"]} | item | times).items():
        if value and name != "text":
            if isinstance(value, list) and isinstance(value[0], dict):
                rows += [("" if place else name, "  ".join(part.values())) for place, part in enumerate(value)]
            else:
                rows.append((name, ", ".join(value) if isinstance(value, list) else value))
    say(f"{columns(rows)}\n\n{item['text']}")


@memory.command()
@click.argument("memory_id", metavar="ID")
@click.option("--title")
@click.option("--summary")
@click.option("--tag", "tags", multiple=True, help="Replaces all tags. May be repeated.")
@click.option("--person", "people", multiple=True, help="Likewise.")
@click.option("--place", "places", multiple=True, help="Likewise.")
@click.option("--sensitivity", type=click.Choice(["normal", "sensitive", "secret"]))
@click.option("--reset", multiple=True, type=click.Choice(CORRECTABLE), help="Hand a field back to the analyser.")
@json_option
def correct(memory_id: str, reset: tuple[str, ...], as_json: bool, **fields: Any) -> None:
    """Set metadata that no later analysis changes."""
    if not (body := dict.fromkeys(reset) | {name: value for name, value in fields.items() if value}):
        raise click.UsageError("Give at least one field to correct.")
    client, path = Client.from_settings(), path_of("memories", memory_id)
    client.call("PATCH", path, body)
    item = client.call("GET", path)
    if any((name in item["corrected"]) != (value is not None) for name, value in body.items()):
        raise Failure(f"Reading {memory_id} back did not show the correction.")
    _show(item, as_json)


@memory.command()
@click.argument("memory_ids", nargs=-1, metavar="[ID]...")
@click.option("--status", type=STATUSES, help="All memories in this state.")
@click.option("--all", "everything", is_flag=True, help="All memories.")
def reanalyze(memory_ids: tuple[str, ...], status: str | None, everything: bool) -> None:
    """Queue memories to be analysed again, for example after setting up an LLM."""
    if [bool(memory_ids), bool(status), everything].count(True) != 1:
        raise click.UsageError("Give either ids, --status or --all.")
    client = Client.from_settings()
    chosen = memory_ids or [item["id"] for item in client.items("/v1/memories", status=status, limit=1000)]
    for memory_id in chosen:
        client.call("POST", path_of("memories", memory_id, "reanalyze"))
    say(f'Queued {len(chosen):,}. "lkr status" shows how many are waiting.')
