"""What the service's own work costs those who call it meanwhile."""

import time
from statistics import median, quantiles

from benchmarks.filler import paragraphs
from benchmarks.measure import show
from benchmarks.recalling import post, queries
from benchmarks.stores import SIZES, registry

NEW = 10_000


def busy(folder):
    """recall while 10,000 new memories are analysed and embedded; and saves and recalls after a memory is forgotten"""
    asked = queries(50, "en")
    for size in SIZES:
        with registry(folder, size) as lkr:
            while_embedding(lkr, size, asked)
            after_forgetting(lkr, size, asked)


def while_embedding(lkr, size, asked):
    def recalls(count):
        return [time.sleep(0.005) or post(lkr, "/v1/recall", [{"query": next(asked)}]) for _ in range(count)]

    texts, during = [f"{text} (again)" for text in paragraphs(NEW)], []
    for start in range(0, NEW, 1000):
        lkr.save(*texts[start : start + 1000])
    while lkr.get("/v1/status")["pending"]:
        during += recalls(200)
    figures = {
        f"{size}: recall's median, idle": median(recalls(500)),
        "its median while they are embedded": median(during),
        f"its 99th percentile, of {len(during):,}": quantiles(during, n=100)[-1],
    }
    show(figures, "ms", against=f"{size}: recall's median, idle")


def after_forgetting(lkr, size, asked):
    lkr.ok("DELETE", f"/v1/memories/{lkr.save('To be forgotten.')[0]}")
    saves, recalls = [], []
    while lkr.is_sweep_due():
        recalls.append(post(lkr, "/v1/recall", [{"query": next(asked)}]))
        saves.append(post(lkr, "/v1/memories", [{"text": next(asked)}]))
        time.sleep(0.1)
    show({f"{size}: the slowest save after forgetting": max(saves), "the slowest recall": max(recalls)}, "ms")


BENCHMARKS = (busy,)
