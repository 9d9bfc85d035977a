"""What every request passes before it is routed: the Host check, the Origin check and the token."""

from litestar import Litestar, Request, Response
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Receive, Scope, Send

from registry.api import to_problem
from registry.api.openapi import OPEN_PATHS
from registry.config import host_name
from registry.model.errors import Forbidden, Invalid, RegistryError, Unauthenticated
from registry.store.tokens import Tokens


class Gate:
    def __init__(self, app: Litestar, tokens: Tokens, host_names: frozenset[str]) -> None:
        self._app = app
        self._tokens = tokens
        self._host_names = host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond: ASGIApp = self._app
        if scope["type"] == ScopeType.HTTP:
            try:
                await self._admit(scope)
            except RegistryError as error:
                request: Request[None, None, None] = Request(scope)  # type: ignore[type-var]
                refusal: Response[bytes] = to_problem(request, error)
                respond = refusal.to_asgi_response(None, request)
        await respond(scope, receive, send)

    async def _admit(self, scope: Scope) -> None:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"").decode("latin-1")
        # A page on any site can point its own name at 127.0.0.1. The name that it used gives it away.
        if host_name(host) not in self._host_names:
            raise Invalid(f"This service does not answer to the name {host_name(host)!r}. Add it to LKR_ALLOWED_HOSTS.")
        if (origin := headers.get(b"origin")) and not self._is_own_page(origin.decode("latin-1"), host, headers):
            raise Forbidden("A page on another site may not call this service.")
        path = scope["path"]
        if path not in OPEN_PATHS and not path.startswith("/docs/"):
            scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
            if scheme.lower() != "bearer" or not token.strip():
                raise Unauthenticated('Send a token as "Authorization: Bearer TOKEN". For lkr, set LKR_TOKEN.')
            scope["user"] = await self._tokens.authenticate(token.strip())

    @staticmethod
    def _is_own_page(origin: str, host: str, headers: dict[bytes, bytes]) -> bool:
        """Another port is another site. Behind a proxy that rewrites Host, the browser's own verdict stands."""
        return origin.lower().partition("://")[2] == host.lower() or headers.get(b"sec-fetch-site") == b"same-origin"
