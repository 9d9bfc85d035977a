"""The first page: a question, what needs attention, and the machines."""

from litestar import Response, get

from registry.answer.writing import Writer
from registry.console.hardware import concerns_of, overview_of
from registry.console.visit import Visit, checked
from registry.model.access import Right
from registry.model.answer import Question
from registry.model.recall import RecallQuery

HITS_SHOWN = 5


@get(["/", "/console"])
async def show_home(request: Visit) -> Response[str]:
    caller, store, writer = request.caller, request.store, Writer(request.language, None)
    answer, hits = None, []
    if asked := request.query_params.get("q", "").strip():
        answer = await request.assistant.answer(caller, checked({"question": asked}, Question))
        if not answer.answered:
            hits = (
                await request.assistant.recall(caller, checked({"query": asked, "limit": HITS_SHOWN}, RecallQuery))
            ).hits
    if not caller.may(Right.READ_STATUS):
        return request.page("home", asked=asked, answer=answer, hits=hits, workload=None)
    statuses = await store.machines.statuses(caller)
    machines = [(status, await store.machines.describe(caller, status.machine)) for status in statuses]
    return request.page(
        "home",
        asked=asked,
        answer=answer,
        hits=hits,
        workload=await store.workload(caller, with_queues=False),
        failed_models=[name for name, state in request.assistant.model_states().items() if state == "failed"],
        concerns=[concern for status, machine in machines for concern in concerns_of(writer, status, machine)],
        machines=[(status, machine.entity.name, overview_of(writer, machine)) for status, machine in machines],
    )


HANDLERS = [show_home]
