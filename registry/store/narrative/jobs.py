"""The queue of background work. A job is a row, so it is as durable as the memory that it was stored with."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Literal, get_args

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from registry.model.access import ASSISTANT
from registry.model.errors import RegistryError
from registry.model.memory import BUILTIN, SENSITIVITIES, Analysis, MemoryStatus, Sensitivity
from registry.model.time import TICK, now
from registry.store.access.visibility import visible_memories
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.narrative.chats import note_sensitivity
from registry.store.narrative.proposals import propose
from registry.store.tables import jobs, memories

JobKind = Literal["analyze", "ask_model"]  # the built-in analyser, and then the LLM if there is one

LEASE = timedelta(seconds=15)  # so long does the job of a process that died wait for another
FIRST_RETRY = timedelta(seconds=1)
LONGEST_RETRY = timedelta(minutes=2)

_ENQUEUE = jobs.insert()
_HELD = (jobs.c.memory_id == bindparam("job"), jobs.c.kind == bindparam("job_kind"))
_RESCHEDULE = jobs.update().where(*_HELD)
_DUE = (
    select(
        jobs.c.memory_id,
        memories.c.text,
        func.coalesce(memories.c.occurred_at, memories.c.created_at),
        memories.c.speaker,
        memories.c.analysis,
        memories.c.category.is_not(None),
        jobs.c.is_bulk,
        jobs.c.attempts + 1,
    )
    .join_from(jobs, memories)
    .where(
        jobs.c.kind == bindparam("kind"), jobs.c.is_bulk == bindparam("is_bulk"), jobs.c.due_at <= bindparam("moment")
    )
    .order_by(jobs.c.due_at)
    .limit(bindparam("most"))
)
_RECORD = memories.update().where(memories.c.id == bindparam("memory"))


@dataclass(frozen=True)
class Job:
    kind: JobKind
    memory_id: str
    text: str
    said_at: datetime
    speaker: str | None
    stored: dict[str, Any]  # the memory's analysis so far
    is_from_chat: bool
    is_bulk: bool
    attempts: int  # this one included
    lease: str

    @property
    def said_on(self) -> date:
        return self.said_at.astimezone().date()

    @property
    def by_model(self) -> Analysis | None:
        """What an LLM made of it before. That is given up only for what an LLM makes of it now."""
        is_by_model = self.stored.get("analyzer") not in (None, BUILTIN)
        return msgspec.convert(self.stored | {"failure": None}, Analysis) if is_by_model else None


def enqueue(connection: Connection, kind: JobKind, memory_ids: Sequence[str], *, is_bulk: bool = False) -> None:
    if memory_ids:
        due = {"kind": kind, "attempts": 0, "lease": None, "is_bulk": is_bulk} | dict.fromkeys(
            ("due_at", "queued_at"), now()
        )
        connection.execute(_ENQUEUE, [due | {"memory_id": memory_id} for memory_id in memory_ids])


def _leased(claimed: Sequence[Job]) -> tuple[ColumnElement[bool], ...]:
    return jobs.c.memory_id.in_([job.memory_id for job in claimed]), jobs.c.lease.in_({job.lease for job in claimed})


def _still_held(connection: Connection, claimed: Sequence[Job]) -> set[str]:
    """A job whose lease ran out may have gone to another worker, or its memory may be forgotten."""
    return set(connection.scalars(select(jobs.c.memory_id).where(*_leased(claimed))))


def _record(connection: Connection, results: Sequence[tuple[Job, Analysis]], unfinished: set[str]) -> None:
    def status(job: Job, result: Analysis) -> MemoryStatus:
        return "raw_only" if job.memory_id in unfinished else "analysis_failed" if result.failure else "analyzed"

    if rows := [
        {"memory": job.memory_id, "analysis": result, "status": status(job, result)} for job, result in results
    ]:
        connection.execute(_RECORD, rows)
        connection.execute(jobs.delete().where(jobs.c.memory_id.in_([row["memory"] for row in rows])))


def backoff(failures: int) -> timedelta:
    return min(FIRST_RETRY * (1 << min(failures - 1, 20)), LONGEST_RETRY)


class Jobs:
    """The worker acts for the service itself, so nothing here takes a caller."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.added: dict[JobKind, asyncio.Event] = {kind: asyncio.Event() for kind in get_args(JobKind)}
        database.woken_by_peers += self.added.values()

    async def release_all(self, *, has_model: bool) -> None:
        """At start, every lease is that of a process that died, unless others share the database.

        With no LLM, the built-in analysis is the last word.
        """

        def change(connection: Connection) -> None:
            if not self._database.is_shared:
                connection.execute(jobs.update().where(jobs.c.lease.is_not(None)).values(lease=None, due_at=now()))
            if not has_model:
                waiting = memories.c.id.in_(select(jobs.c.memory_id).where(jobs.c.kind == "ask_model"))
                connection.execute(memories.update().where(waiting).values(status="analyzed"))
                connection.execute(jobs.delete().where(jobs.c.kind == "ask_model"))

        await self._database.write(change, stales=Stales.NOTHING)

    async def next_due(self, kind: JobKind) -> datetime | None:
        soonest = [select(func.min(jobs.c.due_at)).filter_by(kind=kind, is_bulk=is_bulk) for is_bulk in (False, True)]
        both = select(*(query.scalar_subquery() for query in soonest))
        return min(filter(None, await self._database.read(lambda link: link.execute(both).one())), default=None)

    async def claim(self, kind: JobKind, most_jobs: int, most_characters: int) -> list[Job]:
        """Lease the jobs that are due, oldest first. Those of an import wait for all others."""
        lease = secrets.token_hex(8)

        def due(connection: Connection, *, is_bulk: bool) -> list[Job]:
            characters, found = 0, []
            with connection.execute(
                _DUE, {"kind": kind, "is_bulk": is_bulk, "moment": now(), "most": most_jobs}
            ) as rows:
                for row in rows:
                    found.append(Job(kind, *row, lease))
                    if (characters := characters + len(row.text)) >= most_characters:
                        break
            return found

        def change(connection: Connection) -> list[Job]:
            claimed = due(connection, is_bulk=False) or due(connection, is_bulk=True)
            taken = jobs.update().where(jobs.c.kind == kind, jobs.c.memory_id.in_([job.memory_id for job in claimed]))
            connection.execute(taken.values(lease=lease, due_at=now() + LEASE, attempts=jobs.c.attempts + 1))
            return claimed

        return await self._database.write(change, stales=Stales.NOTHING)

    @asynccontextmanager
    async def holding(self, claimed: Sequence[Job]) -> AsyncIterator[None]:
        """Keep the lease for as long as the work takes."""

        def renew(connection: Connection) -> None:
            connection.execute(jobs.update().where(*_leased(claimed)).values(due_at=now() + LEASE))

        async def keep() -> None:
            while True:
                await asyncio.sleep(LEASE.total_seconds() / 3)
                with suppress(RegistryError):
                    await self._database.write(renew, stales=Stales.NOTHING)

        keeper = asyncio.create_task(keep())
        try:
            yield
        finally:
            keeper.cancel()

    async def finish_analyses(self, results: Sequence[tuple[Job, Analysis]], *, has_model: bool = False) -> None:
        """With an LLM, the memories keep this metadata but stay `raw_only` until it has had its turn."""

        def change(connection: Connection) -> None:
            held = _still_held(connection, [job for job, _ in results])
            done = [(job, result) for job, result in results if job.memory_id in held]
            onward = {job.memory_id for job, result in done if has_model and not result.failure}
            _record(connection, done, onward)
            enqueue(connection, "ask_model", sorted(onward), is_bulk=any(job.is_bulk for job, _ in done))
            for job, result in done:
                if result.claims and not job.by_model:
                    propose(connection, job.memory_id, job.said_at, result.claims)

        await self._database.write(change, stales=Stales.NOTHING)
        self.added["ask_model"].set()

    async def may_send(self, job: Job) -> bool:
        """To the LLM: not once the memory is forgotten, and never a secret."""
        held = (
            select(jobs.c.memory_id).join(memories).where(jobs.c.memory_id == job.memory_id, jobs.c.lease == job.lease)
        )
        sendable = held.where(visible_memories(ASSISTANT))
        return bool(await self._database.look_up(lambda connection: connection.scalar(sendable)))

    async def finish_with_model(self, job: Job, result: Analysis, sensitivity: Sensitivity) -> None:
        """A model may raise the sensitivity, unless the owner has set it. It never lowers it."""
        of_memory = memories.c.id == job.memory_id
        lower = memories.c.sensitivity.in_(SENSITIVITIES[: SENSITIVITIES.index(sensitivity)])
        raising = memories.update().where(of_memory, lower).values(sensitivity=sensitivity)

        def change(connection: Connection) -> None:
            if _still_held(connection, [job]):
                _record(connection, [(job, result)], set())
                if not result.failure:
                    propose(connection, job.memory_id, job.said_at, result.claims)
                corrected = connection.execute(select(memories.c.corrections).where(of_memory)).scalar_one()
                if "sensitivity" not in corrected and connection.execute(raising).rowcount:
                    note_sensitivity(connection, job.memory_id)

        await self._database.write(change, stales=Stales.NOTHING)

    async def postpone_all(self, job: Job, wait: timedelta) -> None:
        """Nothing of this kind can be done for now. That does not count as an attempt."""
        of_kind = jobs.update().where(jobs.c.kind == job.kind)

        def change(connection: Connection) -> None:
            connection.execute(of_kind.values(due_at=(due := now() + wait)))
            released = {"lease": None, "attempts": job.attempts - 1, "due_at": due + TICK}  # behind the others
            connection.execute(of_kind.where(jobs.c.lease == job.lease).values(released))

        await self._database.write(change, stales=Stales.NOTHING)

    async def hasten_all(self, kind: JobKind) -> None:
        """Make due what was postponed."""
        postponed = jobs.update().where(jobs.c.kind == kind, jobs.c.lease.is_(None), jobs.c.attempts == 0)
        await self._database.write(
            lambda connection: connection.execute(postponed.values(due_at=now())).close(), stales=Stales.NOTHING
        )

    async def retry_later(self, failed: Sequence[Job]) -> None:
        def change(connection: Connection) -> None:
            held = _still_held(connection, failed)
            for job in failed:
                if job.memory_id in held:
                    wait = backoff(job.attempts)
                    row = {"job": job.memory_id, "job_kind": job.kind, "lease": None, "due_at": now() + wait}
                    connection.execute(_RESCHEDULE, row)

        await self._database.write(change, stales=Stales.NOTHING)
