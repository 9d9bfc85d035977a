"""Templates. Jinja and the Markdown renderer are loaded by the first page."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import msgspec

from registry.answer.writing.values import unescaped
from registry.language.text import shorten, word_files
from registry.model.names import typed_value
from registry.model.time import local_minute

if TYPE_CHECKING:
    from jinja2 import Environment

WORDS = word_files(__package__)
STYLE = (files(__package__) / "console.css").read_text("utf-8")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src data:; form-action 'self'; frame-ancestors 'none'; "
    f"base-uri 'none'; style-src 'sha256-{b64encode(sha256(STYLE.encode()).digest()).decode()}'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def link(*segments: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return (
        "/console/"
        + "/".join(quote(segment, safe="") for segment in segments)
        + (f"?{urlencode(given)}" if given else "")
    )


def typed(value: Any) -> str:
    """As it would be typed to store it again. A form would lose white space at the ends, and control characters."""
    is_plain = isinstance(value, str) and value == value.strip() != "" and not re.search("[\0\r]", value)
    return str(value) if is_plain and typed_value(value) == value else msgspec.json.encode(value).decode()


@cache
def environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markdown_it import MarkdownIt
    from markupsafe import Markup

    markdown = MarkdownIt("zero").enable(["list", "emphasis", "escape"])  # so no HTML, link or image
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals |= {"link": link, "style": Markup(STYLE)}
    made.filters |= {"local": local_minute, "typed": typed, "shorten": shorten, "unescaped": unescaped}
    made.filters["markdown"] = lambda text: Markup(markdown.render(text))
    return made
