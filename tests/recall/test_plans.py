import asyncio
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from registry.model.access import Caller
from registry.store import Store


@pytest.mark.parametrize("role", ["owner", "assistant", "scoped", "public"])
def test_what_a_caller_may_find_is_looked_up_by_key_and_no_table_is_scanned(tmp_path, role):
    caller, steps = Caller(role, ("a", "b")), []

    def explain(_connection, cursor, statement, parameters, *_):
        steps.extend(step for *_, step in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters))

    async def search(store):
        await store.search.visible_ids(caller, 0, 10)
        await store.search.visible_among(caller, [1, 2])
        await store.search.hits(caller, {1: 1.0})

    with closing(Store(tmp_path)) as store:
        event.listen(Engine, "before_cursor_execute", explain)
        try:
            asyncio.run(search(store))
        finally:
            event.remove(Engine, "before_cursor_execute", explain)
    assert {step.split()[0] for step in steps} == {"SEARCH"}, steps
