"""Features from Wikipedia: aliases, the taxonomy, and the whole category graph."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.wikipedia_pages import (
    TAXONOMY_LEVELS,
    PageGraphs,
    PageUnit,
    climb,
    graph_above,
)
from coref_features.lookup.bags import Bags, Column, Indices, Matches, highest, where_known
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from extractors.base.terms import term_id
from kb.read.knowledge import Knowledge
from kb.read.wikipedia import Edge, Meaning


class WikipediaData(PageGraphs):
    def pairs(self, antecedents: Indices, anaphors: Indices) -> "WikipediaPairs":
        return WikipediaPairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self.pairs(np.array([antecedent]), np.array([anaphor])))


class Paths:
    """The ways in which pairs meet above themselves, in the taxonomy or the whole graph."""

    def __init__(self, bags: Bags, a: Indices, b: Indices) -> None:
        self.bags, self._size = bags, len(a)
        placed = np.bincount(bags.owner, bags["steps"], len(bags.sizes)) > 0
        self.known = placed[a] & placed[b]
        pairs = np.flatnonzero(self.known)
        found = bags.meet(a[pairs], bags, b[pairs])
        self.common = Matches(pairs[found.pair], found.left, found.right)
        self.length = bags["steps"][found.left] + bags["steps"][found.right]

    def best(self, values: NDArray[np.floating]) -> Column:
        return where_known(self.known, highest(self._size, self.common.pair, values))


class WikipediaPairs:
    def __init__(self, known: WikipediaData, antecedents: Indices, anaphors: Indices) -> None:
        self.known, self.a, self.b = known, antecedents, anaphors
        self.taxonomy = Paths(known.taxonomy, antecedents, anaphors)
        self.graph = Paths(known.graph, antecedents, anaphors)

    def is_a(self, units: Indices, others: Indices) -> Column:
        heads, kinds = self.known.heads, self.known.kinds
        pair, head = heads.members(others)
        found, kind = kinds.find(units[pair], heads.keys[head])
        nearness = highest(len(units), pair[found], 1 / np.maximum(kinds["steps"][kind], 1))
        return where_known((kinds.sizes[units] > 0) & (heads.sizes[others] > 0), nearness)

    def demonym(self, units: Indices, others: Indices) -> Column:
        places, articles = self.known.places, self.known.articles
        found = places.meet(units, articles, others)
        prior = highest(len(units), found.pair, articles["prior"][found.right])
        return where_known((places.sizes[units] > 0) & (articles.sizes[others] > 0), prior)


group = Group("wikipedia", WikipediaData)


@group.feature("0 to 1", "the Internal Revenue Service", "the IRS")
def alias(pairs: WikipediaPairs) -> Column:
    """Both can name one article: the geometric mean of their priors for it. 0 if they only name
    different ones."""
    articles = pairs.known.articles
    found = articles.meet(pairs.a, articles, pairs.b)
    priors = np.sqrt(articles["prior"][found.left] * articles["prior"][found.right])
    known = (articles.sizes[pairs.a] > 0) & (articles.sizes[pairs.b] > 0)
    return where_known(known, highest(len(pairs.a), found.pair, priors))


@group.feature("0 to 1", "France", "the French republic")
def demonym(pairs: WikipediaPairs) -> Column:
    """A word of one is the demonym of the other's article: the prior of that article."""
    return np.fmax(pairs.demonym(pairs.a, pairs.b), pairs.demonym(pairs.b, pairs.a))


@group.feature("0 to 1", "Mumbai", "the city")
def instance_of(pairs: WikipediaPairs) -> Column:
    """The anaphor's noun heads a category above the antecedent in the taxonomy: 1 over the links
    between, or 0."""
    return pairs.is_a(pairs.a, pairs.b)


@group.feature("0 to 1", "a city", "Mumbai")
def has_instance(pairs: WikipediaPairs) -> Column:
    """The same, the other way round."""
    return pairs.is_a(pairs.b, pairs.a)


@group.feature("0 to 1", "the Ganges", "the Yamuna")
def taxonomy_path(pairs: WikipediaPairs) -> Column:
    """1 / (1 + the fewest is-a links between their pages), or 0 if they do not meet within four
    levels."""
    return pairs.taxonomy.best(1 / (1 + pairs.taxonomy.length))


@group.feature("0 to 1", "the Ganges", "the Yamuna")
def taxonomy_wu_palmer(pairs: WikipediaPairs) -> Column:
    """Wu and Palmer's measure over the same paths, which favours meeting in a deep category."""
    paths = pairs.taxonomy
    depth = 2 * (paths.bags["depth"][paths.common.left] + 1)
    return paths.best(depth / (depth + paths.length))


@group.feature("0 to 2.31", "the Ganges", "the Yamuna")
def taxonomy_leacock_chodorow(pairs: WikipediaPairs) -> Column:
    """Leacock and Chodorow's measure over the same paths, with a depth of five."""
    return pairs.taxonomy.best(-np.log((pairs.taxonomy.length + 1) / (2 * TAXONOMY_LEVELS + 2)))


@group.feature("0 to 1", "Mumbai", "Delhi")
def graph_path(pairs: WikipediaPairs) -> Column:
    """1 / (1 + the fewest category links of any kind between their pages), or 0 if they do not
    meet within three levels."""
    return pairs.graph.best(1 / (1 + pairs.graph.length))


@group.feature("0 to 1", "Mumbai", "Delhi")
def graph_overlap(pairs: WikipediaPairs) -> Column:
    """The categories within three levels of both, over the number for the one that has fewer."""
    paths = pairs.graph
    fewer = np.minimum(paths.bags.sizes[pairs.a], paths.bags.sizes[pairs.b])
    return where_known(
        paths.known, np.bincount(paths.common.pair, None, len(fewer)) / fewer.clip(1)
    )


@group.feature("0 to 1", "Bach")
def prior(known: WikipediaData) -> Column:
    """The chance that it means its likeliest article."""
    articles = known.articles
    return highest(len(known.units), articles.owner, articles["prior"], np.nan)


def _reasons(pairs: WikipediaPairs) -> Iterator[Reason]:
    known = pairs.known
    first, second = known.units[pairs.a[0]], known.units[pairs.b[0]]
    for one in first.pages:
        for other in second.pages:
            if one.page == other.page and not one.is_category:
                detail = "; ".join(dict.fromkeys(map(_how_named, (one, other))))
                yield group.reason(
                    ["alias"], f"Both can name the article {one.title}", detail, direct=True
                )
    graph = graph_above(known.batch, [meaning.page for meaning in (*first.pages, *second.pages)])
    for feature, unit, partner in (("instance_of", first, second), ("has_instance", second, first)):
        for place in unit.places:
            if any(place.page == meaning.page for meaning in partner.pages):
                yield group.reason(
                    ["demonym"], f"“{place.name}” is a demonym of {place.title}", direct=True
                )
        above = climb(graph, [meaning.page for meaning in unit.pages], taxonomy=True)
        pages = known.batch.ask(Knowledge.pages, above).values()
        for page in sorted(pages, key=lambda page: (above[page.id], -page.id)):
            if page.head and above[page.id] and term_id(page.head, False) in partner.heads:
                path = _titles(known.batch, _way_up(graph, unit, page.id, taxonomy=True))
                yield group.reason(
                    [feature], f"{path[0]} is among {page.title}", path=path, direct=True
                )
                break
    measures = ["taxonomy_path", "taxonomy_wu_palmer", "taxonomy_leacock_chodorow"]
    for paths, features in ((pairs.taxonomy, measures), (pairs.graph, ["graph_path"])):
        if len(paths.length) and paths.length.min() > 0:
            top = paths.bags.keys[paths.common.left[paths.length.argmin()]]
            is_a = features is measures
            up, down = (_way_up(graph, unit, int(top), is_a) for unit in (first, second))
            path = _titles(known.batch, up + down[-2::-1])
            where = "the taxonomy" if is_a else "the category graph"
            yield group.reason(features, f"They meet at {path[len(up) - 1]} in {where}", path=path)


def _how_named(meaning: Meaning) -> str:
    kinds = ", ".join(str(kind.name).lower().replace("_", " ") for kind in meaning.kinds)
    return f"“{meaning.name}” with prior {meaning.prior:.2f} ({kinds})"


def _titles(batch: Batch, ids: list[int]) -> tuple[str, ...]:
    pages = batch.ask(Knowledge.pages, ids)
    return tuple(pages[page].full_title for page in ids)


def _way_up(
    graph: Mapping[int, list[Edge]], unit: PageUnit, goal: int, taxonomy: bool
) -> list[int]:
    """The pages on a shortest way from one of the unit's own to the goal, which is above them."""
    ways = [[meaning.page] for meaning in unit.pages]
    seen = {way[0] for way in ways}
    for way in ways:  # grows as it is read, breadth first
        if way[-1] == goal:
            break
        for edge in graph.get(way[-1], ()):
            if (edge.is_a or not taxonomy) and edge.page not in seen:
                seen.add(edge.page)
                ways.append([*way, edge.page])
    return way
