"""Reads from a message alone, with no LLM, who should answer it and whether the model should think."""

import math
import re
from dataclasses import dataclass, replace

from registry.assistant.leaning import Leaning, cues_of, is_of_kind, kinds_in, leaning_of, leaning_to_web
from registry.enrich.sensitivity import sensitivity_of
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

_COMMAND = re.compile(r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ]+)(?![-\w./／](?<![^ -~]))(?:[:：](?![()]))?(?:\s*\n|\s*)")
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]+`")
_CODE_LINE = re.compile(
    r"(?am)^(?:\s*[$>] |\s*(?:curl|wget|git|pip|npm|GET|POST) "
    r"""|.*(?:[{};]$|\w\(["'\w]{0,40}\)|\w\(["']|\w(?:Error|Exception)\b|=["']http)).*"""
)
# For addresses, prose that merely names an error or a function is not code.
_COMMAND_LINE = re.compile(
    r"""(?a)\s*[$>] |\s*(?:curl|wget|git|pip|npm|GET|POST) |.*(?:[{};]$|(?:\w\(|=)["']?http|\w(?:Error|Exception):)"""
)
_URL = re.compile(r"(?i)https?://(?:(?!\]\(|[,;]https?:)[^\s<>\"'`「」『』（）、。！？])+")
# Japanese goes on after an address with no space.
_AFTER_URL = re.compile(
    r"(?:(?<=[!-~])を|(?<=[!-.0-<>-~])(?:[はがのにでともへ]|って|から|こ[れの]|要約|翻訳|読ん|見て|まとめ)).*|[.,;:!?*\]]+$"
)
_PERSONAL = re.compile(r"\b(?!(?:Wh|How|It|That|There|Let|Today|Tomorrow))[A-Z][a-z]+['’]s\b|(?:さん|ちゃん|くん|君)の")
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


def command_in(message: str) -> tuple[RouteName, str] | None:
    """The route that it begins by naming, and the rest."""
    command = _COMMAND.match(message)
    return (route, message[command.end() :]) if command and (route := COMMANDS.get(fold(command[1]))) else None


def intent_of(message: str) -> Intent:
    """What is certain from the text. It is `local` until the formatter or `to_the_web` says otherwise."""
    commanded, text = command_in(message) or (None, message)
    if commanded == "save":
        return Intent("save", text, think=False, is_commanded=True)
    kinds = kinds_in(wording := wording_of(text))
    leaning = leaning_of(cues_of(wording, kinds))
    holds_code = "```" in text or bool(_CODE_LINE.search(both_ends(text)))
    think = leaning.think > 0 or holds_code or len(text) >= LONG_ENOUGH_TO_THINK
    guards = kinds_in(whole := _ends_of(text), "guards")
    is_offline = commanded == "local" or (not commanded and ("no_search" in kinds or "no_fetch" in guards))
    if not is_offline and (urls := _urls(text)):
        return Intent("url", text, think, bool(commanded), urls)
    if commanded:
        return Intent(commanded, text, think or commanded == "research", is_commanded=True)
    if is_offline or len(text) > LONGEST_QUESTION or "```" in text or "://" in text or _is_private(whole, guards):
        return Intent("local", text, think)
    return Intent("local", text, think, leaning=leaning, doubt=DOUBT[TIME_WORDS.isdisjoint(kinds)])


def _is_private(folded: str, guards: list[str]) -> bool:
    """Quotes count here, since they would be sent too."""
    if (sensitivity := sensitivity_of(folded)) == "secret" or "confided" in guards:
        return True
    if "on_the_web" in guards:
        return False
    is_disclosure = sensitivity == "sensitive" and "first_person" in guards
    return is_disclosure or "follow_up" in guards or is_of_kind(folded, "own")


def may_name_a_person(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def sureness_of_web(intent: Intent, vector: Floats | None) -> float:
    """Above 0, it is for the web."""
    return leaning_to_web(intent.leaning, vector) - intent.doubt if intent.leaning else -math.inf


def to_the_web(intent: Intent) -> Intent:
    is_research = intent.leaning and intent.leaning.research > 0
    return replace(intent, route="research", think=True) if is_research else replace(intent, route="web")


def wording_of(text: str) -> str:
    """What is quoted is spoken of, and not asked."""
    return _QUOTED.sub("○", _URL.sub("○", _ends_of(text)))


def _ends_of(text: str) -> str:
    return fold(both_ends(text, LONGEST_QUESTION // 2)).replace("’", "'").strip()


def _urls(message: str) -> tuple[str, ...]:
    """Those that are to be read. One in code, a log or the middle of pasted text is only mentioned."""
    if "://" not in message:
        return ()
    lines = _CODE.sub(" ", both_ends(message, 2000)).strip().splitlines()
    ends = lines if len(lines) <= 2 * MOST_URLS else [*lines[:2], *lines[-2:]]
    prose = (line for line in ends if not _COMMAND_LINE.match(_URL.sub("http", line)))
    found = dict.fromkeys(_trimmed(url) for line in prose for url in _URL.findall(line))
    return tuple(found) if len(found) <= MOST_URLS else ()


def _trimmed(url: str) -> str:
    url = _AFTER_URL.sub("", url)
    while url.endswith(")") and url.count(")") > url.count("("):
        url = _AFTER_URL.sub("", url[:-1])
    return url
