"""Joins between many small keyed lists at once, which is what most pair features come down to.

A word's ancestors, facts or neighbours are a bag. "Which ancestors do these 10,000 pairs of
words share?" is then one binary search over arrays, with no Python for each pair.
"""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise, starmap
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.intp]
Column = NDArray[np.float32]
T = TypeVar("T", bound=Hashable)

# A bag's number and a key share one integer, so that one sorted array serves all bags.
KEY_BITS = 40
UNKNOWN = np.float32("nan")
_MANY_QUERIES = 1000
_ODD = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_LAST = np.array([np.iinfo(np.int64).max])


def term_keys(ids: ArrayLike) -> NDArray[np.int64]:
    """Term ids are hashes, so their top bits are as good a key within one bag."""
    return np.asarray(ids, dtype=np.int64) >> (63 - KEY_BITS)


def term_key(id: int) -> int:
    return id >> (63 - KEY_BITS)


class Bag(NamedTuple):
    keys: NDArray[np.int64]  # in order; one may occur several times
    values: NDArray[np.float32]  # a row for each key


def make_bags(sizes: Sequence[int], keys: ArrayLike, values: ArrayLike, width: int) -> list[Bag]:
    """Many bags with one sort, from the entries of each in turn."""
    return split_bag(_in_order(sizes, keys, values, width), sizes)


def split_bag(entries: Bag, sizes: Sequence[int]) -> list[Bag]:
    keys, values = entries
    spans = starmap(slice, pairwise(accumulate(sizes, initial=0)))
    # Copies, so that one bag in a cache does not hold on to all the others.
    return [Bag(keys[span].copy(), values[span].copy()) for span in spans]


def bags_of(tables: Sequence[Collection[Sequence[float]]], width: int) -> list[Bag]:
    """A bag for each table, whose rows are a key and then `width` values."""
    cells = chain.from_iterable(chain.from_iterable(tables))
    rows = np.fromiter(cells, np.float64).reshape(-1, 1 + width)  # which holds any key exactly
    return make_bags(list(map(len, tables)), rows[:, 0], rows[:, 1:], width)


def _in_order(sizes: Sequence[int], keys: ArrayLike, values: ArrayLike, width: int) -> Bag:
    unsorted = np.asarray(keys, dtype=np.int64)
    owner = np.arange(len(sizes)).repeat(np.asarray(sizes, dtype=np.intp))
    order = (owner << KEY_BITS | unsorted).argsort(kind="stable")
    return Bag(unsorted[order], np.asarray(values, np.float32).reshape(-1, width).take(order, 0))


class Matches(NamedTuple):
    """Entries of two bags with the same key: for which pair, and their positions on each side."""

    pair: Indices
    left: Indices
    right: Indices


class Bags:
    """Numbered bags laid end to end. `bags["depth"]` is a column of all their values."""

    def __init__(self, sizes: ArrayLike, entries: Bag, columns: Sequence[str]) -> None:
        """`entries` has those of each bag in turn, in the order of their keys."""
        self.sizes = np.asarray(sizes, dtype=np.intp)
        self.keys, self._values = entries
        self.owner = np.arange(len(self.sizes)).repeat(self.sizes)
        self._columns = columns
        self._starts = self.sizes.cumsum() - self.sizes
        # The last entry is there for searches that run off the end.
        self._index = np.concatenate([self.owner << KEY_BITS | self.keys, _LAST])
        self._slot_bits = len(self._index).bit_length() + 3

    @classmethod
    def join(cls, bags: Sequence[Bag | None], columns: Sequence[str]) -> "Bags":
        empty = Bag(np.empty(0, np.int64), np.empty((0, len(columns)), np.float32))
        keys, values = zip(empty, *filter(None, bags), strict=True)
        sizes = [len(bag.keys) if bag else 0 for bag in bags]
        return cls(sizes, Bag(np.concatenate(keys), np.concatenate(values)), columns)

    @classmethod
    def of(
        cls, sizes: Sequence[int], keys: ArrayLike, values: ArrayLike, columns: Sequence[str]
    ) -> "Bags":
        """From the entries of each bag in turn, in any order."""
        return cls(sizes, _in_order(sizes, keys, values, len(columns)), columns)

    def __getitem__(self, column: str) -> Column:
        return self._values[:, self._columns.index(column)]

    def entries(self, bags: Indices) -> tuple[Indices, Indices]:
        """Every entry of the given bags: which of them it is in, and its position."""
        return spread(self._starts[bags], self.sizes[bags])

    def find(self, bags: Indices, keys: NDArray[np.int64]) -> tuple[Indices, Indices]:
        """Each key's entries in the bag beside it: which query found it, and its position."""
        wanted = bags << KEY_BITS | keys
        if len(wanted) < max(len(self._index) // 8, _MANY_QUERIES):
            return self._search(wanted)
        # Most keys are not there, which a hash tells in a fraction of a binary search's time.
        (likely,) = self._is_taken.take(self._slots(wanted)).nonzero()
        query, position = self._search(wanted[likely])
        return likely[query], position

    def _search(self, wanted: NDArray[np.int64]) -> tuple[Indices, Indices]:
        first = self._index.searchsorted(wanted)
        (hits,) = (self._index[first] == wanted).nonzero()
        if not len(hits):
            return hits, hits
        first = first[hits]
        hit, position = spread(first, self._index.searchsorted(wanted[hits], "right") - first)
        return hits[hit], position

    def _slots(self, wanted: NDArray[np.int64]) -> Indices:
        hashes = wanted.view(np.uint64) * _ODD
        hashes >>= 64 - self._slot_bits
        return hashes.view(np.intp)

    @cached_property
    def _is_taken(self) -> NDArray[np.bool_]:
        taken = np.zeros(1 << self._slot_bits, dtype=bool)
        taken[self._slots(self._index)] = True
        return taken

    def meet(self, bags: Indices, other: "Bags", other_bags: Indices) -> Matches:
        """Join each bag to its partner. The work follows the size of this side's bags."""
        pair, left = self.entries(bags)
        entry, right = other.find(other_bags[pair], self.keys[left])
        return Matches(pair[entry], left[entry], right)


def spread(starts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """All the ranges `start..start+size` end to end: each member's range, and the member."""
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (starts - (sizes.cumsum() - sizes))[owner]


def highest(size: int, owner: Indices, values: ArrayLike, otherwise: float = 0) -> Column:
    """The greatest value of each owner, or `otherwise` for one that has none."""
    if not len(owner):
        return np.full(size, otherwise, dtype=np.float32)
    best = np.full(size, -np.inf, dtype=np.float32)
    np.maximum.at(best, owner, np.asarray(values, dtype=np.float32))
    best[best == -np.inf] = otherwise
    return best


# These four take the arrays of many pairs, or the plain numbers of one.


def where_known(known: Any, values: Any) -> Column:
    if type(known) is np.ndarray:
        return np.where(known, values, UNKNOWN).astype(np.float32, copy=False)
    return values if known else UNKNOWN  # type: ignore[return-value]


def zero_where(condition: Any, values: Any) -> Column:
    if type(condition) is np.ndarray:
        return np.where(condition, 0, values)
    return np.float32(0) if condition else values  # type: ignore[return-value]


def greater(first: Any, second: Any) -> Column:
    """Unknown only where both are."""
    if type(first) is np.ndarray or type(second) is np.ndarray:
        return np.fmax(first, second)
    return first if first >= second or second != second else second


def clip(values: Any, least: Any, most: Any) -> Column:
    if type(values) is np.ndarray:
        return values.clip(least, most)
    return least if values < least else most if values > most else values


def number(items: Iterable[T | None]) -> tuple[list[T], Indices]:
    """The distinct items, and each item's place among them. None's place is -1."""
    places: dict[T, int] = {}
    numbers = [-1 if item is None else places.setdefault(item, len(places)) for item in items]
    return list(places), np.array(numbers, dtype=np.intp)
