"""`lkr document`."""

from pathlib import Path

import click

from collectors.errors import Failure
from collectors.terminal import columns, json_option, report, say
from collectors.transport import path_of
from registry.cli.times import local
from registry.client import Client
from registry.model.document import file_id


@click.group()
def document() -> None:
    """Add, list, show and delete documents."""


@document.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--title", help="[default: the file's name]")
@click.option("--namespace", default="default", show_default=True)
@click.option("--id", "external_id", help="Adding it again with the same id updates it.  [default: from its path]")
@click.option("--visibility", type=click.Choice(["private", "public"]), help="[default: private, or as it was]")
@json_option
def add(file: Path, title: str | None, external_id: str | None, as_json: bool, **fields: str | None) -> None:
    """Store a text or Markdown file in UTF-8, or update it."""
    if not (text := file.read_text("utf-8-sig")).strip():
        raise Failure(f"{file} holds no text.")
    external_id = external_id or file_id(str(file.resolve()))
    client = Client.from_settings()
    body = {"title": title or file.stem, "text": text, "external_id": external_id, **fields}
    saved = client.call("POST", "/v1/documents", body)
    if client.call("GET", path_of("documents", saved["id"]))["text"] != text:
        raise Failure(f"Reading {saved['id']} back gave another text.")
    report(saved, f"Stored {saved['id']}.", as_json)


@document.command("list")
@click.option("--namespace")
@json_option
def list_documents(namespace: str | None, as_json: bool) -> None:
    """List documents."""
    items = list(Client.from_settings().items("/v1/documents", namespace=namespace))
    rows = [
        (i["id"], i["namespace"], "secret" if i["is_secret"] else i["visibility"], local(i["updated_at"]), i["title"])
        for i in items
    ]
    report(items, columns([("ID", "NAMESPACE", "VISIBILITY", "UPDATED", "TITLE"), *rows]), as_json)


@document.command()
@click.argument("document_id", metavar="ID")
@json_option
def show(document_id: str, as_json: bool) -> None:
    """Print a document's text."""
    item = Client.from_settings().call("GET", path_of("documents", document_id))
    report(item, item["text"], as_json)


@document.command()
@click.argument("document_id", metavar="ID")
def delete(document_id: str) -> None:
    """Delete a document, from the disk too."""
    Client.from_settings().delete(path_of("documents", document_id))
    say(f"Deleted {document_id}.")
