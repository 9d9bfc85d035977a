"""Hardware snapshots, which collectors post."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody

from collectors.snapshot import Snapshot
from registry.api.call import Call
from registry.api.parameters import key_in_path
from registry.model.errors import Conflict
from registry.model.machine import Receipt, StoredSnapshot

MachineName = Annotated[str, key_in_path("The machine's name.", "atelier")]


@post("/v1/snapshots", opt={"raises": [Conflict]})
async def post_snapshot(request: Call, data: JSONBody[Snapshot]) -> StoredSnapshot:
    """Scrub the snapshot and store it as facts. One that arrives late goes into the history."""
    return await request.store.machines.post(request.caller, data)


@get("/v1/machines/{machine:str}/snapshot")
async def read_receipt(request: Call, machine: MachineName) -> Receipt:
    """The hash of the snapshot that arrived last, by which a collector verifies that it was stored."""
    return await request.store.machines.receipt(request.caller, machine)


TAG = "Machines"
HANDLERS = [post_snapshot, read_receipt]
