"""`lkr status`."""

import click

from collectors.terminal import columns, json_option, say, say_json
from registry.cli.times import local
from registry.client import Client


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show what is stored and how each machine's collection went."""
    client = Client.from_settings()
    state = client.call("GET", "/v1/status")
    if as_json:
        say_json(state)
        return
    say(f"Local Knowledge Registry {state['version']} at {client.url}")
    say("Stored: " + ", ".join(f"{name} {count:,}" for name, count in state["counts"].items()))
    say(f"Jobs waiting: {state['pending']:,}")
    for machine in state["machines"]:
        say(f"\n{machine['machine']}, collected {local(machine['collected_at'])}")
        troubled = [
            (f"  {n}", c["status"], c.get("detail", ""))
            for n, c in machine["collectors"].items()
            if c["status"] != "ok"
        ]
        say(columns(troubled) or "  Every collector is ok.")
