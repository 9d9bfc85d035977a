"""Reads from a message alone, by rules, who should answer it and whether the model should think."""

import re
from dataclasses import dataclass
from functools import cache

from registry.enrich.sensitivity import is_secret
from registry.language.text import both_ends, fold, language_of, word_files
from registry.model.names import Language
from registry.model.route import RouteName

MOST_URLS = 3
LONGEST_QUESTION = 300  # what is longer holds pasted text, which is not the search engine's business
MOST_KEYWORDS, LONGEST_KEYWORDS = 7, 24
LONG_ENOUGH_TO_THINK = 600
COMMANDS: dict[str, RouteName] = {"save": "save", "offline": "local", "web": "web", "research": "research"}

_WORDS = word_files(__package__)
_COMMAND = re.compile(r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ]+)(?![-\w./／](?<![^ -~]))[:：]?\s*")
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]+`")
_CODE_LINE = re.compile(
    r"(?am)^(?:\s*[$>] |\s*(?:curl|wget|git|pip|npm|GET|POST) "
    r"""|.*(?:[{};]$|\w\(["'\w]{0,40}\)|\w\(["']|\w(?:Error|Exception)\b|=["']http)).*"""
)
_URL = re.compile(r"(?i)https?://[^\s<>\"'`「」『』（）、。！？]+")
# Japanese goes on after an address with no space.
_AFTER_URL = re.compile(
    r"(?<=[!-~])(?:[をはがのにでともへ]|って|から|これ|この)(?<!/[のにでともへはが]).*|[.,;:!?*\]]+$"
)
_QUOTED = re.compile(r"""「[^」]*」|『[^』]*』|"[^"]*"|“[^”]*”|(?<!\w)'[^']+'(?!\w)""")


@dataclass(frozen=True)
class Intent:
    route: RouteName
    text: str  # less its command
    think: bool
    is_commanded: bool = False
    urls: tuple[str, ...] = ()


@cache
def _pattern(language: Language, name: str) -> re.Pattern[str]:
    return re.compile("|".join(_WORDS[language]["routing"][name]), re.ASCII)


def intent_of(message: str) -> Intent:
    """Never `registry`, which only the formatter can tell."""
    command = _COMMAND.match(message)
    if command and (route := COMMANDS.get(fold(command[1]))):
        text = message[command.end() :]
        return Intent(route, text, route == "research" or (route != "save" and _needs_thought(text)), True)
    think = _needs_thought(message)
    if urls := _urls(message):
        return Intent("url", message, think, urls=urls)
    route = _by_words(message) if len(message) <= LONGEST_QUESTION else "local"
    if route != "local" and is_secret(fold(message)):
        route = "local"
    return Intent(route, message, think or route == "research")


def _urls(message: str) -> tuple[str, ...]:
    """Those that are to be read. One in code, a log or the middle of pasted text is only mentioned."""
    if "://" not in message:
        return ()
    lines = _CODE.sub(" ", both_ends(message, 2000)).strip().splitlines()
    prose = _CODE_LINE.sub("", "\n".join(lines if len(lines) <= 2 * MOST_URLS else [*lines[:2], *lines[-2:]]))
    found = dict.fromkeys(map(_trimmed, _URL.findall(prose)))
    return tuple(found) if len(found) <= MOST_URLS else ()


def _trimmed(url: str) -> str:
    url = _AFTER_URL.sub("", url)
    while url.endswith(")") and url.count(")") > url.count("("):
        url = _AFTER_URL.sub("", url[:-1])
    return url


def _by_words(message: str) -> RouteName:
    language, text = language_of(message), _QUOTED.sub("○", fold(message).replace("’", "'").strip())

    def has(name: str) -> bool:
        return bool(_pattern(language, name).search(text))

    if has("no_search") or has("own"):
        return "local"
    if has("research"):
        return "research"
    if has("search"):
        return "web"
    is_terse = len(text) <= LONGEST_KEYWORDS if language == "ja" else len(text.split()) <= MOST_KEYWORDS
    if has("asks"):
        changes = has("changing") or (has("lately") and not has("advice"))
    else:
        changes = is_terse and not has("remark") and has("changing")
    return "web" if changes and not has("timeless") and "\n" not in text and "`" not in text else "local"


def _needs_thought(message: str) -> bool:
    if len(message) >= LONG_ENOUGH_TO_THINK or "```" in message or _CODE_LINE.search(message):
        return True
    text = _URL.sub("", fold(message))
    return any(_pattern(language, "think").search(text) for language in _WORDS)
