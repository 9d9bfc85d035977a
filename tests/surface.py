"""Every way in to the product, read from the product itself."""

import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import click

from registry.app import create_app
from registry.cli import main
from registry.config import Config
from registry.store import Store


@cache
def routes():
    """The method and path of each, as the app is wired."""
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        wired = create_app(Config(embedder="none"), store).app.routes
    return sorted({(method, route.path_format) for route in wired for method in route.methods if method != "OPTIONS"})


def commands(group=main, words="lkr"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        line = f"{words} {name}"
        yield from commands(command, line) if isinstance(command, click.Group) else [line]
