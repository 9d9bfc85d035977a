"""Adds metadata to memories that were stored raw."""

import asyncio
import logging
from contextlib import suppress

from registry.enrich.builtin import analyze
from registry.language.effort import map_politely
from registry.model.memory import Analysis
from registry.model.time import now
from registry.store.jobs import Job, Jobs

log = logging.getLogger(__name__)

BATCH_JOBS = 200
BATCH_CHARACTERS = 200_000
MOST_ATTEMPTS = 5
GATHER_SECONDS = 0.05  # saves that arrive within this are analysed and committed together
LONGEST_SLEEP_SECONDS = 60
PAUSE_AFTER_ERROR_SECONDS = 5


async def analyze_memories(jobs: Jobs) -> None:
    """Work through the queue until cancelled."""
    while True:
        try:
            jobs.added.clear()
            due = await jobs.next_due("analyze")
            wait = (due - now()).total_seconds() if due else LONGEST_SLEEP_SECONDS
            if wait > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(jobs.added.wait(), min(wait, LONGEST_SLEEP_SECONDS))
            elif await _work(jobs) == BATCH_JOBS:
                continue
            await asyncio.sleep(GATHER_SECONDS)
        except Exception:
            log.exception("The job queue cannot be used. Trying again in %d s.", PAUSE_AFTER_ERROR_SECONDS)
            await asyncio.sleep(PAUSE_AFTER_ERROR_SECONDS)


async def _work(jobs: Jobs) -> int:
    claimed = await jobs.claim("analyze", BATCH_JOBS, BATCH_CHARACTERS)
    results = await map_politely(lambda job: (job, _attempt(job)), claimed, lambda job: len(job.text))
    await jobs.finish_analyses([(job, analysis) for job, analysis in results if analysis])
    if failed := [job for job, analysis in results if analysis is None]:
        await jobs.retry_later(failed)
    return len(claimed)


def _attempt(job: Job) -> Analysis | None:
    """None if the job should be tried again."""
    try:
        return analyze(job.text, job.said_at.astimezone().date())
    except Exception as error:
        log.exception("Analysis of %s failed on attempt %d.", job.memory_id, job.attempts)
        if job.attempts < MOST_ATTEMPTS:
            return None
        return Analysis(failure=f"The analyser failed {job.attempts} times, last with {type(error).__name__}.")
