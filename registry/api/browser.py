"""The OpenAPI document and its browser. Every asset is served from here, so it works offline."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from litestar import MediaType, get
from litestar.handlers import HTTPRouteHandler
from litestar.params import PathParameter
from litestar.response import File

from registry.api.call import Call
from registry.api.openapi import openapi_document

POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"

Asset = Literal["swagger-ui-bundle.js", "swagger-ui.css", "start.js"]


@get("/openapi.json", include_in_schema=False)
async def read_openapi(request: Call) -> dict[str, Any]:
    return openapi_document(request.app.routes)


@get("/docs", include_in_schema=False, media_type=MediaType.HTML, response_headers={"Content-Security-Policy": POLICY})
async def read_docs() -> str:
    return (files(__package__) / "browser.html").read_text("utf-8")


@get("/docs/{asset:str}", include_in_schema=False)
async def read_asset(asset: Annotated[Asset, PathParameter()]) -> File:
    path = Path(__file__).with_name("browser.js") if asset == "start.js" else _swagger_folder() / asset
    return File(path, filename=asset, content_disposition_type="inline")


def _swagger_folder() -> Path:
    """Found, not imported: the package would load a template engine that nothing here uses."""
    spec = find_spec("swagger_ui")
    assert spec is not None
    return Path(str(spec.origin)).with_name("static")


HANDLERS: list[HTTPRouteHandler] = [read_openapi, read_docs, read_asset]
