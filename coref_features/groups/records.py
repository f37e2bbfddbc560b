"""The joins that pair features are written in, between the records of two units.

A feature is written once, and runs on `ManyPairs` as arrays or on `OnePair` as plain numbers,
where NumPy's cost for each call would be all of the time. Both give the same bits.

A record is a named tuple of what is known of one unit. Joins name its fields, `mine` of the
antecedent and `theirs` of the anaphor. A field with nothing in it is empty, or None.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.common import Common, CommonOfMany, CommonOfOne
from coref_features.groups.lexical import TermLists, Vector
from coref_features.lookup.bags import UNKNOWN, Bags, Column, Indices, clip, highest, where_known

R = TypeVar("R")
V = TypeVar("V")
Mask = NDArray[np.bool_]
Units = Indices | int
Weights = dict[int, float]  # by keys of at most `KEY_BITS`

_ZERO = np.float32(0)


class Pairs(Protocol):
    a: Any  # the antecedents' fields that are numbers or flags: `pairs.a.is_named`
    b: Any

    def back(self) -> "Pairs":
        """The same pairs, the other way round."""

    def have(self, mine: str, theirs: str | None = None) -> Mask:
        """Whether each field that is named has something in it."""

    def test(self, condition: Mask, holds: Callable[[int, int], Any]) -> Mask:
        """For what is rare: `holds` is asked of two units only where the condition is met."""

    def best(self, mine: str, theirs: str) -> Column:
        """Of two `Weights`, the highest product under one key, or 0."""

    def total(self, mine: str, theirs: str) -> Column:
        """Of two `Weights` that are whole numbers, the sum of those products."""

    def meet(self, mine: str, theirs: str, columns: Sequence[str]) -> Common:
        """The entries of two `Bag`s that have the same key."""

    def scores(self, mine: str, theirs: str, width: int, otherwise: float = 0) -> Any:
        """For each column, the highest score that my terms' `score_bags` give their keys."""

    def most_shared(self, mine: str, theirs: str) -> Indices:
        """Of a set of keys for each term, the most that one of mine and one of theirs share."""

    def dot(self, mine: str, theirs: str) -> Column:
        """Of two `Vector`s."""

    def cosine(self, mine: str, theirs: str) -> Column: ...

    def best_dot(self, mine: str, theirs: str) -> Column:
        """Of a `Vector` for each term, the highest between two different terms, or unknown."""


def known_best(pairs: Pairs, mine: str, theirs: str) -> Column:
    """`Pairs.best`, and unknown unless both have something."""
    return where_known(pairs.have(mine, theirs), pairs.best(mine, theirs))


class Records(Generic[R]):
    """A record for each unit of a batch. A field becomes arrays when a join first needs it."""

    def __init__(self, records: Sequence[R]) -> None:
        self.records = records
        self._made: dict[tuple[Any, ...], Any] = {}

    def between(self, antecedents: Units, anaphors: Units) -> Pairs:
        if isinstance(antecedents, np.ndarray):
            return ManyPairs(self, antecedents, np.asarray(anaphors))
        return OnePair(self.records, antecedents, int(anaphors))  # type: ignore[return-value]

    def field(self, name: str, make: Callable[..., V], *options: Any) -> V:
        key = (name, make, *options)
        if key not in self._made:
            self._made[key] = make(list(map(attrgetter(name), self.records)), *options)
        return self._made[key]


class OnePair:
    __slots__ = ("_records", "_units", "a", "b")

    def __init__(self, records: Sequence[Any], first: int, second: int) -> None:
        self._records, self._units = records, (first, second)
        self.a, self.b = records[first], records[second]

    def back(self) -> "OnePair":
        return OnePair(self._records, self._units[1], self._units[0])

    def have(self, mine: str, theirs: str | None = None) -> bool:
        return bool(getattr(self.a, mine) and (not theirs or getattr(self.b, theirs)))

    def test(self, condition: bool, holds: Callable[[int, int], Any]) -> bool:
        return bool(condition and holds(*self._units))

    def best(self, mine: str, theirs: str) -> np.float32:
        left, right = getattr(self.a, mine), getattr(self.b, theirs)
        if left and right and (keys := left.keys() & right.keys()):
            return max([np.float32(left[key]) * np.float32(right[key]) for key in keys])
        return _ZERO

    def total(self, mine: str, theirs: str) -> np.float32:
        left, right = getattr(self.a, mine), getattr(self.b, theirs)
        products = [np.float32(left[key] * right[key]) for key in left.keys() & right.keys()]
        return np.float32(sum(map(float, products)))

    def meet(self, mine: str, theirs: str, columns: Sequence[str]) -> CommonOfOne:
        return CommonOfOne(getattr(self.a, mine), getattr(self.b, theirs), columns)

    def scores(self, mine: str, theirs: str, width: int, otherwise: float = 0) -> list[float]:
        table, wanted = [otherwise] * width, getattr(self.b, theirs)
        for keys, values in getattr(self.a, mine).values() if wanted else ():
            starts = keys.searchsorted(wanted).tolist()
            ends = keys.searchsorted(wanted, "right").tolist()
            for start, end in zip(starts, ends, strict=True) if starts != ends else ():
                for column, score in values[start:end].tolist() if start < end else ():
                    if not table[int(column)] >= score:
                        table[int(column)] = score
        return table

    def most_shared(self, mine: str, theirs: str) -> int:
        left, right = getattr(self.a, mine).values(), getattr(self.b, theirs).values()
        return max([len(one & other) for one in left for other in right], default=0)

    def dot(self, mine: str, theirs: str) -> np.float32:
        left, right = getattr(self.a, mine), getattr(self.b, theirs)
        return np.vecdot(left[0], right[0]) if left and right else UNKNOWN

    def cosine(self, mine: str, theirs: str) -> Any:
        left, right = getattr(self.a, mine), getattr(self.b, theirs)
        if not left or not right:
            return UNKNOWN
        return clip(np.vecdot(left[0], right[0]) / (left[1] * right[1]), -1, 1)

    def best_dot(self, mine: str, theirs: str) -> np.float32:
        products = [
            np.vecdot(one[0], other[0])
            for term, one in getattr(self.a, mine).items()
            for other_term, other in getattr(self.b, theirs).items()
            if term != other_term
        ]
        return max(products, default=UNKNOWN)


class _Side:
    def __init__(self, records: Records[Any], units: Indices) -> None:
        self._records, self._units = records, units

    def __getattr__(self, name: str) -> NDArray[Any]:
        return self._records.field(name, np.array)[self._units]


class ManyPairs:
    def __init__(self, records: Records[Any], first: Indices, second: Indices) -> None:
        self._records, self._first, self._second, self._size = records, first, second, len(first)
        self._field = records.field
        self.a: Any = _Side(records, first)
        self.b: Any = _Side(records, second)

    def back(self) -> "ManyPairs":
        return ManyPairs(self._records, self._second, self._first)

    def have(self, mine: str, theirs: str | None = None) -> Mask:
        known = self._field(mine, _filled)[self._first]
        return known & self._field(theirs, _filled)[self._second] if theirs else known

    def _filled(self, mine: str, theirs: str) -> tuple[Indices, Indices, Indices]:
        """The pairs that have both fields, and their units."""
        (rows,) = self.have(mine, theirs).nonzero()
        return rows, self._first[rows], self._second[rows]

    def test(self, condition: Mask, holds: Callable[[int, int], Any]) -> Mask:
        found = np.zeros(self._size, dtype=bool)
        units = self._first[condition].tolist(), self._second[condition].tolist()
        found[condition] = list(map(holds, *units))
        return found

    def _products(self, mine: str, theirs: str) -> tuple[Indices, Column]:
        rows, first, second = self._filled(mine, theirs)
        if not len(rows):
            return rows, np.empty(0, dtype=np.float32)
        left, right = self._field(mine, _weighted), self._field(theirs, _weighted)
        if left.sizes[first].sum() > right.sizes[second].sum():  # the work follows the left side
            left, right, first, second = right, left, second, first
        found = left.meet(first, right, second)
        return rows[found.pair], left["weight"][found.left] * right["weight"][found.right]

    def best(self, mine: str, theirs: str) -> Column:
        return highest(self._size, *self._products(mine, theirs))

    def total(self, mine: str, theirs: str) -> Column:
        return np.bincount(*self._products(mine, theirs), self._size).astype(np.float32)

    def meet(self, mine: str, theirs: str, columns: Sequence[str]) -> CommonOfMany:
        rows, first, second = self._filled(mine, theirs)
        left, right = (self._field(name, Bags.join, columns) for name in (mine, theirs))
        found = left.meet(first, right, second)
        return CommonOfMany(self._size, left, right, found._replace(pair=rows[found.pair]))

    def scores(self, mine: str, theirs: str, width: int, otherwise: float = 0) -> Column:
        rows, first, second = self._filled(mine, theirs)
        terms, bags = self._field(mine, _by_term, _score_bags)
        keys = self._field(theirs, TermLists)
        pair, term, key = terms.cross(first, keys, second)
        found, entry = bags.find(term, keys.id_array[key])
        cells = bags["column"][entry].astype(np.intp) * self._size + rows[pair[found]]
        table = highest(width * self._size, cells, bags["score"][entry], otherwise)
        return table.reshape(width, self._size)

    def _crossed(self, mine: str, theirs: str, make: Callable[..., V]) -> tuple[Any, ...]:
        """Each term with each of its partner's: the pair, and each side's terms and place."""
        rows, first, second = self._filled(mine, theirs)
        left, right = self._field(mine, _by_term, make), self._field(theirs, _by_term, make)
        pair, one, other = left[0].cross(first, right[0], second)
        return rows[pair], left, one, right, other

    def most_shared(self, mine: str, theirs: str) -> Indices:
        pair, (_, left), one, (_, right), other = self._crossed(mine, theirs, _key_bags)
        shared = np.bincount(left.meet(one, right, other).pair, minlength=len(pair))
        return highest(self._size, pair, shared).astype(np.intp)

    def dot(self, mine: str, theirs: str) -> Column:
        rows, first, second = self._filled(mine, theirs)
        products = np.full(self._size, UNKNOWN)
        if len(rows):
            left, right = self._field(mine, _matrix), self._field(theirs, _matrix)
            products[rows] = np.vecdot(left.take(first, axis=0), right.take(second, axis=0))
        return products

    def cosine(self, mine: str, theirs: str) -> Column:
        left, right = self._field(mine, _lengths), self._field(theirs, _lengths)
        return clip(self.dot(mine, theirs) / (left[self._first] * right[self._second]), -1, 1)

    def best_dot(self, mine: str, theirs: str) -> Column:
        pair, (terms, left), one, (others, right), other = self._crossed(mine, theirs, _matrix)
        differ = terms.id_array[one] != others.id_array[other]
        if not differ.any():
            return np.full(self._size, UNKNOWN)
        products = np.vecdot(left.take(one[differ], axis=0), right.take(other[differ], axis=0))
        return highest(self._size, pair[differ], products, np.nan)


def _filled(values: list[Any]) -> Mask:
    return np.fromiter(map(bool, values), bool, len(values))


def _weighted(tables: list[Weights]) -> Bags:
    keys = np.fromiter(chain.from_iterable(tables), np.int64)
    weights = np.fromiter(chain.from_iterable(map(dict.values, tables)), np.float32)
    return Bags.of(list(map(len, tables)), keys, weights, ["weight"])


def _by_term(tables: list[dict[int, Any]], make: Callable[[list[Any]], V]) -> tuple[TermLists, V]:
    """Each unit's terms, and what is made of the distinct terms' values."""
    terms, values = TermLists(tables), {}
    for table in tables:
        values.update(table)
    return terms, make([values[term] for term in terms.ids])


def _score_bags(bags: list[Any]) -> Bags:
    return Bags.join(bags, ["column", "score"])


def _key_bags(sets: list[frozenset[int]]) -> Bags:
    keys = np.fromiter(chain.from_iterable(sets), np.int64)
    return Bags.of(list(map(len, sets)), keys, np.ones(len(keys)), ["weight"])


def _matrix(vectors: list[Vector | None]) -> Column:
    blank = next((np.zeros_like(vector[0]) for vector in vectors if vector), ())
    return np.array([vector[0] if vector else blank for vector in vectors], dtype=np.float32)


def _lengths(vectors: list[Vector | None]) -> Column:
    return np.array([vector[1] if vector else 1 for vector in vectors], dtype=np.float32)
