"""A group of features: what it loads, and one small function for each of its columns."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from coref_features.lookup.bags import Column, Indices
from coref_features.lookup.batch import Batch
from coref_features.mentions import MentionLike
from coref_features.results import Example, Reason

# Joins make about a hundred entries a pair, and this many pairs' worth stay in the CPU's cache.
_CHUNK = 2048
# Up to this many pairs are quicker one by one than as arrays.
_FEW = 16

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    range: str
    meaning: str
    example: tuple[MentionLike, ...]  # a pair, or one mention
    compute: Callable[[Any], NDArray[Any]]


class GroupData(Protocol):
    """What a group has loaded for one batch.

    Mentions that the group cannot tell apart share a *unit*, and are worked out once.
    """

    batch: Batch
    unit: Indices  # for each mention of the batch; -1 where nothing is known

    def pairs(self, antecedents: Indices, anaphors: Indices) -> Any:
        """What the pair features are given, for these pairs of units."""

    def reasons(self, antecedent: int, anaphor: int) -> Iterable[Reason]:
        """The facts behind the features of one pair of units."""


class NothingKnown:
    """The data of a group that has nothing to say of a batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.unit = batch, np.full(len(batch.mentions), -1)

    def pairs(self, antecedents: Indices, anaphors: Indices) -> None:
        return None

    def reasons(self, antecedent: int, anaphor: int) -> Iterable[Reason]:
        return ()


@dataclass
class Group:
    name: str
    load: Callable[[Batch], GroupData]
    # Given the batch, its pairs of mentions and their columns by name, which it may change.
    revise: Callable[[Batch, Indices, dict[str, Column]], None] | None = None
    pair_features: list[Feature] = field(default_factory=list)
    mention_features: list[Feature] = field(default_factory=list)
    # Its `GroupData.pairs` also takes two plain numbers, and its features then return one each.
    one_by_one: bool = False

    def feature(self, range: str, *example: MentionLike) -> Callable[[Function], Function]:
        """Register a function as a feature, under its own name and with its docstring as meaning.

        With a pair as its example, it is given `GroupData.pairs` and returns a value a pair.
        With one mention, it is given the `GroupData` and returns a value a unit.
        """

        def register(function: Function) -> Function:
            meaning = " ".join((inspect.getdoc(function) or "").split())
            self.add(function.__name__.rstrip("_"), range, meaning, example, function)
            return function

        return register

    def add(
        self,
        name: str,
        range: str,
        meaning: str,
        example: tuple[MentionLike, ...],
        compute: Callable[[Any], NDArray[Any]],
    ) -> None:
        features = self.pair_features if len(example) == 2 else self.mention_features
        features.append(Feature(f"{self.name}_{name}", self.name, range, meaning, example, compute))

    def reason(
        self,
        features: Iterable[str],
        statement: str,
        detail: str = "",
        path: tuple[str, ...] = (),
        examples: tuple[Example, ...] = (),
        direct: bool = False,
    ) -> Reason:
        names = tuple(f"{self.name}_{feature}" for feature in features)
        return Reason(self.name, names, statement, detail, path, examples, direct)

    def of_pairs(self, data: GroupData, pairs: Indices) -> NDArray[np.float32]:
        """A row for each pair of the batch's mentions."""
        values = self._of_few(data, pairs) if len(pairs) <= _FEW else None
        if values is None:
            values = self._of_many(data, pairs)
        if self.revise:
            self.revise(data.batch, pairs, dict(zip(self._names, values.T, strict=True)))
        return values

    @property
    def _names(self) -> list[str]:
        return [feature.name for feature in self.pair_features]

    def _of_few(self, data: GroupData, pairs: Indices) -> NDArray[np.float32] | None:
        """None if the group takes only arrays, and has something to compute."""
        cells: list[Any] = []
        for first, second in data.unit[pairs].tolist():
            if first < 0 or second < 0:
                cells += [np.nan] * len(self.pair_features)
            elif self.one_by_one:
                given = data.pairs(first, second)
                cells += [feature.compute(given) for feature in self.pair_features]
            else:
                return None
        return np.array(cells, dtype=np.float32).reshape(len(pairs), len(self.pair_features))

    def _of_many(self, data: GroupData, pairs: Indices) -> NDArray[np.float32]:
        first, second = data.unit[pairs[:, 0]], data.unit[pairs[:, 1]]
        known = (first >= 0) & (second >= 0)
        distinct, place = np.unique((first << 32 | second)[known], return_inverse=True)
        # The last row stays unknown, for the pairs whose place is -1.
        table = np.full((len(distinct) + 1, len(self.pair_features)), np.nan, dtype=np.float32)
        for start in range(0, len(distinct), _CHUNK):
            chunk = distinct[start : start + _CHUNK]
            given = data.pairs(chunk >> 32, chunk & 0xFFFFFFFF)
            for column, feature in enumerate(self.pair_features):
                table[start : start + len(chunk), column] = feature.compute(given)
        places = np.full(len(pairs), -1)
        places[known] = place
        return table.take(places, axis=0)

    def of_mentions(self, data: GroupData) -> NDArray[np.float32]:
        """A row for each of the batch's mentions."""
        units = int(data.unit.max(initial=-1)) + 1
        table = np.full((units + 1, len(self.mention_features)), np.nan, dtype=np.float32)
        for column, feature in enumerate(self.mention_features if units else ()):
            table[:units, column] = feature.compute(data)
        return table[data.unit]
