"""Questions, and the state of the service."""

from litestar import get, post
from litestar.params import JSONBody

from registry.api.call import Call
from registry.model.answer import Answer, Question
from registry.model.route import Route, RouteQuery
from registry.model.status import Health, Status


@post("/v1/answer", status_code=200)
async def answer_question(request: Call, data: JSONBody[Question]) -> Answer:
    """Answer from stored facts, with no model. The same question on the same facts and day gives the same bytes."""
    return await request.assistant.answer(request.caller, data)


@post("/v1/route", status_code=200)
async def route_message(request: Call, data: JSONBody[RouteQuery]) -> Route:
    """How the gateway would answer a chat message. It decides with no LLM, and does nothing."""
    intent, _ = await request.assistant.route(request.caller, data.message)
    return Route(intent.route, intent.think)


@get("/v1/status")
async def read_status(request: Call) -> Status:
    """What is stored, what work is waiting, and how each machine's collectors fared."""
    return await request.assistant.status(request.caller)


@get("/health")
async def check_health() -> Health:
    """Answers as soon as the service can take requests. It needs no token."""
    return Health("ok")


TAG = "Service"
HANDLERS = [answer_question, route_message, read_status, check_health]
