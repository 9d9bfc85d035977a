"""Finding what is relevant among memories, documents and facts."""

from litestar import post
from litestar.params import JSONBody

from registry.api.call import Call
from registry.model.recall import Context, ContextQuery, Hits, RecallQuery


@post("/v1/recall", status_code=200)
async def recall(request: Call, data: JSONBody[RecallQuery]) -> Hits:
    """Search by keywords and meaning. When nothing is relevant there are no hits."""
    return await request.assistant.recall(request.caller, data)


@post("/v1/context", status_code=200)
async def build_context(request: Call, data: JSONBody[ContextQuery]) -> Context:
    """What is relevant, as a small block for a model's prompt. It holds no secret memory, and is never remembered."""
    return await request.assistant.context(request.caller, data)


TAG = "Recall"
HANDLERS = [recall, build_context]
