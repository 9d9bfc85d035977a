"""Queries on stores of many shapes and sizes, with the right answers. They run through the product's own index."""

import json
import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zlib import crc32

import numpy as np

from benchmarks.filler import paragraphs
from registry.enrich.builtin import keywords
from registry.language.text import fold, language_of
from registry.model.index import headed
from registry.model.memory import RawMemory
from registry.recall.calibration import PROBES, Calibration
from registry.recall.entries import of_memory
from registry.recall.index import Index
from registry.recall.keywords import Matches
from registry.recall.query import Query
from registry.recall.signals import Candidates, Search
from registry.recall.vectors import quantised

FOLDS = 5
TODAY = date(2026, 6, 10)
SETS = ("locomo", "locomo-facts", "jaquad", "jsquad", "jsts", "notes", "homelab")
SIZES = (5, 15, 200, 10_000, 100_000)


@dataclass
class Trial:
    name: str  # the set
    shape: str  # how the store or the query was varied
    category: str  # of an answerable query; or "off-topic", or "near miss"
    fold: int
    relevant: int
    hits: np.ndarray  # of each candidate: the number of the relevant memory that it is part of, or 0
    signals: dict
    whole: dict


def read_lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def own_notes():
    here = Path(__file__).parent
    lines = {name: (here / f"{name}.txt").read_text().splitlines() for name in ("notes", "offtopic")}
    notes, offtopic = ([line for line in part if not line.startswith("#")] for part in lines.values())
    parts = defaultdict(list)
    for number, line in enumerate(notes):
        text, *questions, near_miss = line.split("|")
        parts["corpus"].append({"id": f"notes/{number}", "group": "notes", "text": text})
        parts["nearmiss"].append({"group": "notes", "query": near_miss})
        for category, query in zip(("direct", "indirect", "other language"), questions, strict=True):
            parts["queries"].append(
                {"group": "notes", "query": query, "relevant": [f"notes/{number}"], "category": category}
            )
    return parts | {"unanswerable": [{"group": "notes", "query": query} for query in offtopic]}


def read_sets(folder):
    parts = ("corpus", "queries", "unanswerable", "nearmiss")
    sets = {name: {part: read_lines(folder / f"{name}.{part}.jsonl") for part in parts} for name in SETS}
    return sets | {"notes": own_notes()}


def topic_of(row_id):
    """The conversation or article. All that is asked about one falls in one fold."""
    return row_id.partition("/")[0] if row_id.startswith("conv") else row_id.rpartition("p")[0] or row_id


class World:
    """Every set in one index. A store is a scope of it."""

    def __init__(self, sets, embed, filler):
        self.embed, self.calibration, self.index = embed, Calibration.of(embed(PROBES)), Index()
        self.places, self.groups = defaultdict(list), defaultdict(list)
        rows = [(name, row) for name, parts in sets.items() for row in parts["corpus"]]
        rows += [("document", row | {"run": topic_of(row["id"])}) for row in sets["jsquad"]["corpus"]]
        rows += [
            ("repeated", row | {"group": row["id"], "text": f"{row['text']} ({copy})"})
            for row in sets["notes"]["corpus"]
            for copy in range(40)
        ]
        rows += [
            ("filler", {"id": "", "group": "", "text": text, "day": n // 50})
            for n, text in enumerate(paragraphs(filler))
        ]
        entries = []
        for name, row in rows:
            for entry in of_memory(self._memory(row)):
                entries.append(entry)
                self.places[name, row["id"]].append(len(entries))
                self.groups[name, row["group"]].append(len(entries))
        self.texts = ["", *(headed(entry.heading, entry.text) for entry in entries)]
        self.index.add(range(1, len(self.texts)), [e.terms for e in entries], [e.details for e in entries])
        vectors = self.calibration.centred(self.texts[1:], embed(self.texts[1:]))
        self.index.vectors.put(np.arange(1, len(self.texts)), quantised(vectors))

    @staticmethod
    def _memory(row):
        at = datetime.fromisoformat(row.get("occurred_at", "2026-01-05")).replace(tzinfo=UTC) - timedelta(
            row.get("day", 0)
        )
        run = row["id"].partition(":")[0] if "/D" in row["id"] else row.get("run")
        return RawMemory(row["id"], row["group"], row["text"], at, None, None, run, row.get("speaker"))

    def trials(self, text, store, relevant, **labels):
        """For keywords alone, and with vectors. `relevant` has the positions of each relevant memory."""
        scope, query = self.index.mask(store), Query(text, TODAY)
        numbers = {position: number for number, places in enumerate(relevant, 1) for position in places}
        meaning = self.calibration.meaning(query.text, self.embed([query.text])[0])
        for method, known in (("keywords", None), ("hybrid", meaning)):
            found = Candidates(Search(self.index, query, known, scope, scope), Matches(self.index, query, scope))
            hits = np.array([numbers.get(position, 0) for position in found.positions.tolist()], int)
            signals = {name: np.float32(values) for name, values in found.signals.items()}
            whole = found.of_the_whole() if signals else {}
            yield method, Trial(relevant=len(relevant), hits=hits, signals=signals, whole=whole, **labels)


def all_trials(folder, embed):
    sets, dice = read_sets(folder), random.Random(0)
    small, large = World(sets, embed, 0), World(sets, embed, max(SIZES))
    conversations = sorted({row["group"] for row in sets["locomo"]["corpus"]})
    chatter = [row["query"] for row in sets["notes"]["unanswerable"]]
    for name, parts in sets.items():
        for part, kind in (("queries", None), ("unanswerable", "off-topic"), ("nearmiss", "near miss")):
            for row in parts[part]:
                topic = topic_of(row["relevant"][0]) if kind is None else row["query"]
                fold_ = conversations.index(row["group"]) if row["group"] in conversations else crc32(topic.encode())
                labels = {"name": name, "category": kind or row.get("category", ""), "fold": fold_ % FOLDS}
                repeats = 3 if name in ("notes", "homelab") else 1
                for shape, world, text, store, relevant in _shapes(small, large, name, row, chatter, dice, repeats):
                    yield from world.trials(text, store, relevant, shape=shape, **labels)
        yield from _keyword_trials(small, name, parts, dice)


def _shapes(small, large, name, row, chatter, dice, repeats):
    text, store = row["query"], small.groups[name, row["group"]]
    relevant = [small.places[name, row_id] for row_id in row.get("relevant", ())]
    needed = [position for places in relevant for position in places]
    yield "as given", small, text, store, relevant
    for size in SIZES * repeats:
        if dice.random() > (0.2 if repeats == 1 else 0.6):
            continue
        if size > len(store) and size >= 10_000:
            filler = large.groups["filler", ""]
            yield f"{size:,}", large, text, np.concatenate([store, np.arange(size - len(store)) + filler[0]]), relevant
        elif size < len(store):
            yield f"{size:,}", small, text, [*needed, *dice.sample(store, max(size - len(needed), 0))], relevant
    if dice.random() < 0.15 * repeats:
        same = [line for line in chatter if language_of(line) == language_of(text)]
        yield "long message", small, " ".join([*dice.sample(same, dice.randint(2, 12)), text]), store, relevant
    yield from _mixed(small, name, row, store, relevant, dice)


def _mixed(small, name, row, store, relevant, dice):
    """Notes, turns and passages in one store, so that no kind is ranked above another for being of its kind."""
    text = row["query"]
    if name == "notes":
        copies = small.groups["repeated", (row.get("relevant") or [f"notes/{dice.randrange(len(store))}"])[0]]
        yield "repeated notes", small, text, copies, [copies] if relevant else []
    if name in ("notes", "homelab"):
        for other in ("locomo", "conv-26"), ("jsts", "jsts"):
            yield "among others", small, text, store + small.groups[other], relevant
    elif name == "locomo" and dice.random() < 0.3:
        yield "among others", small, text, store + small.groups["notes", "notes"], relevant
    elif name == "locomo-facts" and dice.random() < 0.3:
        yield "among others", small, text, store + small.groups["document", "jsquad"], relevant
    elif name == "jsquad" and dice.random() < 0.5:
        passages = [small.places["document", row_id] for row_id in row.get("relevant", ())]
        yield "as documents", small, text, small.groups["document", "jsquad"] + small.groups["notes", "notes"], passages


def _keyword_trials(world, name, parts, dice):
    """A word or two, as typed into a search box. Every memory that holds them is relevant."""
    asked = dice.choices(parts["corpus"], k=200) + dice.choices(parts["unanswerable"], k=100)
    for row in asked:
        words = [word for word in keywords(row.get("text") or row["query"]) if not word.isascii() or len(word) > 3]
        store = world.groups[name, row["group"]]
        if words := dice.sample(words, min(len(words), dice.choice((1, 1, 2)))):
            store = dice.sample(store, min(len(store), dice.choice((5, 50, 5000))))
            store += world.places[name, row["id"]] if "text" in row else []
            relevant = [[place] for place in set(store) if all(word in fold(world.texts[place]) for word in words)]
            if relevant or not any(word[:4] in fold(world.texts[place]) for word in words for place in store):
                labels = {"category": "" if relevant else "off-topic", "fold": crc32(words[0].encode()) % FOLDS}
                yield from world.trials(" ".join(words), store, relevant, name=name, shape="keywords", **labels)
