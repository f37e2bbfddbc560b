"""Each metric's numerators and denominators for one document.

A corpus is scored by adding up its documents' counts, as the official CoNLL scorer does.
Every metric is a function of one table: how many mentions each key entity shares with each
response entity.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

M = TypeVar("M", bound=Hashable)
# Recall's numerator and denominator, then precision's.
Counts = tuple[float, float, float, float]


def entities(chains: Iterable[Iterable[M]], *, singletons: bool = True) -> list[list[M]]:
    """The chains as disjoint entities. A repeated mention counts where it first appears."""
    seen: set[M] = set()
    kept = []
    for chain in chains:
        fresh = [mention for mention in dict.fromkeys(chain) if mention not in seen]
        seen.update(fresh)
        if len(fresh) > (0 if singletons else 1):
            kept.append(fresh)
    return kept


@dataclass(frozen=True)
class Overlap:
    """Key entity `key[i]` and response entity `response[i]` have `shared[i]` mentions in common."""

    key_sizes: np.ndarray
    response_sizes: np.ndarray
    key: np.ndarray
    response: np.ndarray
    shared: np.ndarray

    @classmethod
    def of(cls, key: list[list[M]], response: list[list[M]]) -> "Overlap":
        home = {mention: number for number, entity in enumerate(key) for mention in entity}
        cells = Counter(
            (home[mention], number)
            for number, entity in enumerate(response)
            for mention in entity
            if mention in home
        )
        rows, columns = np.array(list(cells), dtype=np.intp).reshape(-1, 2).T
        return cls(
            key_sizes=np.array([len(entity) for entity in key], dtype=float),
            response_sizes=np.array([len(entity) for entity in response], dtype=float),
            key=rows,
            response=columns,
            shared=np.array(list(cells.values()), dtype=float),
        )

    def by_mention(self, recalled: float, correct: float) -> Counts:
        return recalled, self.key_sizes.sum(), correct, self.response_sizes.sum()


def mentions(overlap: Overlap) -> Counts:
    """Mentions found, whatever their chains."""
    return overlap.by_mention(overlap.shared.sum(), overlap.shared.sum())


def muc(overlap: Overlap) -> Counts:
    """Vilain et al. 1995: the fewest links that hold each entity together."""
    links = (overlap.shared - 1).sum()
    return links, (overlap.key_sizes - 1).sum(), links, (overlap.response_sizes - 1).sum()


def b_cubed(overlap: Overlap) -> Counts:
    """Bagga and Baldwin 1998: for each mention, the share of its entity that is with it."""
    squares = overlap.shared**2
    return overlap.by_mention(
        (squares / overlap.key_sizes[overlap.key]).sum(),
        (squares / overlap.response_sizes[overlap.response]).sum(),
    )


def ceaf_m(overlap: Overlap) -> Counts:
    """Luo 2005: the mentions shared under the best one-to-one alignment of entities."""
    aligned = _best_alignment(overlap, overlap.shared)
    return overlap.by_mention(aligned, aligned)


def ceaf_e(overlap: Overlap) -> Counts:
    """Luo 2005: as CEAF-m, but every entity weighs the same."""
    sizes = overlap.key_sizes[overlap.key] + overlap.response_sizes[overlap.response]
    aligned = _best_alignment(overlap, 2 * overlap.shared / sizes)
    return aligned, len(overlap.key_sizes), aligned, len(overlap.response_sizes)


def lea(overlap: Overlap) -> Counts:
    """Moosavi and Strube 2016: the share of each entity's links found, weighted by its size."""
    key_sizes = overlap.key_sizes[overlap.key]
    response_sizes = overlap.response_sizes[overlap.response]
    # A singleton has one link, to itself, which only another singleton shares.
    links = _pairs(overlap.shared) + ((key_sizes == 1) & (response_sizes == 1))
    return overlap.by_mention(
        (key_sizes * links / np.maximum(_pairs(key_sizes), 1)).sum(),
        (response_sizes * links / np.maximum(_pairs(response_sizes), 1)).sum(),
    )


def coreference_links(overlap: Overlap) -> Counts:
    """One half of BLANC (Luo et al. 2014): pairs of mentions in the same entity."""
    common = _pairs(overlap.shared).sum()
    return common, _pairs(overlap.key_sizes).sum(), common, _pairs(overlap.response_sizes).sum()


def non_coreference_links(overlap: Overlap) -> Counts:
    """The other half of BLANC: pairs of mentions in different entities."""
    common = (
        _pairs(overlap.shared.sum())
        - _pairs(np.bincount(overlap.key, overlap.shared)).sum()
        - _pairs(np.bincount(overlap.response, overlap.shared)).sum()
        + _pairs(overlap.shared).sum()
    )
    key, response = (
        _pairs(sizes.sum()) - _pairs(sizes).sum()
        for sizes in (overlap.key_sizes, overlap.response_sizes)
    )
    return common, key, common, response


COUNTERS: dict[str, Callable[[Overlap], Counts]] = {
    "mentions": mentions,
    "muc": muc,
    "bcub": b_cubed,
    "ceafm": ceaf_m,
    "ceafe": ceaf_e,
    "lea": lea,
    "coreference_links": coreference_links,
    "non_coreference_links": non_coreference_links,
}


def count(
    key: Iterable[Iterable[M]], response: Iterable[Iterable[M]], *, singletons: bool = True
) -> np.ndarray:
    """One document's counts, a row for each of `COUNTERS`. A mention is any hashable value."""
    overlap = Overlap.of(
        entities(key, singletons=singletons), entities(response, singletons=singletons)
    )
    return np.array([counter(overlap) for counter in COUNTERS.values()], dtype=float)


def _pairs(sizes: np.ndarray) -> np.ndarray:
    return sizes * (sizes - 1) / 2


def _best_alignment(overlap: Overlap, similarity: np.ndarray) -> float:
    # Most entities overlap with one other only, and need no search.
    alone = (np.bincount(overlap.key)[overlap.key] == 1) & (
        np.bincount(overlap.response)[overlap.response] == 1
    )
    keys, rows = np.unique(overlap.key[~alone], return_inverse=True)
    responses, columns = np.unique(overlap.response[~alone], return_inverse=True)
    if not len(keys):
        return float(similarity.sum())
    # Each key entity may also go without a partner, in a column of its own, worth nothing. The
    # solver takes zero for no edge, so every edge is worth one more.
    size = len(keys), len(responses)
    edges = sparse.csr_matrix((similarity[~alone] + 1, (rows, columns)), shape=size)
    graph = sparse.hstack([edges, sparse.identity(len(keys))], format="csr")
    best = min_weight_full_bipartite_matching(graph, maximize=True)
    return float(similarity[alone].sum() + graph[best].sum() - len(keys))
