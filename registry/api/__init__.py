"""REST. A handler translates and delegates; `openapi.yaml` is generated from these routes."""

from litestar import Router

from registry.api import browser, entities, facts, machines, memories, namespaces, relations, service, tokens
from registry.api.call import Call
from registry.api.problems import to_problem

_RESOURCES = (service, memories, namespaces, entities, facts, relations, machines, tokens)


def create_router() -> Router:
    resources = [Router("/", route_handlers=module.HANDLERS, tags=[module.TAG]) for module in _RESOURCES]
    return Router("/", route_handlers=[*resources, *browser.HANDLERS])


__all__ = ["Call", "create_router", "to_problem"]
