"""Asks the LLM about one memory at a time, in a loop of its own, so that a slow one holds up nothing else."""

import asyncio
import logging
from collections import Counter
from functools import partial

import msgspec

from registry.enrich.builtin import analyze
from registry.enrich.grounding import Finding
from registry.enrich.model import analyze_with
from registry.model.errors import ModelFailure, ModelUnreachable, ServerFault
from registry.model.status import Condition
from registry.model.time import now
from registry.providers.llm import LLM
from registry.store.narrative.jobs import Job, Jobs, backoff
from registry.worker.loop import forever, sleep_until

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 10
MOST_OUTAGES_BEGUN = 4


class ModelAnalysis:
    def __init__(self, jobs: Jobs, llm: LLM, condition: Condition) -> None:
        self._jobs = jobs
        self._llm = llm
        self._condition = condition
        self._outages = 0  # failures to reach it since it last answered
        self._outages_begun: Counter[str] = Counter()

    async def run(self) -> None:
        await self._jobs.hasten_all("ask_model")  # the settings may have been put right
        await forever("Analysis by the LLM", self._step)

    async def _step(self) -> None:
        added = self._jobs.added["ask_model"]
        added.clear()
        due = await self._jobs.next_due("ask_model")
        if due is None or due > now():
            await sleep_until(due, added)
            return
        for job in await self._jobs.claim("ask_model", 1, 1):
            try:
                async with self._jobs.holding([job]):
                    found = await self._find(job)
            except ModelUnreachable as error:
                await self._wait_for_server(job, error)
            except ServerFault:
                await self._jobs.retry_later([job])
            else:
                await self._jobs.finish_with_model(job, found.analysis, found.sensitivity)

    async def _find(self, job: Job) -> Finding:
        builtin = await asyncio.to_thread(analyze, job.text, job.said_on, is_from_chat=job.is_from_chat)
        if not await self._jobs.may_send(job):
            return Finding(job.by_model or builtin, "normal")
        try:
            found = await analyze_with(self._llm, job.text, job.speaker, builtin, partial(self._jobs.may_send, job))
        except ModelFailure as error:
            if self._is_worth_retrying(job, error):
                raise
            found = Finding(msgspec.structs.replace(job.by_model or builtin, failure=str(error)), "normal")
        self._outages_begun.pop(job.memory_id, None)
        if self._outages:
            log.info("The LLM answers again.")
            await self._jobs.hasten_all("ask_model")
        self._outages, self._condition.state, self._condition.notice = 0, "ready", None
        return found

    def _is_worth_retrying(self, job: Job, error: ModelFailure) -> bool:
        """A server that keeps going down on one text, having just answered for another, is brought down by it."""
        if isinstance(error, ModelUnreachable):
            self._outages_begun[job.memory_id] += not self._outages
            return self._outages_begun[job.memory_id] < MOST_OUTAGES_BEGUN
        return isinstance(error, ServerFault) and job.attempts < MOST_ATTEMPTS

    async def _wait_for_server(self, job: Job, error: ModelUnreachable) -> None:
        if self._condition.notice != str(error):
            log.warning("%s Memories wait for it, with the built-in metadata.", error)
        self._outages += 1
        self._condition.state, self._condition.notice = "failed", str(error)
        await self._jobs.postpone_all(job, backoff(self._outages))
        await asyncio.sleep(backoff(1).total_seconds())  # new saves are due at once, and need not each find out
