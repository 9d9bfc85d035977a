"""Adds the built-in metadata to memories that were stored raw."""

import asyncio
import logging
from functools import partial

from registry.enrich.builtin import analyze
from registry.model.memory import Analysis
from registry.model.time import now
from registry.process.aside import Aside
from registry.process.slices import map_politely
from registry.store.narrative.jobs import Job, Jobs
from registry.worker.loop import forever, sleep_until

log = logging.getLogger(__name__)

BATCH_JOBS = 200
BATCH_CHARACTERS = 200_000
MOST_ATTEMPTS = 5
GATHER_SECONDS = 0.05  # saves that arrive within this are analysed and committed together


async def analyze_memories(jobs: Jobs, aside: Aside, *, has_model: bool = False) -> None:
    """Work through the queue until cancelled."""

    async def step() -> None:
        jobs.added["analyze"].clear()
        due = await jobs.next_due("analyze")
        if due is None or due > now():
            await sleep_until(due, jobs.added["analyze"])
        elif await _work(jobs, aside, has_model) == BATCH_JOBS:
            return
        await asyncio.sleep(GATHER_SECONDS)

    await forever("The job queue", step)


async def _work(jobs: Jobs, aside: Aside, has_model: bool) -> int:
    claimed = await jobs.claim("analyze", BATCH_JOBS, BATCH_CHARACTERS)
    mapper = aside.map if claimed and claimed[0].is_bulk else map_politely
    async with jobs.holding(claimed):
        found = await mapper(partial(_attempt, keeps_model=has_model), claimed, lambda job: len(job.text))
    results = list(zip(claimed, found, strict=True))
    await jobs.finish_analyses([(job, analysis) for job, analysis in results if analysis], has_model=has_model)
    if failed := [job for job, analysis in results if analysis is None]:
        await jobs.retry_later(failed)
    return len(claimed)


def _attempt(job: Job, *, keeps_model: bool) -> Analysis | None:
    """None if the job should be tried again."""
    try:
        return (keeps_model and job.by_model) or analyze(job.text, job.said_on, is_from_chat=job.is_from_chat)
    except Exception as error:
        log.exception("Analysis of %s failed on attempt %d.", job.memory_id, job.attempts)
        if job.attempts < MOST_ATTEMPTS:
            return None
        return Analysis(failure=f"The analyser failed {job.attempts} times, last with {type(error).__name__}.")
