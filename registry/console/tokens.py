"""Tokens."""

from litestar import Response, get, post
from litestar.response import Redirect

from registry.console.rendering import link
from registry.console.visit import Visit, checked, see
from registry.model.access import IssuedToken, NewToken
from registry.model.errors import Invalid
from registry.model.names import MAX_PAGE


async def _page(request: Visit, issued: IssuedToken | None) -> Response[str]:
    return request.page(
        "tokens", page=await request.store.tokens.page(request.caller, MAX_PAGE, None, revoked=False), issued=issued
    )


@get("/console/tokens")
async def show_tokens(request: Visit) -> Response[str]:
    return await _page(request, None)


@post("/console/tokens", status_code=200)
async def create_token(request: Visit) -> Response[str]:
    """Shown in this reply, and not after a redirect, because it is stored nowhere."""
    fields = await request.fields()
    scopes: dict[str, dict[str, object]] = {
        "scoped": {"namespaces": fields["scope"].replace(",", " ").split()},
        "collector": {"machine": fields["scope"].strip()},
    }
    values = {"name": fields["name"].strip(), "role": fields["role"]}
    if fields["scope"].strip() and fields["role"] not in scopes:
        raise Invalid(
            "Only a scoped or a collector token has a scope. This one would have none of the limits that you gave."
        )
    new = checked({**values, **scopes.get(fields["role"], {})}, NewToken)
    return await _page(request, await request.store.tokens.create(request.caller, new))


@post("/console/tokens/{id:str}/revoke")
async def revoke_token(request: Visit) -> Redirect:
    await request.store.tokens.revoke(request.caller, request.key("id"))
    return see(link("tokens", done="revoked"))


HANDLERS = [show_tokens, create_token, revoke_token]
