"""Every route, tool and command, on a small registry and a large one."""

import json
import os
import re
import time
from statistics import median

from benchmarks.measure import milliseconds
from benchmarks.stores import registry
from benchmarks.sweep.inputs import Inputs
from benchmarks.sweep.operations import COMMANDS, ERASING, REQUESTS, WHILE_STOPPED, WHOLE_STORE
from tests.service import wait_for
from tests.surface import commands, routes

LANGUAGES, REPEATS, COMMAND_REPEATS = ("en", "ja"), 7, 3
# They need systemd and root, and read nothing of the store.
NOT_TIMED = ("lkr service uninstall",)


def request(inputs, line, body=None):
    """Gives the call, with all that it needs made beforehand."""
    lkr, (method, target, *_) = inputs.lkr, line.split()
    path, _, query = target.partition("?")
    path, query = inputs.fill(path), dict(inputs.fill(pair.split("=")) for pair in query.split("&") if pair)
    token = inputs.token(line.partition(" as ")[2])
    headers = {"Authorization": f"Bearer {token}", "Accept-Language": inputs.language}
    headers["Accept"] = "application/json, text/event-stream"
    sent = {"data" if path.startswith("/console") else "json": inputs.fill(body)}

    def call():
        reply = lkr.http.request(method, path, params=query, headers=headers, **sent)
        assert not reply.is_error and '"isError":true' not in reply.text[:2000], (line, reply.text)  # noqa: PT018

    return call


def command(inputs, line, stdin=None):
    arguments, stdin = inputs.fill(line.split()[1:]), json.dumps(stdin) + "\n" if stdin else ""

    def call():
        done = inputs.lkr.cli(*arguments, stdin=stdin)
        assert done.returncode == 0, (line, done.stderr)

    return call


def time_of(prepare, inputs, *, after_writes=False):
    call = prepare(inputs)
    if after_writes:
        inputs.write_a_little()
    spent = milliseconds(call)
    time.sleep(0.002)
    return spent


def row(line, prepare, both, repeats, *, after_writes=False):
    """The median in each registry, in the slower language."""
    rounds = [
        [[time_of(prepare, inputs, after_writes=after_writes) for inputs in of_size] for of_size in both]
        for _ in range(repeats)
    ]
    small, large = (max(map(median, zip(*of_size, strict=True))) for of_size in zip(*rounds, strict=True))
    return f"{small:9.1f}{large:9.1f}{large / small:7.1f} x"


def check_nothing_is_left_out():
    def shape(path):
        return re.sub(r"{\w*}", "[^/]+", path)

    lines = [line for line, *_ in (*REQUESTS, *COMMANDS, *ERASING, *WHOLE_STORE, *WHILE_STOPPED)]
    targets = [" ".join(line.partition("?")[0].split()[:2]) for line in lines]
    missing = [
        path for method, path in routes() if not any(re.fullmatch(f"{method} {shape(path)}", it) for it in targets)
    ]
    missing += [name for name in commands() if not any(it.startswith(name) for it in (*lines, *NOT_TIMED, "lkr serve"))]
    assert not missing, missing


def sweep(folder):
    """in ms: 100 memories and 500 facts, 100,000 and 300,000, and the ratio. Then the same straight after writes"""
    check_nothing_is_left_out()
    with registry(folder, "small") as small, registry(folder, "large") as large:
        both = [[Inputs(lkr, language, folder) for language in LANGUAGES] for lkr in (small, large)]

        def show(operations, repeats, *, twice=False):
            for line, *rest in (it for it in operations if re.search(os.environ.get("MATCHING", ""), it[0])):
                kind = command if line.startswith("lkr") else request

                def prepare(inputs, kind=kind, line=line, rest=rest):
                    return kind(inputs, line, *rest)

                figures = row(line, prepare, both, repeats)
                if twice and not line.startswith("DELETE"):
                    figures += row(line, prepare, both, repeats, after_writes=True)
                print(f"  {line[:84]:<85}{figures}", flush=True)

        show(REQUESTS, REPEATS, twice=True)
        show(COMMANDS, COMMAND_REPEATS)
        show(ERASING, COMMAND_REPEATS)
        wait_for(lambda: not large.is_sweep_due(), 600)
        show(WHOLE_STORE, 1)
        for lkr in (small, large):
            lkr.stop()
        show(WHILE_STOPPED, 1)
        starts = [milliseconds(lambda lkr=lkr: lkr.start().hits("backup")) for lkr in (small, large)]
        print(f"  {'lkr serve, up to the first recall':<85}{starts[0]:9.1f}{starts[1]:9.1f}")


BENCHMARKS = (sweep,)
