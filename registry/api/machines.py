"""The snapshots that collectors post, and what they show over time."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter

from collectors.snapshot import Snapshot
from registry.api.call import Call
from registry.api.parameters import CURSOR, Limit, Since, TimeCursor, key_in_path, key_in_query, moment
from registry.model.errors import Conflict
from registry.model.machine import CHANGE_CURSOR_PATTERN, Change, Receipt, StoredSnapshot
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page
from registry.model.readings import Reading

MachineName = Annotated[str, key_in_path("The machine's name.", "atelier")]


@post("/v1/snapshots", opt={"raises": [Conflict]})
async def post_snapshot(request: Call, data: JSONBody[Snapshot]) -> StoredSnapshot:
    """Scrub the snapshot and store it as facts. One that arrives late goes into the history."""
    return await request.store.machines.post(request.caller, data)


@get("/v1/machines/{machine:str}/snapshot")
async def read_receipt(request: Call, machine: MachineName) -> Receipt:
    """The hash of the snapshot that arrived last, by which a collector verifies that it was stored."""
    return await request.store.machines.receipt(request.caller, machine)


@get("/v1/changes")
async def list_changes(
    request: Call,
    machine: Annotated[str | None, key_in_query("Only changes of this machine.")] = None,
    since: Since = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: Annotated[str | None, QueryParameter(description=CURSOR, pattern=CHANGE_CURSOR_PATTERN)] = None,
) -> Page[Change]:
    """What changed on the machines, newest first. Temperatures and other gauges are not changes."""
    return await request.store.machines.changes(request.caller, machine, moment("since", since), limit, cursor)


@get("/v1/machines/{key:str}/readings/{fact:str}")
async def list_readings(
    request: Call,
    key: Annotated[str, key_in_path("A machine's name, or a component's key.", "atelier.disk-4f1c9a")],
    fact: Annotated[str, key_in_path("The fact's key.", "temperature_c")],
    since: Since = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: TimeCursor = None,
) -> Page[Reading]:
    """The time series of a temperature or a counter, newest first. Days past the last 14 have one summary each."""
    return await request.store.readings.page(
        request.caller, key, fact, moment("since", since), moment("cursor", cursor), limit
    )


TAG = "Machines"
HANDLERS = [post_snapshot, read_receipt, list_changes, list_readings]
