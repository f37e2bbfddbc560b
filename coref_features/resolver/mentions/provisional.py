"""The chains that follow from a first scoring of the pairs, which later features describe."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.learning.boosting import Floats, Groups, Indices

_LINKED = 0.4


@dataclass(frozen=True)
class ProvisionalChains:
    """The first pass's view of a document: each pair's chance, and the chains that follow."""

    pairs: Indices
    scores: Floats
    chances: Floats
    # For each mention: its antecedent or -1, and the first mention of its chain.
    parent: Indices
    chain: Indices
    # For each pair: a number shared by the pairs with the same anaphor and the same chain.
    entity: Indices

    @classmethod
    def of(cls, size: int, pairs: Indices, scores: Floats) -> "ProvisionalChains":
        groups = Groups(pairs[:, 1])
        chances = groups.softmax(scores, may_abstain=True)
        linked = (groups.rank(scores) == 0) & (groups.total(chances) > _LINKED)
        parent = np.full(size, -1)
        parent[pairs[linked, 1]] = pairs[linked, 0]
        chain = np.arange(size)
        for antecedent, anaphor in pairs[linked].tolist():
            chain[anaphor] = chain[antecedent]
        entity = np.unique(pairs[:, 1] * size + chain[pairs[:, 0]], return_inverse=True)[1]
        return cls(pairs, scores, chances, parent, chain, entity)

    def latest(self, pairs: Indices, among: NDArray[np.bool_] | None = None) -> Indices:
        """For each pair, the last mention before the anaphor in the antecedent's chain, or -1."""
        size = len(self.chain)
        members = np.arange(size) if among is None else np.flatnonzero(among)
        line = np.sort(np.append(self.chain[members] * size + members, -1))
        chain = self.chain[pairs[:, 0]]
        found = line[np.searchsorted(line, chain * size + pairs[:, 1]) - 1]
        return np.where(found // size == chain, found % size, -1)

    def so_far(self, values: NDArray[Any]) -> Floats:
        """For each mention, the sum of `values` over its chain, up to and including itself."""
        order = np.argsort(self.chain, kind="stable")
        ordered = values[order].astype(np.float64)
        sums = np.empty_like(ordered)
        sums[order] = Groups(self.chain[order]).count_before(ordered) + ordered
        return sums

    def to_come(self, values: NDArray[Any]) -> Floats:
        """For each mention, the sum of `values` over the later ones that lead back to it."""
        sums = np.zeros(values.shape)
        for row in np.flatnonzero(self.parent >= 0)[::-1].tolist():
            sums[self.parent[row]] += sums[row] + values[row]
        return sums
