"""The service's reads, saves, command line and size."""

import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import psutil

from benchmarks.measure import peer, process_milliseconds, request_rate, show, side_by_side
from registry.store.database import CACHED_READS
from tests.machines import ATELIER
from tests.service import LKR, Service, free_port, wait_for

FACTS = 30
NOTES = [
    "We deploy only on Tuesdays, because the release on March 3 broke the billing export.",
    "去年の夏にマニラでダイビングのライセンスを取った。次は沖縄に行きたい。",
    "The backup of the photo library runs nightly with restic, and takes about 40 minutes.",
]


def post_entities(service, count):
    """Entities of 30 facts each. Returns their keys."""
    facts = {f"fact{number}": f"value number {number}" for number in range(FACTS)}
    for start in range(0, count, 1000):
        parts = [
            {"entity_type": "thing", "key": f"e{number}", "name": f"thing {number}", "facts": facts}
            for number in range(start, min(count, start + 1000))
        ]
        service.ok("POST", "/v1/snapshots", ATELIER | {"machine": f"m{start // 1000}", "components": parts})
    return [f"m{number // 1000}.e{number}" for number in range(count)]


@contextmanager
def datasette(database):
    port = free_port()
    command = [peer("datasette==0.65.7") / "datasette", database, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: psutil.Process(process.pid).net_connections())
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def reads(folder):
    """an entity with 30 facts, authenticated, beside Datasette on a copy of the same database"""
    with Service(folder / "home") as lkr:
        keys = post_entities(lkr, 2 * CACHED_READS)
        with closing(sqlite3.connect(lkr.home / "registry.db")) as source:
            source.execute("VACUUM INTO ?", [str(folder / "copy.db")])
            ids = dict(source.execute("SELECT key, id FROM entities"))
        ours = [f"/v1/namespaces/machines/entities/{key}" for key in keys]
        # Datasette at its quickest: a plain query, with no facets or counts.
        theirs = [f"/copy.json?sql=select+*+from+facts+where+entity_id=:id&id={ids[key]}&_shape=array" for key in keys]
        with datasette(folder / "copy.db") as url:
            assert len(httpx.get(url + theirs[0]).json()) == len(lkr.get(ours[0])["facts"]) == FACTS
            cases = {
                "Datasette": lambda: request_rate(url, paths=theirs[:1]),
                "one entity": lambda: request_rate(lkr.url, lkr.token, paths=ours[:1]),
                f"{len(keys):,} entities in turn, so none is cached": lambda: request_rate(
                    lkr.url, lkr.token, paths=ours
                ),
            }
            show(side_by_side(cases), "/s", against="Datasette")


def saves(folder):
    """durable saves from 16 clients, with the worker running"""
    with Service(folder / "home") as lkr, ThreadPoolExecutor() as pool:
        backlogs = []

        def save(clients=16):
            rate = request_rate(
                f"{lkr.url}/v1/memories", lkr.token, bodies=[{"text": n} for n in NOTES], clients=clients
            )
            backlogs.append(lkr.get("/v1/status")["pending"])
            lkr.settle()
            return rate

        def save_beside_reads(clients):
            reading = pool.submit(request_rate, f"{lkr.url}/v1/namespaces/profile/entities/me", lkr.token)
            rate = save(clients)
            reading.result()
            return rate

        cases = {
            "/health": lambda: request_rate(f"{lkr.url}/health"),
            "saves": save,
            "saves from one client": lambda: save(1),
            "saves, beside 16 clients that read": lambda: save_beside_reads(16),
            "saves from one client, beside 16 that read": lambda: save_beside_reads(1),
        }
        show(side_by_side(cases), "/s", against="/health")
        show({"longest queue of analyses when the load stopped": max(backlogs)}, "jobs")


def commands(folder):
    """whole processes, beside a Python that only imports what a client needs"""
    with Service(folder / "home") as lkr:
        lkr.ok("POST", "/v1/snapshots", ATELIER)
        floor = "import click, msgspec, http.client"
        lines = {
            floor: (sys.executable, "-c", floor),
            "lkr ask": (LKR, "ask", "俺のPC構成を教えて"),
            "lkr save": (LKR, "save", NOTES[0]),
            "lkr status": (LKR, "status"),
        }
        cases = {name: lambda line=line: process_milliseconds(*line, env=lkr.env) for name, line in lines.items()}
        show(side_by_side(cases, rounds=31), "ms", against=floor)


def idle(folder):
    """the service after its first collection, a save and a question"""
    with Service(folder / "home", collect="true") as lkr:
        wait_for(lambda: lkr.get("/v1/status")["machines"])
        lkr.output("save", NOTES[1])
        lkr.output("ask", "What are my PC's specs?")
        time.sleep(3)
        show({"resident memory": (service := psutil.Process(lkr.process.pid)).memory_info().rss / 1e6}, "MB")
        show({"of a core, over half a minute": service.cpu_percent(30)}, "%")


BENCHMARKS = (reads, saves, commands, idle)
