"""The queue of background work. A job is a row, so it is as durable as the memory that it was stored with."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import Connection, bindparam, func, select

from registry.model.memory import Analysis
from registry.model.time import now
from registry.store.database import Database
from registry.store.tables import jobs, memories

JobKind = Literal["analyze"]

LEASE = timedelta(minutes=2)
FIRST_RETRY = timedelta(seconds=1)
LONGEST_RETRY = timedelta(minutes=10)

_ENQUEUE = jobs.insert()
_HELD = (jobs.c.memory_id == bindparam("job"), jobs.c.kind == bindparam("job_kind"))
_RESCHEDULE = jobs.update().where(*_HELD)
_RECORD = memories.update().where(memories.c.id == bindparam("memory"))


@dataclass(frozen=True)
class Job:
    kind: JobKind
    memory_id: str
    text: str
    said_at: datetime
    attempts: int  # this one included
    lease: str


def enqueue(connection: Connection, kind: JobKind, memory_ids: Sequence[str]) -> None:
    due = {"kind": kind, "due_at": now(), "attempts": 0, "lease": None}
    connection.execute(_ENQUEUE, [due | {"memory_id": memory_id} for memory_id in memory_ids])


def _still_held(connection: Connection, claimed: Sequence[Job]) -> set[str]:
    """A job whose lease ran out may have gone to another worker, or its memory may be forgotten."""
    ours = (jobs.c.memory_id.in_([job.memory_id for job in claimed]), jobs.c.lease.in_({job.lease for job in claimed}))
    return set(connection.scalars(select(jobs.c.memory_id).where(*ours)))


class Jobs:
    """The worker acts for the service itself, so nothing here takes a caller."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.added = asyncio.Event()

    async def release_all(self) -> None:
        """At start, every lease is that of a process that died."""
        release = jobs.update().where(jobs.c.lease.is_not(None)).values(lease=None, due_at=now())
        await self._database.write(lambda connection: connection.execute(release).close(), stales_cache=False)

    async def next_due(self, kind: JobKind) -> datetime | None:
        soonest = select(func.min(jobs.c.due_at)).where(jobs.c.kind == kind)
        due: datetime | None = await self._database.read(lambda connection: connection.scalar(soonest))
        return due

    async def claim(self, kind: JobKind, most_jobs: int, most_characters: int) -> list[Job]:
        """Lease the jobs that are due, oldest first."""
        lease = secrets.token_hex(8)
        said_at = func.coalesce(memories.c.occurred_at, memories.c.created_at)

        def change(connection: Connection) -> list[Job]:
            moment, characters, claimed = now(), 0, []
            due = (
                select(jobs.c.memory_id, memories.c.text, said_at, jobs.c.attempts + 1)
                .join_from(jobs, memories)
                .where(jobs.c.kind == kind, jobs.c.due_at <= moment)
                .order_by(jobs.c.due_at)
                .limit(most_jobs)
            )
            with connection.execute(due) as rows:
                for memory_id, text, said, attempts in rows:
                    claimed.append(Job(kind, memory_id, text, said, attempts, lease))
                    if (characters := characters + len(text)) >= most_characters:
                        break
            taken = jobs.update().where(jobs.c.kind == kind, jobs.c.memory_id.in_([job.memory_id for job in claimed]))
            connection.execute(taken.values(lease=lease, due_at=moment + LEASE, attempts=jobs.c.attempts + 1))
            return claimed

        return await self._database.write(change, stales_cache=False)

    async def finish_analyses(self, results: Sequence[tuple[Job, Analysis]]) -> None:
        def change(connection: Connection) -> None:
            held = _still_held(connection, [job for job, _ in results])
            rows = [
                {
                    "memory": job.memory_id,
                    "analysis": result,
                    "status": "analysis_failed" if result.failure else "analyzed",
                }
                for job, result in results
                if job.memory_id in held
            ]
            if rows:
                connection.execute(_RECORD, rows)
                connection.execute(jobs.delete().where(jobs.c.kind == "analyze", jobs.c.memory_id.in_(held)))

        await self._database.write(change, stales_cache=False)

    async def retry_later(self, failed: Sequence[Job]) -> None:
        def change(connection: Connection) -> None:
            held = _still_held(connection, failed)
            for job in failed:
                if job.memory_id in held:
                    wait = min(FIRST_RETRY * 2 ** min(job.attempts - 1, 20), LONGEST_RETRY)
                    row = {"job": job.memory_id, "job_kind": job.kind, "lease": None, "due_at": now() + wait}
                    connection.execute(_RESCHEDULE, row)

        await self._database.write(change, stales_cache=False)
