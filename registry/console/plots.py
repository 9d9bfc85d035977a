"""Time series as lines in a box of 100 by 100, which the page stretches."""

import math
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from registry.model.readings import Number, Trend
from registry.model.time import EPOCH

STEPS = 4
LONGEST_GAP_DAYS = 14  # a line across a longer one would show what was never measured


class Line(NamedTuple):
    entity: str
    path: str  # of each day's highest
    dots: str  # the readings that stand alone
    last: Number


class Plot(NamedTuple):
    lines: list[Line]
    marks: list[str]  # from the top
    first: datetime
    last: datetime


@lru_cache(8)  # the store gives the same trends until the next write
def plot_of(trends: tuple[Trend, ...], least_span: int) -> Plot:
    values = [high for trend in trends for _, high in trend.points]
    start, end = min(trend.points[0][0] for trend in trends), max(trend.points[-1][0] for trend in trends)
    step = _round_step(max(max(values) - min(values), least_span) / (STEPS - 1))
    bottom = math.floor(min(values) / step) * step

    def place(day: float, high: Number) -> str:
        across = (day - start) / (end - start) if end > start else 0.5
        return f"{100 * across:.1f} {100 - 100 * (high - bottom) / (STEPS * step):.1f}"

    def line(trend: Trend) -> Line:
        runs: list[list[str]] = []
        before = -math.inf
        for day, high in trend.points:
            if day - before > LONGEST_GAP_DAYS:
                runs.append([])
            runs[-1].append(place(before := day, high))
        path = "".join(f"M{' '.join(run)}" for run in runs if len(run) > 1)
        return Line(trend.entity, path, "".join(f"M{run[0]}h0" for run in runs if len(run) == 1), trend.points[-1][1])

    marks = [f"{bottom + step * count:g}" for count in range(STEPS, -1, -1)]
    return Plot(list(map(line, trends)), marks, EPOCH + timedelta(start), EPOCH + timedelta(end))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
