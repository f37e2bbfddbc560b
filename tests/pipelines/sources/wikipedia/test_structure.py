from graphlib import TopologicalSorter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pipelines.sources.wikipedia.graph import (
    ParentLinks,
    depths,
    links_that_close_cycles,
    with_ancestors,
)

SIZE = 8
NODES = st.integers(0, SIZE - 1)
GRAPHS = st.sets(st.tuples(NODES, NODES).filter(lambda link: link[0] != link[1]), max_size=20)


def edges(links):
    return ParentLinks(*np.array(sorted(links), np.int32).reshape(-1, 2).T)


@given(GRAPHS)
def test_only_links_on_cycles_are_cut_and_no_cycle_is_left(links):
    graph = edges(links)
    cut = links_that_close_cycles(graph, np.ones(SIZE))
    for child, parent in zip(graph.child[cut], graph.parent[cut], strict=True):
        assert with_ancestors(np.arange(SIZE) == parent, graph)[child]
    left = graph.select(~cut)
    above = {node: left.parent[left.child == node].tolist() for node in range(SIZE)}
    longest = {}
    for node in TopologicalSorter(above).static_order():  # raises on a cycle
        longest[node] = max((longest[parent] + 1 for parent in above[node]), default=0)
    assert dict(enumerate(depths(left, SIZE).tolist())) == longest


def test_a_cycle_keeps_its_way_out():
    graph = edges([(0, 1), (1, 2), (2, 0), (2, 3)])
    assert links_that_close_cycles(graph, np.ones(4)).tolist() == [False, False, True, False]
