"""The owner's web console: pages rendered here, with no script. A page reads and writes as REST does."""

from litestar import Router

from registry.console import facts, home, machines, memories, session, tokens
from registry.console.visit import Visit, only_the_owner


def create_router() -> Router:
    pages = [handler for module in (home, machines, memories, facts, tokens) for handler in module.HANDLERS]
    guarded = Router("/", route_handlers=[*pages, *session.HANDLERS], guards=[only_the_owner])
    return Router("/", route_handlers=[guarded, session.sign_in], request_class=Visit, include_in_schema=False)
