"""What every request passes before it is routed: the Host check, the Origin check and the token."""

from time import perf_counter
from typing import Any

from litestar import Litestar, Request, Response
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from registry.api import to_problem
from registry.api.metrics import Requests
from registry.api.openapi import OPEN_PATHS
from registry.api.problems import status_and_detail
from registry.config import host_name
from registry.console.visit import error_page, is_console, session_of
from registry.model.access import SIGN_IN_PATH
from registry.model.errors import Forbidden, Invalid, RegistryError, Unauthenticated
from registry.store import Store


def refusal(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    """A page for a browser in the console, and else a problem."""
    if is_console(request.scope["path"]) and "text/html" in request.headers.get("accept", ""):
        return error_page(request, *status_and_detail(request, error))
    return to_problem(request, error)


class Gate:
    def __init__(self, app: Litestar, store: Store, host_names: frozenset[str], requests: Requests) -> None:
        self.app = app
        self._store = store
        self._host_names = host_names
        self._requests = requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            await self.app(scope, receive, send)
            return
        start, method = perf_counter(), scope["method"]

        def counted(message: Message) -> Any:
            if message["type"] == "http.response.start":
                self._requests.note(
                    method, scope.get("path_template", "none"), message["status"], perf_counter() - start
                )
            return send(message)

        respond: ASGIApp = self.app
        try:
            await self._admit(scope)
        except RegistryError as error:
            request: Request[Any, Any, Any] = Request(scope)
            respond = refusal(request, error).to_asgi_response(None, request)
        await respond(scope, receive, counted)

    async def _admit(self, scope: Scope) -> None:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"").decode("latin-1")
        # A page on any site can point its own name at 127.0.0.1. The name that it used gives it away.
        if host_name(host) not in self._host_names:
            raise Invalid(f"This service does not answer to the name {host_name(host)!r}. Add it to LKR_ALLOWED_HOSTS.")
        if (origin := headers.get(b"origin")) and not self._is_own_page(origin.decode("latin-1"), host, headers):
            raise Forbidden("A page on another site may not call this service.")
        path = scope["path"]
        if path in OPEN_PATHS or path == SIGN_IN_PATH or path.startswith("/docs/"):
            return
        scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        if scheme.lower() == "bearer" and token.strip():
            scope["user"] = await self._store.tokens.authenticate(token.strip())
        elif is_console(path):
            request: Request[Any, Any, Any] = Request(scope)
            # A browser sends the cookie with any site's form, and says whose form it was.
            if (
                request.method not in ("GET", "HEAD")
                and not origin
                and headers.get(b"sec-fetch-site") != b"same-origin"
            ):
                raise Forbidden("Only the console's own pages may post to it.")
            scope["user"] = await self._store.sessions.authenticate(session_of(request))
        else:
            raise Unauthenticated('Send a token as "Authorization: Bearer TOKEN". For lkr, set LKR_TOKEN.')

    @staticmethod
    def _is_own_page(origin: str, host: str, headers: dict[bytes, bytes]) -> bool:
        """Another port is another site. Behind a proxy that rewrites Host, the browser's own verdict stands."""
        return origin.lower().partition("://")[2] == host.lower() or headers.get(b"sec-fetch-site") == b"same-origin"
