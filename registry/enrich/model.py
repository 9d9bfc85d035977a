"""Analysis by an LLM. The text is sent in parts that a small context holds, and the replies are joined."""

import json
import re
from itertools import islice
from typing import Any

from registry.enrich.grounding import Finding, joined, supported
from registry.enrich.sorting import CATEGORIES
from registry.language.text import both_ends, language_of, passages, word_files
from registry.model.errors import ModelFailure, PromptTooLong
from registry.model.memory import SENSITIVITIES, Analysis, Category
from registry.providers.llm import LLM, MaySend, Withdrawn

PART_BYTES, SMALLEST_PART_BYTES = 3000, 300
REPLY_TOKENS = (800, 6000)  # the second is for a model that thinks although it was asked not to
MOST_BRACES = 20

_WORDS = word_files(__package__)
_THINKING = re.compile(r"(?s)\A.*</think(?:ing)?>|<think(?:ing)?>.*")


def _object(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _list(item: dict[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "maxItems": most}  # without an end, a small model repeats itself


# No lengths and no patterns: some crash Ollama, and others make llama.cpp drop the schema.
_TEXT = {"type": "string"}
_STATEMENTS = _list(_object(subject=_TEXT, predicate=_TEXT, object=_TEXT), 5)
SCHEMA = _object(
    title=_TEXT,
    summary=_TEXT,
    tags=_list(_TEXT, 5),
    sensitivity={"type": "string", "enum": list(SENSITIVITIES)},
    timeline=_list(_object(date=_TEXT, text=_TEXT), 5),
    people=_list(_TEXT, 8),
    places=_list(_TEXT, 8),
    claims=_STATEMENTS,
    relations=_STATEMENTS,
)
SORTING_SCHEMA = _object(category={"type": "string", "enum": ["passing", *CATEGORIES]})


async def category_by(llm: LLM, text: str, may_send: MaySend) -> Category | None:
    """None for passing talk, and for a reply that names no category."""
    prompt = _WORDS[language_of(text)]["sorting"]["prompt"].strip()
    for most_tokens in (40, REPLY_TOKENS[-1]):
        reply = await llm.complete(prompt, both_ends(text, 400), SORTING_SCHEMA, most_tokens, may_send)
        if not reply.is_cut_off:
            break
    named = fields_in(reply.text, SORTING_SCHEMA).get("category")
    return next((category for category in CATEGORIES if category == named), None)


async def analyze_with(llm: LLM, text: str, speaker: str | None, builtin: Analysis, may_send: MaySend) -> Finding:
    """What the model leaves out, or gets plainly wrong, comes from the built-in analysis."""
    parts, findings = passages(text, PART_BYTES)[::-1], []
    while parts:
        part = parts.pop()
        try:
            findings.append(supported(await _ask(llm, part, may_send), part, speaker))
        except Withdrawn:
            break
        except PromptTooLong:
            if (size := len(part.encode())) <= SMALLEST_PART_BYTES:
                raise
            parts += passages(part, size * 2 // 3)[::-1]
        else:
            if findings[-1].sensitivity == "secret":
                break
    return joined(findings, builtin, llm.model) if findings else Finding(builtin, "normal")


async def _ask(llm: LLM, part: str, may_send: MaySend) -> dict[str, Any]:
    for most_tokens in REPLY_TOKENS:
        reply = await llm.complete(
            _WORDS[language_of(part)]["model"]["prompt"].strip(), part, SCHEMA, most_tokens, may_send
        )
        if fields := fields_in(reply.text):
            return fields
        if not reply.is_cut_off and reply.text.strip():
            raise ModelFailure("The model's reply holds no metadata.")
    raise ModelFailure("The model's reply was cut off." if reply.is_cut_off else "The model's reply is empty.")


def fields_in(reply: str, schema: dict[str, Any] = SCHEMA) -> dict[str, Any]:
    """The first JSON object with a known field that has a value, whatever thinking or fences stand around it."""
    reply = _THINKING.sub("", reply)
    for brace in islice(re.finditer(r"\{", reply), MOST_BRACES):
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(reply, brace.start())
        except (ValueError, RecursionError):
            continue
        fields = {name.lower(): value for name, value in found.items() if name.lower() in schema["properties"]}
        if any(fields.values()):
            return fields
    return {}
