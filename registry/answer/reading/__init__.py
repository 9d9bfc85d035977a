"""The grammar: from a question's words to what is asked, of whom, for what time, and in what manner."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from registry.answer.reading.attributes import Attribute, named_by
from registry.answer.reading.cover import Word

# Where two parts are named in one breath, the one that is meant: "Linux kernel", "SSD drive", "Wi-Fi chip".
_GIVES_WAY = {
    "os": "kernel",
    "disk": "disk filesystem",
    "network_adapter": "network_adapter",
    "cpu": "network_adapter gpu fan",
}
_OWN_PART = ("vram", "cores", "threads", "cuda", "hostname")  # aspects that tell their part
_SHARED_ASPECTS = ("temperature", "driver", "health", "vendor")  # "CPU and GPU temperature" asks for two of them


@dataclass(slots=True)
class Hardware:
    part: str  # with its kind, as in "disk:ssd". Empty for the machine as a whole.
    aspects: list[str]
    hints: list[str]


@dataclass(slots=True)
class Reading:
    marks: dict[str, str]  # the kinds of all its words but those that name an attribute
    asked: list[Attribute | Hardware]
    is_incoming: bool | None  # whether the subject is the object of a relation. None if the words do not tell.

    def has(self, *kinds: str) -> bool:
        return not self.marks.keys().isdisjoint(kinds)


def read(words: Sequence[Word], *, last_word_will_do: bool) -> Reading | None:
    """None for what is not a plain question."""
    asked: list[Attribute | Hardware] = []
    grammar: list[dict[str, str]] = []
    is_incoming = None
    for phrase in _phrases(words):
        attribute, taken = named_by([word.pieces for word in phrase], last_word_will_do=last_word_will_do) or (None, ())
        rest = [word.marks for place, word in enumerate(phrase) if place not in taken]
        if any("part" in marks or "aspect" in marks for marks in rest):  # "What OS does it run?" asks for no relation
            attribute, taken, rest = None, (), [word.marks for word in phrase]
        parts = _distinct_parts(rest)
        if not all(rest) or parts is None:
            return None
        if attribute:
            asked.append(attribute)
            is_incoming = _is_incoming(phrase, max(taken)) if attribute.is_relation else is_incoming
        else:
            _add_hardware(asked, parts, rest, is_continued="comma" in phrase[0].marks)
        grammar += (
            word.marks if at not in taken or "kept" in word.marks else {"thing": ""} for at, word in enumerate(phrase)
        )
    marks = {kind: which for of_word in grammar for kind, which in of_word.items()}
    _share(hardware := [item for item in asked if isinstance(item, Hardware)])
    if (
        is_incoming is not None
        and "ask" not in marks
        and "named" in grammar[0]
        and sum("named" in of for of in grammar) > 1
    ):
        return None  # "X runs on Y."
    # "When did I go to 64 GB?" is answered by the last change. With any other number, something is to be worked out.
    if "block" in marks or ("amount" in marks and not {"when", "change"} <= marks.keys()):
        return None
    if not _asks(grammar) or (hardware and _asks_for_something_else(grammar, marks, hardware)):
        return None
    return Reading(marks, asked, is_incoming)


def _phrases(words: Sequence[Word]) -> list[list[Word]]:
    """Cut before each "and" and comma."""
    found: list[list[Word]] = [[]]
    for word in words:
        if found[-1] and ("and" in word.marks or "comma" in word.marks) and not word.pieces:
            found.append([])
        found[-1].append(word)
    return found


def _is_japanese(words: Sequence[Word]) -> bool:
    return any("language" in word.marks for word in words)


def _all(kind: str, words: Sequence[dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(marks[kind] for marks in words if kind in marks))


def _distinct_parts(words: Sequence[dict[str, str]]) -> list[str] | None:
    """The one part that the words name, if any. A GPU's memory is left as two."""
    parts = _all("part", words)
    if len(parts) < 2 or set(parts) == {"gpu", "memory"}:
        return parts
    if {"disk:ssd", "disk:nvme"} <= set(parts):
        parts.remove("disk:ssd")
    kept = [
        part
        for part in parts
        if not any(other != part and other.partition(":")[0] in _GIVES_WAY.get(part, "").split() for other in parts)
    ]
    return kept if len(kept) == 1 else None


def _add_hardware(
    asked: list[Attribute | Hardware], parts: list[str], words: Sequence[dict[str, str]], *, is_continued: bool
) -> None:
    aspects, hints = _all("aspect", words), _all("hint", words)
    if len(parts) == 2:
        parts, aspects = ["gpu"], [*aspects, "vram"]
    last = asked[-1] if asked else None
    if is_continued and not parts and isinstance(last, Hardware) and not last.aspects:  # "My SSD, how hot is it?"
        last.aspects, last.hints = aspects, last.hints + hints
    elif (
        parts
        or aspects
        or (hints and (isinstance(last, Hardware) or any("machine" in marks or "named" in marks for marks in words)))
    ):
        asked.append(Hardware(parts[0] if parts else "", aspects, hints))


def _share(asked: list[Hardware]) -> None:
    for first, second in reversed(list(pairwise(asked))):
        if first.part and second.part and not first.aspects and not first.hints:
            first.aspects = [aspect for aspect in second.aspects if aspect in _SHARED_ASPECTS]
    for first, second in pairwise(asked):
        second.part = second.part or ("" if set(second.aspects) & set(_OWN_PART) else first.part)


def _asks(words: Sequence[dict[str, str]]) -> bool:
    """Something in it asks, or it has no verb to state anything with. In English, a statement may not come first."""
    is_order = any(
        second.keys() & {"own", "definite", "this"} and not first.keys() & {"preposition", "comma"}
        for first, second in pairwise(words)
    )
    words = [marks for marks in words if marks.keys() - {"filler", "comma", "language", "preposition"}]
    if any("language" in marks for marks in words):
        states = any("verb" in marks and "filler" not in marks for marks in words)
        return any("ask" in marks for marks in words) or not (
            states or _all("use", words) or _all("run", words) or ("date" in words[0] and _all("thing", words))
        )
    for place, marks in enumerate(words):
        if "ask" in marks or (place == 0 and ("opens" in marks or ("verb" in marks and "own" not in marks))):
            return True
        if ("verb" in marks and "filler" not in marks) or "use" in marks:
            return False
    return not is_order and (not _all("past", words) or bool(_all("hint", words) or _all("since", words)))


def _asks_for_something_else(words: Sequence[dict[str, str]], marks: dict[str, str], asked: list[Hardware]) -> bool:
    """ "What is using my RAM?", "What is on my disk?", "What is my PC doing?" and "Where is my SSD?" """
    content = [of_word for of_word in words if not of_word.keys() <= {"verb", "filler", "preposition"}]
    what_acts = any("what" in first and ("use" in second or "run" in second) for first, second in pairwise(content))
    is_about_origin = "change" in marks or marks.get("aspect") == "vendor"
    is_software = all(item.part in ("os", "kernel") for item in asked)
    what_acts |= "doer" in marks and ("use" in marks or "run" in marks) and not is_software
    return (
        what_acts
        or ("doing" in marks and "how" not in marks and marks.get("aspect") != "health")
        or ("where" in marks and not is_about_origin)
    )


def _is_incoming(words: Sequence[Word], predicate: int) -> bool | None:
    """ "What runs on X?" and "Xで動いているのは?" ask for the subject. "The owner of X" asks for the object."""
    place = next((place for place, word in enumerate(words) if "named" in word.marks), None)
    if place is None:
        return None
    if _is_japanese(words):
        after = words[place + 1].marks if place + 1 < len(words) else {}
        return None if "subject" in after else "incoming" in after
    return place > predicate and "of" not in words[predicate + 1].marks
