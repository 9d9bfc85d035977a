"""The console's pages."""

import random
from datetime import UTC, datetime, timedelta
from statistics import median

from benchmarks.collector import workstation
from benchmarks.filler import paragraphs
from benchmarks.measure import milliseconds, side_by_side
from tests.answers.household import move_in
from tests.service import Service

MEMORIES, FEW, DAYS, DENSE_DAYS = 100_000, 30, 365, 14
PAGES = (
    *("/", "/?q=Is any of my disks failing?", "/console/machines/{machine}", "/console/memories"),
    *("/console/memories?q=where is the server backup", "/console/memories?status=analysis_failed"),
    *("/console/memories/{memory}", "/console/documents", "/console/facts", "/console/facts/projects/hotaru"),
    *("/console/facts/profile/me/fact/city", "/console/proposals", "/console/tokens", "/console/preview", "/metrics"),
)


def fill(lkr, count):
    move_in(lkr)
    texts = paragraphs(count)
    for start in range(0, count, 1000):
        memory = lkr.save(*texts[start : start + 1000])[0]
    lkr.settle(3600)
    return memory


def post_a_year(lkr):
    """A day that is old is kept as one summary, so it is given one snapshot."""
    start, dice = datetime.now(UTC) - timedelta(days=DAYS), random.Random(1)
    dense = (DAYS - DENSE_DAYS) * 96
    for number in (*range(0, dense, 96), *range(dense, DAYS * 96)):
        lkr.ok("POST", "/v1/snapshots", workstation(number, start + timedelta(minutes=15 * number), dice))


def console(folder):
    """each page at 100,000 memories and a year of readings, beside the sample household"""
    with Service(folder / "small") as small, Service(folder / "large") as large:
        post_a_year(large)
        names = {
            small: {"machine": "studio", "memory": fill(small, FEW)},
            large: {"machine": "atelier", "memory": fill(large, MEMORIES)},
        }

        def visit(lkr, path, is_cold):
            if is_cold:
                lkr.ok("PUT", "/v1/namespaces/profile/entities/me/facts/tick", {"value": random.random()})
            path, _, query = path.format(**names[lkr]).partition("?")
            sent = {"params": query, "headers": {"Authorization": f"Bearer {lkr.token}"}}
            if path.endswith("preview"):
                sent["data"] = {"text": "What did I decide about the backup?"}
            method = "POST" if "data" in sent else "GET"
            return milliseconds(lambda: lkr.http.request(method, path, **sent).raise_for_status())

        def compare(path, is_cold):
            cases = {lkr: lambda lkr=lkr: median(visit(lkr, path, is_cold) for _ in range(7)) for lkr in names}
            few, many = side_by_side(cases).values()
            return f"{few:6.1f} {many:6.1f} ms {many / few:5.2f} x"

        for path in PAGES:
            print(f"  {path:<50}{compare(path, False)}    after a write {compare(path, True)}", flush=True)


BENCHMARKS = (console,)
