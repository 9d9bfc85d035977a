"""`lkr import`."""

import codecs
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import click
import msgspec

from collectors.errors import Failure
from collectors.names import Key
from collectors.terminal import columns, json_option, say, say_json
from collectors.units import decimal_size
from registry.client import Client
from registry.client.importing import Batch, send, send_all
from registry.importers import Reading, read_all
from registry.model.imports import Outcome, Tally

PATIENCE_SECONDS = 900  # a write may wait for the database to be rewritten
INDEXING_WAIT_SECONDS = 3
MOST_NAMED = 20
NOTHING = (
    "Nothing to import was found. It reads chat exports, Markdown and text, facts as CSV or YAML, and its own export."
)


@dataclass
class _Progress:
    reading: Reading
    total: Tally = field(default_factory=Tally)
    last: Batch | None = None
    shown_at: float = field(default_factory=time.monotonic)

    def note(self, batch: Batch, tally: Tally) -> None:
        self.last = batch
        self.total.secrets += tally.secrets
        for kind, counts in tally.counts.items():
            for outcome, number in counts.items():
                self.total.count(kind, outcome, number)
        self.reading.failures += [f"{batch[item.index][1]}: {item.reason}." for item in tally.skipped]
        if time.monotonic() - self.shown_at > (0.2 if sys.stderr.isatty() else 5):
            self.shown_at, read, size = time.monotonic(), self.reading.bytes_read, self.reading.total_bytes
            self.show(f"{100 * read // max(size, 1):3}%  {decimal_size(read)} of {decimal_size(size)}")

    def show(self, line: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{line}", nl=False, err=True)
        elif line:
            say(line, err=True)


def _encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise click.BadParameter(f"{name} is not a known encoding.") from None
    return {"utf-8": "utf-8-sig", "shift_jis": "cp932"}.get(known := codecs.lookup(name).name, known)


def _namespace(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        return str(msgspec.convert(name, Key))
    except msgspec.ValidationError:
        raise click.BadParameter("it cannot hold a space or a slash, or begin with a dot.") from None


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path), metavar="PATH...")
@click.option("--namespace", default="default", show_default=True, callback=_namespace, help="For chats and notes.")
@click.option("--encoding", default="utf-8", show_default=True, callback=_encoding, help="Such as cp932 or utf-16.")
@click.option("--dry-run", is_flag=True, help="Count what would be stored, and store nothing.")
@click.option("--revive", is_flag=True, help="Also store what was deleted here before.")
@json_option
def import_(paths: tuple[Path, ...], namespace: str, encoding: str, as_json: bool, **options: bool) -> None:
    """Bring in chats, notes, facts or an export.

    \b
      lkr import chatgpt-export.zip    also Claude's and Open WebUI's
      lkr import ~/notes               Markdown and text
      lkr import facts.csv             or YAML
      lkr import all.jsonl             from "lkr export"

    Only what is new is added, so an import that was interrupted is finished by running it again.
    """
    client, progress = Client.from_settings(), _Progress(reading := Reading(namespace, encoding))
    send(client, [], dry_run=True)  # a stopped service or a wrong token shows before a long read
    client.timeout = PATIENCE_SECONDS
    try:
        send_all(client, read_all(paths, reading), progress.note, **options)
    except (Failure, KeyboardInterrupt):
        if progress.last and not options["dry_run"]:
            progress.show("")
            say("Part of it is stored. The same command goes on from there.", err=True)
        raise
    progress.show("")
    unindexed = _verify(client, progress.last) if progress.last and not options["dry_run"] else 0
    if as_json:
        found = {name: getattr(reading, name) for name in ("skipped", "failures", "passed_over", "unknown_types")}
        say_json({"counts": progress.total.counts, "secrets": progress.total.secrets, "unindexed": unindexed, **found})
    else:
        _summarise(progress.total, reading, unindexed, is_dry_run=options["dry_run"])
    if reading.failures:
        raise Failure(_listed(reading.failures))
    if not progress.last:
        raise Failure(NOTHING)


def _verify(client: Client, last: Batch) -> int:
    """The last batch must now add nothing. Gives how much is still being indexed after a short wait."""
    if any("stored" in counts for counts in send(client, last, dry_run=True).counts.values()):
        raise Failure("The registry accepted the import, but not all of it can be read back.")
    deadline = time.monotonic() + INDEXING_WAIT_SECONDS
    while (unindexed := int(client.call("GET", "/v1/status")["unindexed"])) and time.monotonic() < deadline:
        time.sleep(0.1)
    return unindexed


def _listed(lines: list[str]) -> str:
    more = [f"And {len(lines) - MOST_NAMED:,} more, which --json lists."] if len(lines) > MOST_NAMED else []
    return "\n".join([*lines[:MOST_NAMED], *more])


def _summarise(total: Tally, reading: Reading, unindexed: int, *, is_dry_run: bool) -> None:
    if reading.skipped:
        say(_listed([f"Skipped {line}" for line in reading.skipped]), err=True)
    for kind, count in reading.unknown_types.most_common(MOST_NAMED):
        say(f'Messages of the unknown type "{kind}" were left out: {count:,}.', err=True)
    if not total.counts:
        return
    outcomes = [
        name for name in get_args(Outcome) if name == "stored" or any(name in it for it in total.counts.values())
    ]
    rows = [(kind, *(f"{counts.get(name, 0):,}" for name in outcomes)) for kind, counts in sorted(total.counts.items())]
    say(columns([("", *(name.replace("_", " ").upper() for name in outcomes)), *rows]))
    notes = {
        f"Skipped: {len(reading.skipped):,}.": reading.skipped,
        f"Files of other kinds, not read: {reading.passed_over:,}.": reading.passed_over,
        f"Chats and notes that seem to hold a secret, which only you can read: {total.secrets:,}.": total.secrets,
        "What was forgotten or changed here stays so, unless you add --revive.": "forgotten" in outcomes,
        f'Still being indexed: {unindexed:,}. "lkr status" counts them down.': unindexed,
        'Likely facts among the memories will be in "lkr proposal list".': not is_dry_run
        and any(":" in kind for kind in total.counts),
        "This was a dry run, so nothing was stored.": is_dry_run,
    }
    for note, applies in notes.items():
        if applies:
            say(note)
