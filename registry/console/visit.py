"""A request for a page: who makes it, in which language, and what they typed."""

from collections import defaultdict
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import parse_qsl

import msgspec
from litestar import MediaType, Request, Response
from litestar.connection import ASGIConnection
from litestar.response import Redirect

from registry.assistant.served import Served
from registry.console.rendering import HEADERS, WORDS, environment
from registry.model.access import Caller, Right
from registry.model.errors import Invalid
from registry.model.names import Key, Language, in_words

AnyRequest = Request[Any, Any, Any]

PAGE_SIZE, MOST_FIELDS = 25, 50
PREFERENCES = {"language": ("ja", "en"), "theme": ("light", "dark"), "view": ("public", "owner")}
_TYPED = "typed in the form"


def is_console(path: str) -> bool:
    return path in ("/", "/console") or path.startswith("/console/")


def cookie_name(request: AnyRequest, name: str) -> str:
    """A browser gives every port of a host the same cookies, and two registries must not sign each other out."""
    return f"lkr_{name}_{(request.scope.get('server') or ('', 0))[1]}"


def session_of(request: AnyRequest) -> str:
    return request.cookies.get(cookie_name(request, "session"), "")


def _preference(request: AnyRequest, name: str) -> str | None:
    return value if (value := request.cookies.get(cookie_name(request, name))) in PREFERENCES[name] else None


def _language(request: AnyRequest) -> Language:
    asked = (tag.strip()[:2] for tag in request.headers.get("accept-language", "").split(","))
    return cast("Language", _preference(request, "language") or next((tag for tag in asked if tag in WORDS), "en"))


def _page(request: AnyRequest, template: str, status: int, values: Mapping[str, Any]) -> Response[str]:
    query = request.scope["query_string"].decode("latin-1")
    shared = {
        "language": (language := _language(request)),
        "t": WORDS[language],
        "theme": _preference(request, "theme"),
        "is_public": _preference(request, "view") == "public",
        "is_signed_in": "user" in request.scope,
        "here": request.scope["raw_path"].decode("latin-1") + (f"?{query}" if query else "")
        if request.method == "GET"
        else "/",
        "done": WORDS[language]["done"].get(request.query_params.get("done", "")),
    }
    text = environment().get_template(f"{template}.html").render(shared | dict(values))
    return Response(text, status_code=status, media_type=MediaType.HTML, headers=HEADERS)


def error_page(request: AnyRequest, status: HTTPStatus, detail: str) -> Response[str]:
    """It repeats what was typed, so that nothing is lost."""
    typed = cast("dict[str, str]", request.scope.get(_TYPED, {}))
    kept = [typed[name] for name in ("text", "value", "summary") if typed.get(name)]
    return _page(request, "error", status, {"status": status.value, "detail": detail, "kept": kept})


def only_the_owner(connection: ASGIConnection[Any, Caller, Any, Any], _handler: object) -> None:
    connection.user.require(Right.USE_CONSOLE)


def checked(value: object, kind: Any) -> Any:
    """By the rules that REST has for the same record."""
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(f"That is not valid: {in_words(str(error))}.") from None


class Visit(Served):
    @property
    def caller(self) -> Caller:
        """The owner, or while they look through its eyes, the public assistant."""
        return self.user.as_public() if _preference(self, "view") == "public" else self.user

    @property
    def language(self) -> Language:
        return _language(self)

    def key(self, name: str) -> str:
        """From the path."""
        return str(checked(self.path_params[name], Key))

    def option(self, name: str) -> str | None:
        """A key or a cursor, from the query."""
        return str(checked(value, Key)) if (value := self.query_params.get(name)) else None

    async def fields(self) -> defaultdict[str, str]:
        """Of the form. One that was left out is empty."""
        try:
            pairs = parse_qsl((await self.body()).decode(), errors="strict", max_num_fields=MOST_FIELDS)
        except ValueError:
            raise Invalid("The form could not be read.") from None
        typed = defaultdict(str, {name: value.replace("\r\n", "\n") for name, value in pairs})
        cast("dict[str, object]", self.scope)[_TYPED] = typed
        return typed

    def page(self, template: str, **values: Any) -> Response[str]:
        return _page(self, template, HTTPStatus.OK, values)


def see(path: str) -> Redirect:
    return Redirect(path, status_code=303, headers=HEADERS)
