"""The things that a caller can name, and the words for what is known of each."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import combinations

from registry.answer.hardware import LISTED_FACTS
from registry.answer.reading.attributes import Attribute, Piece, add_attribute, add_value, other_words, roots_of
from registry.answer.reading.lexicon import GRAMMAR, Lexicon, units_of
from registry.model.access import Caller
from registry.model.knowledge import EntityWithFacts, Listing, Relation
from registry.model.machine import MACHINE_TYPE
from registry.model.names import MACHINES, OWNER_ENTITY, PROFILE
from registry.store import Store

KEPT_VOCABULARIES, KEPT_VIEWS = 512, 32
MOST_MODEL_WORDS = 7
_ARTICLES = ("a", "an")
_UNNAMED = ("sensor", "fan")  # whose names are words such as "CPU"

Span = tuple[int, int, list[Listing]]


def is_machine(listing: Listing) -> bool:
    return listing.namespace == MACHINES and listing.entity_type == MACHINE_TYPE and listing.machine is None


class Directory:
    def __init__(self, listings: Sequence[Listing]) -> None:
        self.listings = listings
        self.by_reference = {f"{listing.namespace}/{listing.key}": listing for listing in listings}
        self.machines = [listing for listing in listings if is_machine(listing)]
        self.types: Lexicon[str] = Lexicon()
        for name in sorted({thing.entity_type for thing in listings if thing.namespace not in (MACHINES, PROFILE)}):
            for phrase in (name, *other_words(name)):
                self.types.add(roots_of(phrase), name)
        self._names: Lexicon[Listing] = Lexicon()
        for listing in listings:
            for units in {*(tuple(units_of(name)) for name in _names_of(listing)), *_model_names(listing)}:
                self._names.add(units, listing)

    def named_in(self, units: Sequence[str]) -> list[Span]:
        """The longest names, and all that bear each. "A NAS" is any NAS, and no name."""
        spans: list[Span] = []
        for start in self._names.starts(units):
            if not spans or start >= spans[-1][1]:
                spans += [(start, end, bearers) for end, bearers in self._names.starting(units, start)][-1:]
        return [span for span in spans if not span[0] or units[span[0] - 1] not in _ARTICLES]


def _names_of(listing: Listing) -> Iterator[str]:
    yield from listing.aliases
    if (listing.namespace, listing.key) == OWNER_ENTITY:
        yield from {listing.name} - {listing.key}
    elif listing.machine is None:
        yield from (listing.name, f"{listing.name}s", listing.key, f"{listing.namespace}/{listing.key}")  # "vaults OS"
    elif listing.entity_type not in _UNNAMED:
        yield from (listing.name, listing.key)


def _model_names(listing: Listing) -> Iterator[tuple[str, ...]]:
    """Any stretch of a component's model: "my Samsung", "the 990 PRO"."""
    words = units_of(listing.model)[:MOST_MODEL_WORDS] if isinstance(listing.model, str) else []
    for start, end in combinations(range(len(words) + 1), 2):
        stretch = words[start:end]
        if len("".join(stretch)) > 2 and any([word] not in GRAMMAR and len(word) > 2 for word in stretch):
            yield tuple(stretch)


def is_only_model(listing: Listing, units: Sequence[str]) -> bool:
    return listing.model is not None and all(units_of(name) != units for name in _names_of(listing))


@dataclass(frozen=True)
class Subject:
    listing: Listing
    entity: EntityWithFacts
    relations: list[Relation]
    words: Lexicon[Piece]


class View:
    """What one caller can ask about. What is built from the store's reads is kept for as long as those are the same."""

    def __init__(self, store: Store, caller: Caller, own_key: str) -> None:
        self.store = store
        self.caller = caller
        self.own_key = own_key  # of the machine that "my PC" means
        self.directory = Directory([])
        self._version = -1
        self._known: dict[tuple[str, str], Subject] = {}

    async def refresh(self) -> None:
        if (version := self.store.names_version) != self._version:
            if (listings := await self.store.entities.listings(self.caller)) != self.directory.listings:
                directory = await asyncio.to_thread(Directory, listings)
                self.directory = directory if version >= self._version else self.directory
            self._version = max(version, self._version)

    async def owner(self) -> Subject | None:
        listing = self.directory.by_reference.get("/".join(OWNER_ENTITY))
        return await self.subject(listing) if listing else None

    async def own_machine(self) -> Subject | None:
        listing = self.directory.by_reference.get(f"{MACHINES}/{self.own_key}")
        return await self.subject(listing) if listing else None

    async def subject(self, listing: Listing, as_of: datetime | None = None) -> Subject:
        place = (listing.namespace, listing.key)
        entity = await self.store.entities.get(self.caller, *place, as_of)
        relations = await self.store.relations.touching(self.caller, *place, as_of)
        known = self._known.get(place)
        if known and known.entity is entity and known.relations is relations:
            return known
        subject = Subject(listing, entity, relations, Lexicon() if as_of else _words(listing, entity, relations))
        if as_of is None:
            if len(self._known) >= KEPT_VOCABULARIES:
                del self._known[next(iter(self._known))]
            self._known[place] = subject
        return subject


class Subjects:
    def __init__(self, store: Store, own_machine: str) -> None:
        self._view_of = lru_cache(KEPT_VIEWS)(lambda caller: View(store, caller, own_machine))

    async def seen_by(self, caller: Caller) -> View:
        view = self._view_of(caller)
        await view.refresh()
        return view


def _words(listing: Listing, entity: EntityWithFacts, relations: Sequence[Relation]) -> Lexicon[Piece]:
    """The grammar has its own words for the usual hardware facts."""
    words: Lexicon[Piece] = Lexicon()
    prefix = f"{listing.entity_type}." if listing.machine else ""
    for key, fact in entity.facts.items():
        is_usual = listing.namespace == MACHINES and prefix + key in LISTED_FACTS
        add_attribute(words, Attribute(key), fact.labels if is_usual else [key, *fact.labels])
        add_value(words, Attribute(key), None if is_usual else fact.value)
    names: dict[str, dict[str, None]] = {}
    for relation in relations:
        names.setdefault(relation.predicate, {}).update(dict.fromkeys([relation.predicate, *relation.labels]))
    for predicate, its_names in names.items():
        add_attribute(words, Attribute(predicate, is_relation=True), list(its_names))
    return words
