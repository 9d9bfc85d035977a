"""Data in and out. `lkr import` and `lkr export` call these."""

from litestar import get, post
from litestar.params import JSONBody
from litestar.response import Stream

from registry.api.call import Call
from registry.model.errors import StorageFailure
from registry.model.imports import Batch, Tally


@post("/v1/import", status_code=200, opt={"raises": [StorageFailure]})
async def import_items(request: Call, data: JSONBody[Batch]) -> Tally:
    """Store the chats, notes, facts and exported records that are new. Recall finds them once they are indexed."""
    return await request.assistant.take_in(request.caller, data)


@get("/v1/export", media_type="application/x-ndjson")
async def export_everything(request: Call) -> Stream:
    """Everything but tokens, as it is at one moment. A line is an item of an import, between a header and an end."""
    return Stream(request.store.transfer.export(request.caller))


TAG = "Transfer"
HANDLERS = [import_items, export_everything]
