"""Measuring, and printing what was measured."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

CLIENTS = 16
SECONDS = 2


def tool(name):
    return shutil.which(name) or sys.exit(f"This benchmark needs {name}. Install it with the system's package manager.")


def peer(requirement):
    """The `bin` folder of a peer's own environment, so that it changes none of the project's pins."""
    folder = Path(sys.prefix, "peers", requirement.partition("=")[0])
    if not (folder / requirement).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", requirement], check=True, capture_output=True)
        (folder / requirement).touch()
    return folder / "bin"


def side_by_side(cases, rounds=5):
    """The median of each case. Rounds are interleaved, so that a busy moment hits every case alike."""
    results = [{name: measure() for name, measure in cases.items()} for _ in range(rounds)]
    return {name: median(result[name] for result in results) for name in cases}


def request_rate(url, token=None, *, paths=(), bodies=(), method=None, clients=CLIENTS):
    """Requests a second, by wrk, which goes round the paths and the bodies."""

    def table(texts):
        return "{" + ",".join(f"[==[{text}]==]" for text in texts) + "}"

    script = f"""
        local paths, bodies, n = {table(paths)}, {table(map(json.dumps, bodies))}, 0
        wrk.headers["Authorization"] = "Bearer {token}"
        wrk.headers["Content-Type"] = "application/json"
        request = function()
            n = n + 1
            local method = "{method or ("POST" if bodies else "GET")}"
            return wrk.format(method, paths[n % math.max(#paths, 1) + 1], nil, bodies[n % math.max(#bodies, 1) + 1])
        end"""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as file:
        file.write(script)
        file.flush()
        command = [tool("wrk"), "-t1", f"-c{clients}", f"-d{SECONDS}s", "--timeout=30s", "-s", file.name, url]
        report = subprocess.check_output(command, text=True)
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(f"Some requests failed:\n{report}")
    return float(re.search(r"Requests/sec:\s+(\S+)", report)[1])


def milliseconds(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def process_milliseconds(*command, env=None):
    return milliseconds(lambda: subprocess.run(command, env=env, check=True, capture_output=True))


def show(figures, unit, against=None):
    for name, figure in figures.items():
        ratio = f"{figure / figures[against]:8.2f} x" if against and name != against else ""
        print(f"  {name:<58}{figure:>10,.{0 if figure >= 100 else 1}f} {unit:<5}{ratio}", flush=True)
