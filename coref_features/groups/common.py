"""What two units' bags have in common: an entry for each two rows with the same key."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from coref_features.lookup.bags import Bag, Bags, Column, Indices, Matches

_NO_ENTRIES = np.empty(0, dtype=np.intp)
_NO_VALUES = np.empty(0, dtype=np.float32)
_ZERO = np.float32(0)


class Common(Protocol):
    count: Any  # of each pair's entries

    def mine(self, column: str) -> Column:
        """The antecedent's value in each entry."""

    def theirs(self, column: str) -> Column: ...

    def best(self, values: NDArray[Any]) -> Column:
        """Each pair's highest of a value for each entry, or 0."""

    def repeat(self, values: Any) -> Any:
        """A value for each pair, as one for each entry."""

    def is_highest(self, values: Column, cell: Indices, cells: Any) -> NDArray[np.bool_]:
        """Which entries are the highest in their cell, of the `cells` that each pair has."""


class CommonOfOne:
    __slots__ = ("_bag", "_columns", "_left", "_mine", "_theirs", "count")

    def __init__(self, mine: Bag | None, theirs: Bag | None, columns: Sequence[str]) -> None:
        self._columns, self.count = columns, 0
        if mine and theirs:
            (cells,) = (mine.keys[:, None] == theirs.keys).ravel().nonzero()
            self.count = len(cells)
            if self.count:
                self._bag, (self._left, right) = mine, np.divmod(cells, len(theirs.keys))
                self._mine: Any = mine.values.take(self._left, axis=0).T.copy()
                self._theirs: Any = theirs.values.take(right, axis=0).T.copy()

    def keys(self) -> NDArray[np.int64]:
        return self._bag.keys[self._left] if self.count else _NO_ENTRIES

    def mine(self, column: str) -> Column:
        return self._mine[self._columns.index(column)] if self.count else _NO_VALUES

    def theirs(self, column: str) -> Column:
        return self._theirs[self._columns.index(column)] if self.count else _NO_VALUES

    def best(self, values: NDArray[Any]) -> Any:
        return values[values.argmax()] if self.count else _ZERO

    def repeat(self, values: Any) -> Any:
        return values

    def is_highest(self, values: Column, cell: Indices, cells: int) -> NDArray[np.bool_]:
        return _is_highest(values, cell, cells)


class CommonOfMany:
    def __init__(self, size: int, mine: Bags, theirs: Bags, found: Matches) -> None:
        self._mine, self._theirs, self._found = mine, theirs, found
        self.count = np.bincount(found.pair, minlength=size)
        (self._filled,) = self.count.nonzero()
        self._starts = (self.count.cumsum() - self.count)[self._filled]

    def mine(self, column: str) -> Column:
        return self._mine[column][self._found.left]

    def theirs(self, column: str) -> Column:
        return self._theirs[column][self._found.right]

    def best(self, values: NDArray[Any]) -> Column:
        best = np.zeros(len(self.count), dtype=np.float32)
        best[self._filled] = np.maximum.reduceat(values, self._starts)
        return best

    def repeat(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.repeat(self.count)

    def is_highest(self, values: Column, cell: Indices, cells: Indices) -> NDArray[np.bool_]:
        return _is_highest(values, cell + self.repeat(cells.cumsum() - cells), int(cells.sum()))


def _is_highest(values: Column, cell: Indices, cells: int) -> NDArray[np.bool_]:
    best = np.full(cells, -np.inf, dtype=np.float32)
    np.maximum.at(best, cell, values)
    return values == best[cell]
