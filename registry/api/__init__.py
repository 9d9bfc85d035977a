"""REST. A handler translates and delegates; `openapi.yaml` is generated from these routes."""

from http import HTTPStatus

from litestar import Response, Router, route
from litestar.handlers import HTTPRouteHandler

from registry.api import (
    browser,
    documents,
    entities,
    facts,
    machines,
    memories,
    metrics,
    namespaces,
    proposals,
    recall,
    relations,
    service,
    tokens,
    tools,
    transfer,
)
from registry.api.call import Call
from registry.api.problems import allowed_methods, to_problem

_RESOURCES = (
    service,
    recall,
    memories,
    proposals,
    documents,
    namespaces,
    entities,
    facts,
    relations,
    machines,
    transfer,
    tokens,
    tools,
)


def create_router(*others: HTTPRouteHandler) -> Router:
    """With the handlers of the other front ends."""
    resources = [Router("/", route_handlers=_with_options(module.HANDLERS), tags=[module.TAG]) for module in _RESOURCES]
    return Router("/", route_handlers=[*resources, *_with_options([*browser.HANDLERS, *metrics.HANDLERS, *others])])


def _with_options(handlers: list[HTTPRouteHandler]) -> list[HTTPRouteHandler]:
    paths = dict.fromkeys(path for handler in handlers for path in handler.paths)
    options = (route(path, http_method="OPTIONS", include_in_schema=False)(_list_methods) for path in paths)
    return [*options, *handlers]


async def _list_methods(request: Call) -> Response[None]:
    return Response(None, status_code=HTTPStatus.NO_CONTENT, headers={"Allow": allowed_methods(request)})


__all__ = ["Call", "create_router", "to_problem"]
