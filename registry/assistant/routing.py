"""Reads from a message alone, with no LLM, who should answer it and whether the model should think."""

import math
import re
from dataclasses import dataclass, replace

from registry.assistant.leaning import Leaning, cues_of, kinds_in, leaning_of, leaning_to_web
from registry.enrich.sensitivity import is_secret
from registry.language.text import both_ends, fold
from registry.model.index import Floats
from registry.model.route import RouteName

MOST_URLS = 3
LONGEST_QUESTION = 300  # what is longer holds pasted text, which is not the search engine's business
LONG_ENOUGH_TO_THINK = 600
# Sending a private question out is worse than missing a search. So the log-odds must pass this, and by more if no
# known word says that the answer changes with time.
TIME_WORDS, DOUBT = frozenset({"changing", "newest", "lately", "search", "research"}), (0.0, 2.0)
COMMANDS: dict[str, RouteName] = {"save": "save", "offline": "local", "web": "web", "research": "research"}

_COMMAND = re.compile(r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ]+)(?![-\w./／](?<![^ -~]))[:：]?\s*")
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]+`")
_CODE_LINE = re.compile(
    r"(?am)^(?:\s*[$>] |\s*(?:curl|wget|git|pip|npm|GET|POST) "
    r"""|.*(?:[{};]$|\w\(["'\w]{0,40}\)|\w\(["']|\w(?:Error|Exception)\b|=["']http)).*"""
)
_URL = re.compile(r"(?i)https?://[^\s<>\"'`「」『』（）、。！？]+")
# Japanese goes on after an address with no space.
_AFTER_URL = re.compile(r"(?:(?<=[!-~])を|(?<=[!-.0-<>-~])(?:[はがのにでともへ]|って|から|こ[れの])).*|[.,;:!?*\]]+$")
_QUOTED = re.compile(r"""「[^」]*」|『[^』]*』|"[^"]*"|“[^”]*”|(?<!\w)'[^']+'(?!\w)""")


@dataclass(frozen=True)
class Intent:
    route: RouteName
    text: str  # less its command
    think: bool
    is_commanded: bool = False
    urls: tuple[str, ...] = ()
    leaning: Leaning | None = None  # of a message that may yet go to the web
    doubt: float = 0


def intent_of(message: str) -> Intent:
    """What is certain from the text. It is `local` until the formatter or `to_the_web` says otherwise."""
    command = _COMMAND.match(message)
    commanded = COMMANDS.get(fold(command[1])) if command else None
    text = message[command.end() :] if command and commanded else message
    if commanded == "save":
        return Intent("save", text, think=False, is_commanded=True)
    kinds = kinds_in(wording := wording_of(text))
    leaning = leaning_of(cues_of(wording, kinds))
    holds_code = "```" in text or bool(_CODE_LINE.search(both_ends(text)))
    think = leaning.think > 0 or holds_code or len(text) >= LONG_ENOUGH_TO_THINK
    if commanded:
        return Intent(commanded, text, think or commanded == "research", is_commanded=True)
    if urls := _urls(text):
        return Intent("url", text, think, urls=urls)
    is_kept_here = "own" in kinds or "no_search" in kinds or len(text) > LONGEST_QUESTION or "```" in text
    if is_kept_here or is_secret(fold(text)):
        return Intent("local", text, think)
    return Intent("local", text, think, leaning=leaning, doubt=DOUBT[TIME_WORDS.isdisjoint(kinds)])


def sureness_of_web(intent: Intent, vector: Floats | None) -> float:
    """Above 0, it is for the web."""
    return leaning_to_web(intent.leaning, vector) - intent.doubt if intent.leaning else -math.inf


def to_the_web(intent: Intent) -> Intent:
    is_research = intent.leaning and intent.leaning.research > 0
    return replace(intent, route="research", think=True) if is_research else replace(intent, route="web")


def wording_of(text: str) -> str:
    """What is quoted is spoken of, and not asked."""
    folded = fold(both_ends(text, LONGEST_QUESTION // 2)).replace("’", "'").strip()
    return _QUOTED.sub("○", _URL.sub("○", folded))


def _urls(message: str) -> tuple[str, ...]:
    """Those that are to be read. One in code, a log or the middle of pasted text is only mentioned."""
    if "://" not in message:
        return ()
    lines = _CODE.sub(" ", both_ends(message, 2000)).strip().splitlines()
    ends = lines if len(lines) <= 2 * MOST_URLS else [*lines[:2], *lines[-2:]]
    prose = (line for line in ends if not _CODE_LINE.match(_URL.sub("http", line)))
    found = dict.fromkeys(_trimmed(url) for line in prose for url in _URL.findall(line))
    return tuple(found) if len(found) <= MOST_URLS else ()


def _trimmed(url: str) -> str:
    url = _AFTER_URL.sub("", url)
    while url.endswith(")") and url.count(")") > url.count("("):
        url = _AFTER_URL.sub("", url[:-1])
    return url
