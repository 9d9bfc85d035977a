"""Access for gateways, guests and collectors. Only the owner manages tokens."""

from typing import Annotated

from litestar import delete, get, post
from litestar.params import JSONBody, QueryParameter

from registry.api.call import Call
from registry.api.parameters import Cursor, Limit, key_in_path
from registry.model.access import SIGN_IN_PATH, IssuedToken, NewToken, SignInLink, Token
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page

TOKEN = "/v1/tokens/{token_id:str}"
TokenId = Annotated[str, key_in_path("The token's id, not the token.", "tok_0657a1b2c3d4e5f60718ab")]


@post("/v1/tokens")
async def create_token(request: Call, data: JSONBody[NewToken]) -> IssuedToken:
    """Make a token. The reply is the only place where it is ever shown."""
    return await request.store.tokens.create(request.caller, data)


@get("/v1/tokens")
async def list_tokens(
    request: Call,
    revoked: Annotated[bool, QueryParameter(description="List the revoked tokens instead.")] = False,
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[Token]:
    """The tokens that work, oldest first."""
    return await request.store.tokens.page(request.caller, limit, cursor, revoked=revoked)


@get(TOKEN)
async def read_token(request: Call, token_id: TokenId) -> Token:
    """One token's name, role and scope."""
    return await request.store.tokens.get(request.caller, token_id)


@delete(TOKEN)
async def revoke_token(request: Call, token_id: TokenId) -> None:
    """Stop the token from working, at once. If it is the one in `owner.token`, that file gets a new one."""
    await request.store.tokens.revoke(request.caller, token_id)


@post("/v1/sign-in-links")
async def create_sign_in_link(request: Call) -> SignInLink:
    """For `lkr open`. The session that it begins ends when this token is revoked."""
    code = await request.store.sessions.make_link(request.caller, request.token)
    return SignInLink(f"{SIGN_IN_PATH}?code={code}")


TAG = "Tokens"
HANDLERS = [create_token, list_tokens, read_token, revoke_token, create_sign_in_link]
