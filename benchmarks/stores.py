"""A small registry and a large one, alike but for their size. Each is filled once, and kept as a backup."""

import random
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from benchmarks.collector import workstation
from benchmarks.filler import CACHE, paragraphs
from tests.answers.household import move_in
from tests.service import Service

# Memories, and things of 30 facts each.
SIZES = {"small": (100, 10), "large": (100_000, 10_000)}
FACTS, DAYS, DENSE_DAYS = 30, 365, 14
KEYS = [f"{word}_{number}" for word in ("price", "shelf", "maker", "色", "保管場所") for number in range(FACTS // 5)]


def thing(number):
    return f"stock/item{number}"


@contextmanager
def registry(folder, size):
    """With the built-in embedder. The large one takes 20 minutes the first time."""
    if not (backup := CACHE / f"{size}.zip").exists():
        with Service(folder / f"filling-{size}", embedder="builtin", machine="studio") as lkr:
            _fill(lkr, *SIZES[size])
            lkr.settle(7200)
            lkr.output("backup", backup)
    lkr = Service(folder / size, embedder="builtin", machine="studio")
    lkr.output("restore", backup)
    with lkr:
        lkr.settle(7200)
        yield lkr


def _fill(lkr, memories, things):
    texts, dice = paragraphs(100_000), random.Random(1)
    move_in(lkr)
    _post_readings(lkr, DAYS if things > 100 else 2, dice)
    for start in range(0, memories, 1000):
        lkr.save(*texts[start : min(memories, start + 1000)])
    for first in range(0, things, 30):
        rows = [
            {"type": "fact_row", "entity": thing(number), "key": key, "value": dice.choice(texts)[:24]}
            for number in range(first, min(things, first + 30))
            for key in KEYS
        ]
        lkr.ok("POST", "/v1/import", {"items": rows})
    for number in range(things):
        lkr.ok(
            "POST", "/v1/relations", {"subject": thing(number), "predicate": "part_of", "object": thing(number // 8)}
        )
    for number in range(things // 10):
        lkr.ok("POST", "/v1/documents", {"title": f"Manual {number}", "text": "\n\n".join(dice.sample(texts, 10))})


def _post_readings(lkr, days, dice):
    """A day that is old is kept as one summary, so it is given one snapshot."""
    start, dense = datetime.now(UTC) - timedelta(days=days), max(days - DENSE_DAYS, 0) * 96
    for number in (*range(0, dense, 96), *range(dense, days * 96)):
        lkr.ok("POST", "/v1/snapshots", workstation(number, start + timedelta(minutes=15 * number), dice))
