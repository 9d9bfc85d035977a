"""`lkr serve`."""

import errno
import os
import shutil
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from collectors.errors import Failure
from collectors.settings import data_folder
from collectors.terminal import say
from registry.config import Config


@click.command()
def serve() -> None:
    """Run the service until it is stopped.

    It migrates the database, collects this machine's hardware, and listens on LKR_HOST and LKR_PORT, which are
    127.0.0.1 and 8557 unless set.
    """
    config = Config.load()
    # Its matrices are small. A thread for each core would only take memory, and spin while it waits.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with _listen(config) as listener:
        with _loading_ahead(config):
            from registry.app import server  # only now, so that a taken port is reported at once

        server.serve(config, listener, lambda: say(_welcome(config)))


@contextmanager
def _loading_ahead(config: Config) -> Iterator[None]:
    """On another core, while the service is imported. A failure shows later, when the embedder starts."""
    from concurrent.futures import ThreadPoolExecutor

    from registry.providers.granite import tokeniser
    from registry.worker.heap import use_one_heap

    use_one_heap()  # before there is a second thread
    with ThreadPoolExecutor(1) as thread:
        if config.embedder == "builtin":
            thread.submit(tokeniser)
        yield


def _listen(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        return socket.create_server((config.host, config.port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(
                f'Port {config.port} is taken. "lkr status" tells if by a registry; if not, set LKR_PORT.'
            ) from None
        reason = str(error.strerror).partition(" (")[0]
        raise Failure(
            f"Cannot listen on {config.host}, port {config.port}: {reason}. Check LKR_HOST and LKR_PORT."
        ) from None


def _welcome(config: Config) -> str:
    own = Path(sys.executable).with_name("lkr")
    on_path = shutil.which("lkr")
    if on_path and Path(on_path).resolve() == own.resolve():
        lkr = "lkr"
    else:
        lkr = str(own.relative_to(Path.cwd()) if own.is_relative_to(Path.cwd()) else own)
    return f"""\
Local Knowledge Registry is listening on {config.local_url}
Data is in {data_folder()}

Try, in another terminal:
  {lkr} ask "What are my PC's specs?"
  {lkr} ask "俺のPC構成を教えて"
  {lkr} save "We deploy only on Tuesdays."
  {lkr} recall "When do we deploy?"
Or open the console with "{lkr} open", or browse the API at {config.local_url}/docs
with the token from "{lkr} token show"."""
