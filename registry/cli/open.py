"""`lkr open`."""

import os
import webbrowser

import click

from collectors.terminal import json_option, report
from registry.client import Client


@click.command("open")
@click.option("--print", "print_only", is_flag=True, help="Only print the link, as for a phone or over SSH.")
@json_option
def open_(print_only: bool, as_json: bool) -> None:
    """Open the console in a browser, by a link that works once and for two minutes."""
    client = Client.from_settings()
    url = client.url + client.call("POST", "/v1/sign-in-links")["path"]
    report({"url": url}, url, as_json)
    # With no screen, a text browser would take over the terminal and use the link up.
    if not print_only and not as_json and any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        webbrowser.open(url)
