"""`lkr status`."""

from typing import Any

import click

from collectors.summary import describe_change
from collectors.terminal import columns, json_option, say, say_json
from registry.cli.times import local
from registry.client import Client

CHANGES_SHOWN = 5


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show what is stored, what changed on each machine, and what needs attention."""
    client = Client.from_settings()
    state = client.call("GET", "/v1/status")
    for machine in state["machines"]:
        machine["changes"] = client.call("GET", "/v1/changes", machine=machine["machine"], limit=CHANGES_SHOWN)["items"]
    if as_json:
        say_json(state)
        return
    say(f"Local Knowledge Registry {state['version']} at {client.url}")
    say("Stored: " + ", ".join(f"{name} {count:,}" for name, count in state["counts"].items()))
    unindexed = f", with {state['unindexed']:,} imported records that cannot be found yet" if state["unindexed"] else ""
    say(f"Jobs due: {state['pending']:,}{unindexed}")
    say("\n  ".join([f"Embedder: {state['embedder']}. LLM: {state['llm']}.", *state["notices"]]))
    for machine in state["machines"]:
        _say_machine(machine)


def _say_machine(machine: dict[str, Any]) -> None:
    say(f"\n{machine['machine']}, collected {local(machine['collected_at'])}")
    sections: dict[str, list[tuple[str, ...]]] = {
        "Needs attention": [(concern["text"],) for concern in machine["attention"]],
        "Latest changes": [(local(change["at"]), describe_change(change)) for change in machine["changes"]],
        "Not collected": [
            (name, outcome["status"], outcome.get("detail", ""))
            for name, outcome in machine["collectors"].items()
            if outcome["status"] != "ok"
        ],
    }
    if not machine["attention"]:
        say("  Nothing needs attention.")
    for heading, rows in sections.items():
        if rows:
            say(f"  {heading}:\n{columns([('  ', *row) for row in rows])}")
