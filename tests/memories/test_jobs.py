import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from registry.model.access import OWNER
from registry.model.memory import Analysis, NewMemory, Statement
from registry.process.aside import Aside
from registry.store import Store
from registry.store.narrative.jobs import FIRST_RETRY, LEASE
from registry.worker import analysis


@pytest.fixture
def store(tmp_path, new_database):
    with closing(Store(tmp_path, new_database().get("database_url"))) as store:
        yield store


async def save(store, text="a note"):
    [memory] = await store.memories.save(OWNER, [(NewMemory(text), "normal")])
    return memory.id


def claim(store):
    return store.jobs.claim("analyze", 10, 1000)


def test_a_job_goes_to_another_worker_only_when_its_lease_runs_out(store, time_machine):
    async def run():
        memory_id = await save(store)
        [slow] = await claim(store)
        assert await claim(store) == []
        time_machine.move_to(datetime.now(UTC) + LEASE)
        [quick] = await claim(store)
        await store.jobs.finish_analyses([(quick, Analysis(title="second"))])
        await store.jobs.finish_analyses([(slow, Analysis(title="first"))])
        assert (await store.memories.get(OWNER, memory_id)).title == "second"

    asyncio.run(run())


@pytest.mark.only_on("sqlite")
def test_the_leases_of_a_dead_process_are_released_at_start(store):
    async def run():
        await save(store)
        await claim(store)
        await store.jobs.release_all(has_model=False)
        assert [job.attempts for job in await claim(store)] == [2]

    asyncio.run(run())


def test_each_retry_waits_twice_as_long(store, time_machine):
    async def run():
        time_machine.move_to(datetime.now(UTC), tick=False)
        await save(store)
        waits = []
        for _ in range(4):
            await store.jobs.retry_later(await claim(store))
            assert await claim(store) == []
            waits.append(await store.jobs.next_due("analyze") - datetime.now(UTC))
            time_machine.shift(waits[-1])
        assert waits == [FIRST_RETRY * factor for factor in (1, 2, 4, 8)]

    asyncio.run(run())


def test_a_memory_forgotten_during_its_analysis_stays_forgotten(store):
    async def run():
        memory_id = await save(store)
        [job] = await claim(store)
        await store.memories.delete(OWNER, memory_id)
        await store.jobs.finish_analyses([(job, Analysis(title="late", claims=[Statement("me", "city", "Kobe")]))])
        counts = (await store.status(OWNER)).counts
        assert (counts.memories, counts.proposals) == (0, 0)

    asyncio.run(run())


def test_a_text_that_breaks_the_analyser_is_kept_and_holds_up_no_other(store, monkeypatch):
    def analyze(text, _day, **_):
        return Analysis(title=str(1 // len(text.removeprefix("poison"))))

    monkeypatch.setattr(analysis, "analyze", analyze)
    monkeypatch.setattr("registry.store.narrative.jobs.FIRST_RETRY", timedelta(0))

    async def run():
        ids = [await save(store, "poison"), await save(store)]
        worker = asyncio.create_task(analysis.analyze_memories(store.jobs, Aside()))
        async with asyncio.timeout(30):
            while await store.jobs.next_due("analyze"):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        worker.cancel()
        return [await store.memories.get(OWNER, memory_id) for memory_id in ids]

    poison, other = asyncio.run(run())
    assert (poison.status, poison.text, other.status) == ("analysis_failed", "poison", "analyzed")
    assert "ZeroDivisionError" in poison.failure
