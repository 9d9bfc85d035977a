"""Signing in and out, and what a browser remembers."""

import re

from litestar import get, post
from litestar.response import Redirect

from registry.console.visit import PREFERENCES, Visit, cookie_name, see, session_of
from registry.model.access import SIGN_IN_PATH
from registry.store.access.sessions import SESSION_LASTS

YEAR_SECONDS = 365 * 86_400


def _remember(request: Visit, reply: Redirect, name: str, value: str, seconds: int) -> Redirect:
    is_https = request.headers.get("x-forwarded-proto") == "https"
    reply.set_cookie(
        cookie_name(request, name), value, max_age=seconds, secure=is_https, httponly=True, samesite="strict"
    )
    return reply


@get(SIGN_IN_PATH)
async def sign_in(request: Visit) -> Redirect:
    secret = await request.store.sessions.sign_in(request.query_params.get("code", ""))
    reply = _remember(request, see("/"), "view", "owner", 0)
    return _remember(request, reply, "session", secret, int(SESSION_LASTS.total_seconds()))


@post("/console/sign-out")
async def sign_out(request: Visit) -> Redirect:
    await request.store.sessions.sign_out(session_of(request))
    return _remember(request, see("/"), "session", "", 0)


@post("/console/preferences")
async def set_preference(request: Visit) -> Redirect:
    fields = await request.fields()
    reply = see(fields["back"] if re.fullmatch(r"/(?:console/[!-~]*|\?[!-~]*)?", fields["back"]) else "/")
    for name in PREFERENCES.keys() & fields.keys():
        _remember(request, reply, name, fields[name] if fields[name] in PREFERENCES[name] else "", YEAR_SECONDS)
    return reply


HANDLERS = [sign_out, set_preference]
