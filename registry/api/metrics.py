"""Figures for Prometheus. A label is a route's pattern, a status, or the key of a machine or its part."""

import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, get_args

from litestar import get

from registry.api.call import Call
from registry.model.machine import Machine, MachineStatus
from registry.model.readings import ERROR_COUNTERS
from registry.model.status import Workload
from registry.model.time import now
from registry.store.narrative.jobs import JobKind

if TYPE_CHECKING:
    from prometheus_client.core import Metric

BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
HEALTHS = ("good", "degraded", "failing")
DISK_FIGURES = {"temperature_c": "temperature_celsius", "percentage_used": "wear_percent"}

Samples = list[tuple[dict[str, str], float]]


class Requests:
    """Counted here, because the library's own counters take a lock and several calls for each request."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str, int]] = Counter()
        self.seconds: defaultdict[str, list[float]] = defaultdict(
            lambda: [0] * (len(BUCKETS) + 2)
        )  # the last is the sum

    def note(self, method: str, route: str, status: int, seconds: float) -> None:
        self.counts[method if method in METHODS else "other", route, status] += 1
        spent = self.seconds[route]
        spent[bisect_left(BUCKETS, seconds)] += 1
        spent[-1] += seconds


@get("/metrics", media_type="text/plain; version=0.0.4; charset=utf-8", include_in_schema=False)
async def read_metrics(request: Call) -> bytes:
    from prometheus_client import generate_latest

    store, caller = request.store, request.caller
    workload, statuses = await store.workload(caller), await store.machines.statuses(caller)
    machines = [await store.machines.describe(caller, status.machine) for status in statuses]
    gauges = _of_work(workload) | _of_collectors(statuses) | _of_disks(machines)
    states = request.assistant.model_states()
    gauges["model_up", "Whether the embedder or the LLM works."] = [
        ({"model": name}, state == "ready") for name, state in states.items() if state != "off"
    ]
    return generate_latest(_Families(request.app.state["requests"], gauges))


class _Families:
    def __init__(self, requests: Requests, gauges: dict[tuple[str, str], Samples]) -> None:
        self._requests = requests
        self._gauges = gauges

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric

        counts = CounterMetricFamily("lkr_requests", "Requests answered.", labels=["method", "route", "status"])
        for labels, count in self._requests.counts.items():
            counts.add_metric(list(map(str, labels)), count)
        times = HistogramMetricFamily("lkr_request_seconds", "Time until a reply begins.", labels=["route"])
        for route, (*spent, total) in self._requests.seconds.items():
            times.add_metric([route], list(zip([*map(str, BUCKETS), "+Inf"], accumulate(spent), strict=True)), total)
        yield from (counts, times)
        for (name, meaning), samples in self._gauges.items():
            gauge = Metric(f"lkr_{name}", meaning, "gauge")
            for names, value in samples:
                gauge.add_sample(gauge.name, names, value)
            yield gauge


def _of_work(workload: Workload) -> dict[tuple[str, str], Samples]:
    by_kind = {kind: [queue for queue in workload.queues if queue.kind == kind] for kind in get_args(JobKind)}
    return {
        ("queue_depth", "Jobs that wait or run."): [
            ({"kind": kind}, sum(it.depth for it in some)) for kind, some in by_kind.items()
        ],
        ("queue_age_seconds", "How long the oldest has."): [
            ({"kind": kind}, max(((now() - it.oldest).total_seconds() for it in some), default=0))
            for kind, some in by_kind.items()
        ],
        ("analyses_failed", "Memories whose analysis failed."): [({}, workload.failed_analyses)],
        ("proposals_pending", "Proposed facts that await the owner."): [({}, workload.proposals)],
    }


def _of_collectors(statuses: list[MachineStatus]) -> dict[tuple[str, str], Samples]:
    return {
        ("snapshot_age_seconds", "Since a machine's newest snapshot."): [
            ({"machine": it.machine}, (now() - it.collected_at).total_seconds()) for it in statuses
        ],
        ("collector_status", "How each collector fared in it."): [
            ({"machine": it.machine, "collector": name, "status": outcome.status}, 1)
            for it in statuses
            for name, outcome in it.collectors.items()
        ],
    }


def _of_disks(machines: list[Machine]) -> dict[tuple[str, str], Samples]:
    disks = [
        (
            {"machine": machine.entity.key, "disk": part.key.removeprefix(f"{machine.entity.key}.")},
            {key: fact.value for key, fact in part.facts.items()},
        )
        for machine in machines
        for part in machine.components
        if part.entity_type == "disk"
    ]

    def figures(key: str, **more: str) -> Samples:
        held = ((labels | more, facts.get(key)) for labels, facts in disks)
        return [(labels, it) for labels, it in held if isinstance(it, int | float) and abs(it) <= sys.float_info.max]

    return {
        ("disk_health", "0 is good, 1 degraded and 2 failing."): [
            (labels, HEALTHS.index(facts["health"])) for labels, facts in disks if facts.get("health") in HEALTHS
        ],
        ("disk_errors", "A disk's own counters."): [it for key in ERROR_COUNTERS for it in figures(key, counter=key)],
        **{(f"disk_{name}", f"The fact {key}."): figures(key) for key, name in DISK_FIGURES.items()},
    }


HANDLERS = [read_metrics]
