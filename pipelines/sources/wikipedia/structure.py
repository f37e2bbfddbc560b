"""Makes the is-a links acyclic, and measures their depth."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from pipelines.sources.wikipedia.graph import ParentLinks


def links_that_close_cycles(links: ParentLinks, name_lengths: np.ndarray) -> np.ndarray:
    """A mask of links without which no cycle is left. Only links on a cycle are among them.

    Within a strongly connected component, a link stays if it leads towards the way out to the
    rest of the taxonomy, or else towards the shorter name, which is mostly the more general.
    """
    size = len(name_lengths)
    if not len(links):
        return np.zeros(0, dtype=bool)
    _, component = connected_components(
        _matrix(links.child, links.parent, size), connection="strong"
    )
    on_cycle = component[links.child] == component[links.parent]
    if not on_cycle.any():
        return on_cycle
    cyclic = links.select(on_cycle)
    exits = np.intersect1d(links.child[~on_cycle], cyclic.child)
    steps = np.zeros(size)
    if len(exits):
        downward = _matrix(cyclic.parent, cyclic.child, size)
        steps = dijkstra(downward, indices=exits, unweighted=True, min_only=True)
    generality = np.empty(size, np.int64)
    generality[np.lexsort((name_lengths, steps))] = np.arange(size)
    return on_cycle & (generality[links.parent] > generality[links.child])


def depths(links: ParentLinks, size: int) -> np.ndarray:
    """The longest path above each node of an acyclic graph."""
    below = _matrix(links.parent, links.child, size)
    waiting = np.bincount(links.child, minlength=size)
    depth = np.zeros(size, np.int32)
    level, ready = 0, np.flatnonzero(waiting == 0)
    while len(ready):
        depth[ready] = level
        reached, times = np.unique(below[ready].indices, return_counts=True)
        waiting[reached] -= times
        level, ready = level + 1, reached[waiting[reached] == 0]
    return depth


def with_ancestors(chosen: np.ndarray, links: ParentLinks) -> np.ndarray:
    """A mask of the chosen nodes and of all above them."""
    above = _matrix(links.child, links.parent, len(chosen))
    reached, frontier = chosen.copy(), np.flatnonzero(chosen)
    while len(frontier):
        parents = np.unique(above[frontier].indices)
        frontier = parents[~reached[parents]]
        reached[frontier] = True
    return reached


def _matrix(rows: np.ndarray, columns: np.ndarray, size: int) -> csr_array:
    return csr_array((np.ones(len(rows), np.int8), (rows, columns)), shape=(size, size))
