"""Every error, as `application/problem+json` (RFC 9457)."""

import logging
from http import HTTPStatus
from typing import Annotated, Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException, MethodNotAllowedException, NotFoundException, ValidationException
from litestar.routes import HTTPRoute
from msgspec import Meta, Struct

from registry.model import errors
from registry.model.names import MAX_BODY_BYTES, in_words

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
STATUSES: dict[type[Exception], HTTPStatus] = {
    errors.Invalid: HTTPStatus.BAD_REQUEST,
    errors.Unauthenticated: HTTPStatus.UNAUTHORIZED,
    errors.Forbidden: HTTPStatus.FORBIDDEN,
    errors.NotFound: HTTPStatus.NOT_FOUND,
    errors.Conflict: HTTPStatus.CONFLICT,
    errors.TooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.TooMany: HTTPStatus.TOO_MANY_REQUESTS,
    errors.NoReply: HTTPStatus.BAD_GATEWAY,
    errors.Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.StorageFailure: HTTPStatus.INSUFFICIENT_STORAGE,
}


class Problem(Struct):
    """Why a request failed."""

    title: Annotated[str, Meta(examples=["Not Found"])]
    status: Annotated[int, Meta(examples=[404])]
    detail: Annotated[str, Meta(examples=["There is no entity projects/kaiten."])]


def status_and_detail(request: Request[Any, Any, Any], error: Exception) -> tuple[HTTPStatus, str]:
    if isinstance(error, HTTPException):
        return HTTPStatus(error.status_code), _framework_detail(request, error)
    if type(error) not in STATUSES:
        log.error("%s %s failed.", request.method, request.scope.get("path_template"), exc_info=error)
        return HTTPStatus.INTERNAL_SERVER_ERROR, "The service failed. Its log says where."
    if isinstance(error, errors.StorageFailure):
        log.error("%s", error)
    return STATUSES[type(error)], str(error)


def to_problem(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    (status, detail), headers = status_and_detail(request, error), {}
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = allowed_methods(request)
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        headers["Retry-After"] = "10"
    problem = msgspec.structs.asdict(Problem(status.phrase, status.value, detail))
    if request.scope["path"].startswith("/openai/"):  # where OpenAI's clients look
        problem["error"] = {"message": detail, "type": status.name.lower(), "code": status.value}
    body = msgspec.json.encode(problem)
    return Response(body, status_code=status, media_type=MEDIA_TYPE, headers=headers)


def _framework_detail(request: Request[Any, Any, Any], error: HTTPException) -> str:
    if isinstance(error, ValidationException) and isinstance(error.extra, list):
        if any(fault.get("key") == "data" for fault in error.extra):
            return "The request needs a JSON body."
        faults = (f"{fault.get('key')}: {in_words(fault['message'])}" for fault in error.extra)
        return f"The request is not valid. {'; '.join(faults)}."
    if isinstance(error, NotFoundException):
        return "There is no such page or operation. /docs lists the operations."
    if isinstance(error, MethodNotAllowedException):
        return f"This path does not take {request.method}."
    if error.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return f"The body is larger than the limit of {MAX_BODY_BYTES // 2**20} MiB."
    return error.detail


def allowed_methods(request: Request[Any, Any, Any]) -> str:
    """Litestar's own `Allow` names the methods of only one of a path's handlers."""
    template = request.app.asgi_router.handle_routing(request.scope["path"].rstrip("/") or "/", "OPTIONS")[-1]
    routes = (route for route in request.app.routes if isinstance(route, HTTPRoute) and route.path_format == template)
    return ", ".join(sorted({method for route in routes for method in route.methods}))
