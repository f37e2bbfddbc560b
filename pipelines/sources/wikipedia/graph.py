"""A wiki's links as arrays of numbers. Titles stay in Arrow, so millions of them fit in memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from pipelines.steps.task import Results, Task

LinkTables = Callable[[], Iterator[pa.Table]]
_LEAST_BATCH = 500_000
_TITLES_A_ROW = 4


@dataclass(frozen=True)
class ParentLinks:
    """Distinct links, sorted by child and parent."""

    child: np.ndarray
    parent: np.ndarray

    def __len__(self) -> int:
        return len(self.child)

    def select(self, rows: np.ndarray | slice) -> "ParentLinks":
        return ParentLinks(self.child[rows], self.parent[rows])


@dataclass(frozen=True)
class CategoryGraph:
    """An article or a category is its position among the sorted titles of its sort."""

    categories: pa.Array
    articles: pa.Array  # those that are in a category
    hidden: np.ndarray  # for each category
    subcategories: ParentLinks
    members: ParentLinks  # article, category
    sources: list[str]
    article_source: np.ndarray  # the first, by name, of the sources that categorise each article

    def save(self, task: Task) -> None:
        task.write("categories", pa.table({"title": self.categories, "hidden": self.hidden}))
        task.write("articles", pa.table({"title": self.articles, "source": self.article_source}))
        task.write("subcategories", pa.table(vars(self.subcategories)))
        task.write("members", pa.table(vars(self.members)))
        task.note("link sources", self.sources)

    @classmethod
    def load(cls, results: Results) -> "CategoryGraph":
        categories, articles = results.read("categories"), results.read("articles")
        subcategories, members = (
            ParentLinks(*(column.to_numpy() for column in results.read(name).columns))
            for name in ("subcategories", "members")
        )
        return cls(
            categories["title"].combine_chunks(),
            articles["title"].combine_chunks(),
            np.asarray(categories["hidden"], dtype=bool),
            subcategories,
            members,
            results.notes("link sources")[0],
            articles["source"].to_numpy(),
        )


def read_graph(links: LinkTables) -> CategoryGraph:
    categories, articles, hidden, named_sources = Distinct(), Distinct(), Distinct(), Distinct()
    for table in batches(links, ("category", "subcategory", "hidden")):
        members, subcategories = of_kind(table, "category"), of_kind(table, "subcategory")
        articles.add(members["origin"])
        for titles in (members["target"], subcategories["origin"], subcategories["target"]):
            categories.add(titles)
        hidden.add(of_kind(table, "hidden")["origin"])
        named_sources.add(members["source"].cast(pa.string()))
    category_titles, article_titles = categories.sorted(), articles.sorted()
    sources = named_sources.sorted()

    keys: dict[str, list[np.ndarray]] = {"category": [], "subcategory": []}
    article_source = np.full(len(article_titles), len(sources), np.int32)
    for table in batches(links, keys, len(article_titles) + len(category_titles)):
        for kind, titles in (("category", article_titles), ("subcategory", category_titles)):
            rows = of_kind(table, kind)
            child = positions(rows["origin"], titles)
            parent = positions(rows["target"], category_titles)
            keys[kind].append(pair_keys(child, parent))
            if kind == "category":
                source = positions(rows["source"].cast(pa.string()), sources)
                np.minimum.at(article_source, child, source)
    upward = _edges(keys.pop("subcategory"))
    return CategoryGraph(
        category_titles,
        article_titles,
        positions(category_titles, hidden.sorted()) >= 0,
        upward.select(upward.child != upward.parent),
        _edges(keys.pop("category")),
        sources.to_pylist(),
        article_source,
    )


def batches(links: LinkTables, kinds: Iterable[str], titles: int = 0) -> Iterator[pa.Table]:
    """The links of some kinds, in tables whose rows will be looked for among so many `titles`.

    `positions` hashes all the titles at each call. With batches that grow with their number,
    the whole pass stays linear.
    """
    wanted = pa.array(list(kinds), pa.string())
    held, size = [], 0
    for table in links():
        held.append(table.filter(pc.is_in(table["kind"], wanted)))
        size += held[-1].num_rows
        if size >= max(titles // _TITLES_A_ROW, _LEAST_BATCH):
            batch, held, size = pa.concat_tables(held), [], 0
            yield batch
    if size:
        yield pa.concat_tables(held)


def of_kind(links: pa.Table, *kinds: str) -> pa.Table:
    return links.filter(pc.is_in(links["kind"], pa.array(kinds)))


def positions(values: pa.Array | pa.ChunkedArray, among: pa.Array) -> np.ndarray:
    """Where each value is, or -1."""
    if not len(values):
        return np.empty(0, np.int32)
    return np.asarray(pc.index_in(values, among).fill_null(-1))


def matches(titles: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(titles, pattern), dtype=bool)


def without_qualifier(titles: pa.Array) -> pa.Array:
    """Gives "Mercury" for "Mercury (planet)"."""
    return pc.replace_substring_regex(titles, r"^(.+?) \([^()]*\)$", r"\1")


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One number for each pair of positions, which sorts as the pair does."""
    return first.astype(np.int64) << 32 | second


def distinct_pairs(keys: np.ndarray) -> ParentLinks:
    """Sorts `keys` in place: `np.unique` would copy them, and hashes far more slowly."""
    keys.sort()
    first = np.ones(len(keys), dtype=bool)
    first[1:] = keys[1:] != keys[:-1]
    keys = keys[first]
    return ParentLinks((keys >> 32).astype(np.int32), keys.astype(np.int32))


def _edges(parts: list[np.ndarray]) -> ParentLinks:
    keys = np.concatenate([np.empty(0, np.int64), *parts])
    parts.clear()
    return distinct_pairs(keys)


class Distinct:
    """Gathers distinct strings, in memory that follows their number."""

    def __init__(self) -> None:
        self._held = [pa.array([], pa.string())]
        self._waiting = 0

    def add(self, values: pa.Array | pa.ChunkedArray) -> None:
        self._held.append(pc.unique(values))
        self._waiting += len(self._held[-1])
        if self._waiting > max(_LEAST_BATCH, len(self._held[0])):
            self._fold()

    def sorted(self) -> pa.Array:
        self._fold()
        return self._held.pop().sort()

    def _fold(self) -> None:
        self._held, self._waiting = [pc.unique(pa.chunked_array(self._held))], 0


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
