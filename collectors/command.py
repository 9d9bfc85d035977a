"""The `collect` command, which is both `lkr collect` and `python -m collectors`."""

import re
from pathlib import Path

import click

from collectors.gather import deadline_of, gather
from collectors.names import KEY_PATTERN
from collectors.scrub import machine_secret
from collectors.settings import Settings, data_folder
from collectors.snapshot import Snapshot
from collectors.source import Capture, Live
from collectors.summary import describe_change, describe_snapshot
from collectors.terminal import json_option, one_line_errors, say, say_json


@click.command()
@click.option("--print", "print_only", is_flag=True, help="Write the snapshot to standard output and sync nothing.")
@click.option(
    "--from",
    "capture",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Read output captured on some machine, and nothing of this one. Syncs only with --machine.",
)
@click.option("--machine", metavar="NAME", help="The machine's name in the registry.  [default: the host name]")
@json_option
def collect(print_only: bool, capture: Path | None, machine: str | None, as_json: bool) -> None:
    """Read this machine's hardware and send it to the registry.

    The snapshot is kept on disk first. If it cannot be sent and read back, the exit status is not 0 and the next run
    sends it.
    """
    if machine is not None and not (re.match(KEY_PATTERN, machine) and len(machine) < 100):
        raise click.BadParameter("use up to 99 characters, with no space or slash.", param_hint="--machine")
    with one_line_errors():
        settings = Settings.load()
        source = Capture(capture) if capture else Live(settings.tool_timeout)
        name = machine or ("capture" if capture else settings.machine)
        snapshot = gather(source, name, machine_secret(data_folder()), deadline_of(settings.tool_timeout))
        if print_only or (capture and not machine and as_json):
            say_json(snapshot)
        elif capture and not machine:
            say(f"{describe_snapshot(snapshot)}\nNothing was sent. Add --machine NAME to store this capture.")
        else:
            _sync(snapshot, settings, as_json)


def _sync(snapshot: Snapshot, settings: Settings, as_json: bool) -> None:
    # --print starts faster without the HTTP client.
    from collectors.spool import Spool
    from collectors.transport import Transport

    spool = Spool(data_folder() / "snapshots", snapshot.machine)
    delivery = spool.deliver(snapshot, Transport(settings.registry_url, settings.bearer_token()))
    waiting = len(spool.waiting())
    if as_json:
        say_json({"snapshot": snapshot, "sent": delivery.sent, "waiting": waiting, "changes": delivery.changes})
    else:
        say(describe_snapshot(snapshot))
        if delivery.sent:
            sent = "Stored" if delivery.sent == 1 else f"Stored {delivery.sent} snapshots"
            say(f"{sent} at {settings.registry_url} and read back. {'Changes:' if delivery.changes else 'No changes.'}")
        for change in delivery.changes:
            say(f"  {describe_change(change)}")
        if waiting:
            say(f"{waiting} snapshot{'s wait' if waiting > 1 else ' waits'} on disk for the next run.")
    if delivery.failure:
        raise delivery.failure
