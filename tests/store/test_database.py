import asyncio
import resource
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from registry.store import tables
from registry.store.database import Database
from registry.store.dialects import dialect_of
from registry.store.upkeep.migrate import migrate
from tests.service import ME


@pytest.fixture
def database(tmp_path, new_database):
    migrate(dialect := dialect_of(tmp_path, new_database().get("database_url")), tmp_path)
    with closing(Database(dialect)) as database:
        yield database


@pytest.mark.filterwarnings("ignore:.*(halfvec|determine database type)")
def test_the_migrations_build_the_declared_tables(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), tables.metadata)

    assert asyncio.run(database.read(differences)) == []


@pytest.mark.only_on("sqlite")
def test_commits_are_synced_to_a_write_ahead_log(database):
    def pragmas(connection):
        names = ("journal_mode", "synchronous", "foreign_keys")
        return [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]

    assert asyncio.run(database.write(pragmas)) == ["wal", 2, 1]


def test_a_write_that_fails_takes_nothing_else_of_its_group_with_it(database):
    def add(number):
        def change(connection):
            connection.execute(tables.namespaces.insert().values(name=f"n{number}"))
            if number % 2:
                raise ValueError

        return database.write(change)

    async def run():
        results = await asyncio.gather(*map(add, range(400)), return_exceptions=True)
        count = select(func.count()).where(tables.namespaces.c.name.like("n%"))
        return results, await database.read(lambda connection: connection.scalar(count))

    results, stored = asyncio.run(run())
    assert [isinstance(result, ValueError) for result in results] == [False, True] * 200
    assert stored == 200


@pytest.mark.only_on("sqlite")
def test_data_is_private_to_its_owner(fresh):
    fresh.ok("POST", "/v1/memories", {"text": "a note"})
    fresh.output("collect")
    modes = {path.name: path.stat().st_mode & 0o777 for path in (fresh.home, *fresh.home.rglob("*"))}
    assert {"registry.db", "registry.db-wal", "owner.token", "machine.secret"} <= modes.keys()
    assert set(modes.values()) == {0o600, 0o700}


@pytest.mark.only_on("sqlite")
def test_a_file_that_is_no_database_is_named(stopped):
    stopped.home.mkdir()
    (stopped.home / "registry.db").write_text("not a database, but long enough to have a header")
    assert stopped.cli("serve").stderr == f"Cannot open {stopped.home}/registry.db: file is not a database.\n"


@pytest.mark.only_on("sqlite")
def test_a_full_disk_refuses_the_write_and_the_service_goes_on(fresh):
    fresh.ok("PUT", f"{ME}/facts/city", {"value": "Osaka"})
    unlimited = resource.prlimit(fresh.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(fresh.process.pid, resource.RLIMIT_FSIZE, (500_000, unlimited[1]))
    status, detail = fresh.refusal("POST", "/v1/memories/batch", {"items": [{"text": "x" * 100_000}] * 20})
    assert (status, detail[:18]) == (507, "Nothing was stored")
    assert fresh.items("/v1/memories") == []
    assert fresh.get(ME)["facts"]["city"]["value"] == "Osaka"
    resource.prlimit(fresh.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert fresh.ok("POST", "/v1/memories", {"text": "room again"})["status"] == "raw_only"


def test_items_written_together_fail_one_by_one(database):
    def add(connection, names):
        connection.execute(tables.namespaces.insert(), [{"name": name} for name in names])
        return names

    async def run():
        names = [*map(str, range(300)), "default", "last"]
        return await asyncio.gather(*(database.write_with_others(add, name) for name in names), return_exceptions=True)

    *first, taken, last = asyncio.run(run())
    assert (first, type(taken), last) == ([*map(str, range(300))], IntegrityError, "last")
