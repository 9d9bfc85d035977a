"""A machine's page."""

from litestar import Response, get

from registry.answer.hardware import components
from registry.answer.writing import Writer
from registry.console.hardware import SPECIFICATION, change_in_words, concerns_of, disk_of, overview_of
from registry.console.plots import plot_of
from registry.console.visit import PAGE_SIZE, Visit

# The facts of each plot, its unit, and the least that its scale spans.
PLOTS = {"temperature": (("cpu.temperature_c", "temperature_c"), "°C", 12), "wear": (("percentage_used",), "%", 3)}
PLOTTED = ("disk", "gpu")


@get("/console/machines/{name:str}")
async def show_machine(request: Visit) -> Response[str]:
    store, caller, name, writer = request.store, request.caller, request.key("name"), Writer(request.language, None)
    machine = await store.machines.describe(caller, name)
    status = next((status for status in await store.machines.statuses(caller) if status.machine == name), None)
    names = {name: "CPU"} | {part.key: part.name for part in machine.components if part.entity_type in PLOTTED}
    wanted = tuple(fact for facts, *_ in PLOTS.values() for fact in facts)
    trends = await store.readings.trends(caller, name, PLOTTED, wanted)
    plots = []
    for title, (facts, unit, least_span) in PLOTS.items():
        if shown := sorted((it for it in trends if it.fact in facts and it.entity in names), key=lambda it: it.entity):
            plots.append((title, unit, plot_of(tuple(shown), least_span)))
    changes = await store.machines.changes_of(caller, name, None, PAGE_SIZE)
    return request.page(
        "machine",
        entity=machine.entity,
        status=status,
        concerns=list(concerns_of(writer, status, machine)) if status else [],
        specification=overview_of(writer, machine, SPECIFICATION),
        disks=[disk_of(writer, part) for part in components(machine, "disk", "")],
        plots=plots,
        names=names,
        changes=[(change.at, change_in_words(writer, change)) for change in changes],
    )


HANDLERS = [show_machine]
