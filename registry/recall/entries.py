"""Memories, documents and facts, as entries of the index."""

import struct
from datetime import date, datetime
from hashlib import blake2b
from typing import Any

import msgspec
import numpy as np

from collectors.units import size_of_fact
from registry.language.dates import find_dates
from registry.language.text import fold, passages, shorten
from registry.model.index import Entry, Source, Text, headed
from registry.model.knowledge import EntityWithFacts, Fact
from registry.model.machine import COLLECTED, MACHINE_TYPE
from registry.model.memory import RawMemory
from registry.model.names import OWNER_ENTITY
from registry.model.recall import KINDS, Kind
from registry.model.time import ticks
from registry.recall.terms import WORDS, hashed, name_term, terms_of
from registry.recall.traits import BY_MODEL, traits_of

# Raise it when the same text would give other entries. The index is then rebuilt at start.
VERSION = 1
PASSAGE_BYTES = 1000
LONGEST_MENTION = 400 * 86_400 * 10**6

# `run` is shared by entries that follow one another. They are turns, of a conversation or as the passages of one text,
# or else they are the notes of one day, which may or may not go on from each other.
# `mention_from` and `mention_to` bound the dates that the text names.
_FIELDS = {
    **dict.fromkeys(("namespace", "thread", "run", "memory", "at", "mention_from", "mention_to"), "q"),
    "speaker": "I",
    "kind": "B",
    "is_turn": "?",
    "traits": "B",
}
DETAILS = np.dtype([(name, f"<{kind}") for name, kind in _FIELDS.items()])
_pack = struct.Struct("<" + "".join(_FIELDS.values())).pack


def code(name: str | None) -> int:
    """A number that stands for a name, and 0 for none."""
    return 0 if name is None else int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


def of_memory(memory: RawMemory) -> list[Entry]:
    pieces = passages(memory.text, PASSAGE_BYTES) or [""]
    whole = memory.id if len(pieces) > 1 else None
    at = memory.occurred_at or memory.created_at
    turns = f"talk {memory.conversation_id}" if memory.conversation_id else whole
    run = repr((memory.namespace, turns or (memory.thread_id, at.date())))
    place = _Place("memory", memory.namespace, at, run, bool(turns), memory.thread_id, whole, memory.speaker)
    return [place.entry(memory.speaker or "", piece, not whole, memory_id=memory.id) for piece in pieces]


def of_document(document: Text) -> list[Entry]:
    if document.turns is None:
        pieces = passages(document.text, PASSAGE_BYTES) or [""]
        place = _Place("passage", document.namespace, document.updated_at, document.id, len(pieces) > 1)
        return [place.entry(document.title, piece, len(pieces) == 1, document_id=document.id) for piece in pieces]
    return [
        _Place("passage", document.namespace, turn.at, document.id, True, is_by_model=bool(turn.model)).entry(
            document.title, piece, False, document_id=document.id, model=turn.model, said_at=turn.at
        )
        for turn in document.turns
        for piece in passages(turn.text, PASSAGE_BYTES)
    ]


def of_source(source: Source) -> list[Entry]:
    return of_memory(source) if isinstance(source, RawMemory) else of_document(source)


def of_entity(entity_id: int, entity: EntityWithFacts) -> list[Entry]:
    """Every fact that the owner gave, and the collected ones that people ask about."""
    is_owner = (entity.namespace, entity.key) == OWNER_ENTITY
    machine = entity.key.removesuffix(f".{entity.key.rpartition('.')[2]}")
    entries = []
    for fact in entity.facts.values():
        part = "" if entity.entity_type == MACHINE_TYPE or is_owner else f"{entity.entity_type}."
        known = [words["facts"][part + fact.key] for words in WORDS.values() if part + fact.key in words["facts"]]
        if known or fact.source != COLLECTED:
            name = f"{machine} {entity.entity_type} {entity.name}" if fact.source == COLLECTED and part else entity.name
            heading = ", ".join([*entity.aliases, *fact.labels, *known])
            label = known[-1].partition(",")[0] if known and fact.source == COLLECTED else fact.key  # in English
            text = shorten(f"{name}, {label}: {_value(part, fact)}", PASSAGE_BYTES // 3)
            is_whole = not text.endswith("…")
            place = _Place("fact", entity.namespace, fact.valid_from)
            entries.append(place.entry(heading, text, is_whole, entity_id=entity_id, fact=fact.key))
    return entries


def _value(part: str, fact: Fact) -> str:
    if fact.source == COLLECTED and fact.key.endswith("_bytes") and isinstance(fact.value, int):
        return size_of_fact(part + fact.key, fact.value)
    text = fact.value if isinstance(fact.value, str) else msgspec.json.encode(fact.value).decode()
    return f"{text} {fact.unit or ''}".replace("\0", "")  # which JSON can hold, and PostgreSQL's text cannot


class _Place(msgspec.Struct):
    """Where and when a text belongs."""

    kind: Kind
    namespace: str
    at: datetime
    run: str | None = None
    is_turn: bool = False
    thread: str | None = None
    memory: str | None = None
    speaker: str | None = None
    is_by_model: bool = False

    def entry(self, heading: str, text: str, is_whole: bool, **source: Any) -> Entry:
        folded = fold(text)
        mentioned = _mentioned(folded, self.at.astimezone().date())
        details = _pack(
            *map(code, (self.namespace, self.thread, self.run, self.memory)),
            ticks(self.at),
            *(mentioned or (0, 0)),
            name_term(self.speaker) if self.speaker else 0,
            KINDS.index(self.kind),
            self.is_turn,
            traits_of(text, folded, has_date=bool(mentioned)) | BY_MODEL * self.is_by_model,
        )
        return Entry(heading, text, is_whole, hashed(terms_of(headed(fold(heading), folded))), details, **source)


def _mentioned(folded: str, said_on: date) -> tuple[int, int] | None:
    """From the earliest date to the latest, or only the first if they are far apart."""
    spans = [mention.ticks for mention in find_dates(folded, said_on)]
    if not spans:
        return None
    start, end = min(start for start, _ in spans), max(end for _, end in spans)
    return (start, end) if end - start <= LONGEST_MENTION else spans[0]
