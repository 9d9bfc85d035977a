"""The OpenAPI document, from the routes. Schemas come from msgspec, which also enforces them, so they are exact."""

import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Any, get_args

import msgspec
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg
from litestar.response import Stream
from litestar.routes import BaseRoute, HTTPRoute
from litestar.typing import FieldDefinition

from registry.api.problems import MEDIA_TYPE, STATUSES, Problem
from registry.model import names
from registry.release import VERSION

OPEN_PATHS = ("/health", "/docs", "/openapi.json")

DESCRIPTION = f"""\
Facts with their history, narrative memories, and answers that pass through no model.

Press **Authorize** and paste a token. `lkr token show` prints the owner's.

Errors are `{MEDIA_TYPE}`. A body may be {names.MAX_BODY_BYTES // 2**20} MiB, a text \
{names.MAX_TEXT_CHARACTERS:,} characters, and a fact's value {names.MAX_VALUE_DEPTH} levels deep."""

ERRORS = {
    HTTPStatus.BAD_REQUEST: "The request is not valid. `detail` says where.",
    HTTPStatus.UNAUTHORIZED: "The token is missing, unknown or revoked.",
    HTTPStatus.FORBIDDEN: "The token's role may not do this, or the request came from another site's page.",
    HTTPStatus.NOT_FOUND: "A record is missing, or hidden from this token.",
    HTTPStatus.CONFLICT: "The request conflicts with what is stored.",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "The body is over the limit.",
    HTTPStatus.UNSUPPORTED_MEDIA_TYPE: "The body is not `application/json`.",
    HTTPStatus.SERVICE_UNAVAILABLE: "The PostgreSQL server cannot be reached.",
    HTTPStatus.INSUFFICIENT_STORAGE: "The database could not be written, and nothing was stored.",
}

Json = dict[str, Any]


def openapi_document(routes: Sequence[BaseRoute]) -> Json:
    schemas = _Schemas()
    paths: dict[str, Json] = {}
    tags = {}
    for path, method, handler in _operations(routes):
        paths.setdefault(path, {})[method.lower()] = _operation(path, method, handler, schemas)
        tags[handler.resolve_tags()[0]] = sys.modules[handler.fn.__module__].__doc__
    problem = {MEDIA_TYPE: {"schema": schemas.of(Problem)}}
    document = {
        "openapi": "3.1.0",
        "info": {"title": "Local Knowledge Registry", "version": VERSION, "description": DESCRIPTION},
        "security": [{"token": []}],
        "tags": [{"name": name, "description": description} for name, description in tags.items()],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {
                str(status.value): {"description": text, "content": problem} for status, text in ERRORS.items()
            },
            "schemas": schemas.components,
        },
    }
    # msgspec calls Page[Fact] "Page_registry.model.knowledge.Fact_".
    text = re.sub(r"Page[_\[][\w.]*?(\w+?)[_\]]\"", r'\1Page"', msgspec.json.encode(document).decode())
    return msgspec.json.decode(text, type=Json)


class _Schemas:
    def __init__(self) -> None:
        self.components: Json = {}

    def of(self, kind: Any) -> Json:
        [schema], components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
        self.components |= {name: _with_example(component) for name, component in components.items()}
        return schema


def _with_example(schema: Json) -> Json:
    """A request's example holds only what makes sense together, so that "Try it out" works as it stands."""
    if schema.get("additionalProperties") is not False:
        return schema
    fields = {name: field.get("examples") or field.get("enum") for name, field in schema["properties"].items()}
    example = {name: values[0] for name, values in fields.items() if values}
    return schema | {"examples": [example]} if example.keys() >= set(schema.get("required", ())) else schema


def _operations(routes: Sequence[BaseRoute]) -> Iterator[tuple[str, str, HTTPRouteHandler]]:
    for route in routes:
        if isinstance(route, HTTPRoute):
            for handler in route.route_handlers:
                if handler.resolve_include_in_schema():
                    yield from ((route.path_format, method, handler) for method in handler.http_methods)


def _operation(path: str, method: str, handler: HTTPRouteHandler, schemas: _Schemas) -> Json:
    signature = handler.parsed_fn_signature
    fields = [field for field in signature.parameters.values() if isinstance(field.kwarg_definition, ParameterKwarg)]
    success: Json = {"description": HTTPStatus(handler.status_code).phrase}
    if signature.return_type.annotation is Stream:
        success["content"] = {handler.media_type: {}}
    elif handler.status_code != HTTPStatus.NO_CONTENT:
        success["content"] = {"application/json": {"schema": schemas.of(signature.return_type.annotation)}}
    operation: Json = {
        "operationId": handler.handler_name,
        "tags": handler.resolve_tags(),
        "summary": handler.handler_name.replace("_", " ").capitalize(),
        "description": inspect.cleandoc(handler.fn.__doc__ or ""),
    }
    if fields:
        operation["parameters"] = [_parameter(field, path) for field in fields]
    if body := signature.parameters.get("data"):
        operation["requestBody"] = {
            "required": True,
            "content": {"application/json": {"schema": schemas.of(body.annotation)}},
        }
    if path in OPEN_PATHS:
        operation["security"] = []
    failures = _failures(path, method, handler, has_input=bool(fields), has_body=bool(body))
    references = {str(status.value): {"$ref": f"#/components/responses/{status.value}"} for status in sorted(failures)}
    return operation | {"responses": {str(handler.status_code): success, **references}}


def _failures(path: str, method: str, handler: HTTPRouteHandler, *, has_input: bool, has_body: bool) -> set[HTTPStatus]:
    applies = {
        HTTPStatus.BAD_REQUEST: has_input or has_body,
        HTTPStatus.UNAUTHORIZED: path not in OPEN_PATHS,
        HTTPStatus.FORBIDDEN: path not in OPEN_PATHS,
        HTTPStatus.SERVICE_UNAVAILABLE: path not in OPEN_PATHS,
        HTTPStatus.NOT_FOUND: "{" in path,
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE: has_body,
        HTTPStatus.UNSUPPORTED_MEDIA_TYPE: has_body,
        HTTPStatus.INSUFFICIENT_STORAGE: method in ("PUT", "PATCH", "DELETE")
        or handler.status_code == HTTPStatus.CREATED,
    }
    return {status for status, it_does in applies.items() if it_does} | {
        STATUSES[e] for e in handler.opt.get("raises", ())
    }


def _parameter(field: FieldDefinition, path: str) -> Json:
    declared = field.kwarg_definition
    assert isinstance(declared, ParameterKwarg)
    name = declared.name or field.name
    # A parameter is left out; it is never null.
    kind = get_args(field.annotation)[0] if field.is_optional else field.annotation
    limits = {
        "pattern": declared.pattern,
        "maxLength": declared.max_length,
        "minimum": declared.ge,
        "maximum": declared.le,
    }
    schema = msgspec.json.schema(kind) | limits | {"default": field.default if field.has_default else None}
    in_path = f"{{{name}}}" in path
    return {
        "name": name,
        "in": "path" if in_path else "query",
        "required": in_path,
        "description": declared.description,
        "schema": {key: value for key, value in schema.items() if value is not None} | (declared.schema_extra or {}),
    }
