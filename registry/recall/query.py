"""A query, read: its keywords, its dates, and what kind of answer it asks for."""

from datetime import date

import numpy as np

from registry.language.dates import find_dates
from registry.language.text import both_ends, fold, language_of
from registry.recall.terms import WORDS, hashed, query_terms, terms_of
from registry.recall.traits import NAME, PATTERNS

MOST_DATES = 4

_CHATTER = frozenset(term for words in WORDS.values() for term in terms_of(words["chatter"]))


class Query:
    def __init__(self, text: str, today: date) -> None:
        self.text = both_ends(text)
        folded = fold(self.text)
        weights = query_terms(folded)
        dates = find_dates(folded, today)[:MOST_DATES]
        of_dates = {term for mention in dates for term in terms_of(folded[mention.start : mention.end])}
        of_names = set(terms_of(" ".join(NAME.findall(self.text)).lower()))
        self.terms = np.frombuffer(hashed(weights), np.uint32)
        self.weights = np.array(list(weights.values()), np.float32)
        self.is_date = np.array([term in of_dates for term in weights], np.bool_)
        self.is_name = np.array([term in of_names for term in weights], np.bool_)
        self.is_word = np.array([len(term) > 1 and weight == 1 for term, weight in weights.items()], np.bool_)
        self.periods = [mention.ticks for mention in dates]
        self.chatter = len(_CHATTER.intersection(weights)) / len(weights) if weights else 1
        self.is_japanese = language_of(self.text) == "ja"
        self.asks_time = bool(PATTERNS["asks_time"].search(folded))
        self.asks_number = bool(PATTERNS["asks_number"].search(folded))
        self.is_own_affair = bool(PATTERNS["own_affairs"].search(folded))
        self.is_personal = bool(PATTERNS["first_person"].search(folded))
