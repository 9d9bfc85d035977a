"""The entries in memory, as columns. An entry has a position here, and an id in the database."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.model.index import Mask, Positions
from registry.recall.entries import DETAILS
from registry.recall.postings import Postings
from registry.recall.vectors import Vectors, with_room

# The first position holds no entry, and is in no scope. It is what comes before a first turn and after a last one.
NOTHING = 0

_TYPES: dict[str, Any] = {
    **{name: DETAILS[name] for name in DETAILS.names or () if name != "run"},
    "id": np.int64,
    "length": np.float32,
    "before": np.intp,
    "after": np.intp,
    "first": np.intp,
}


class Index:
    """It only grows. An entry that is deleted is left out of every scope, until the index is loaded anew."""

    def __init__(self) -> None:
        self.size = 1
        self.postings = Postings()
        self.vectors = Vectors()
        self._columns = {name: np.zeros(1, kind) for name, kind in _TYPES.items()}
        self._last_of_run: dict[int, int] = {}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self.size]

    @property
    def last_id(self) -> int:
        return int(self["id"][-1])

    def add(self, ids: Sequence[int], terms: Sequence[bytes], details: Sequence[bytes]) -> None:
        """The ids rise, from call to call too."""
        start, records = self.size, np.frombuffer(b"".join(details), DETAILS)
        self.size += len(ids)
        self._columns = {name: with_room(column, self.size) for name, column in self._columns.items()}
        self.vectors.make_room(self.size)
        made = {"id": ids, "length": [len(hashes) // 4 for hashes in terms], "first": np.arange(start, self.size)}
        for name in _TYPES.keys() - {"before", "after"}:
            self[name][start:] = made[name] if name in made else records[name]
        self.postings.add(start, terms)
        before, after, first = self["before"], self["after"], self["first"]
        for position, run in enumerate(records["run"].tolist(), start):
            if run:
                if last := self._last_of_run.get(run):
                    before[position], after[last], first[position] = last, position, first[last]
                self._last_of_run[run] = position

    def positions(self, ids: Sequence[int] | NDArray[np.int64]) -> Positions:
        """NOTHING for an id that is not here."""
        places = np.minimum(np.searchsorted(self["id"], ids), self.size - 1)
        return np.where(self["id"][places] == ids, places, NOTHING)

    def mask(self, ids: Sequence[int] | NDArray[np.int64]) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[self.positions(ids)] = True
        mask[NOTHING] = False
        return mask

    def neighbours(self, positions: Positions, side: str, scope: Mask) -> Positions:
        """The entry `before` or `after` each, as if those outside the scope had never been saved."""
        links = self[side]
        found: Positions = links[positions]
        while len(hidden := np.flatnonzero((found != NOTHING) & ~scope[found])):
            found[hidden] = links[found[hidden]]
        return found
