"""Features from Wikipedia: aliases, the taxonomy, and the whole category graph."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.common import CommonOfOne
from coref_features.groups.records import Pairs, Units, known_best
from coref_features.groups.wikipedia_pages import (
    GRAPH_COLUMNS,
    TAXONOMY_COLUMNS,
    TAXONOMY_LEVELS,
    PageGraphs,
    PageUnit,
    climb,
    graph_above,
)
from coref_features.lookup.bags import Column, greater, where_known
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from extractors.base.terms import term_id
from kb.read.knowledge import Knowledge
from kb.read.wikipedia import Edge, Meaning


class WikipediaData(PageGraphs):
    def pairs(self, antecedents: Units, anaphors: Units) -> "WikipediaPairs":
        return WikipediaPairs(self.records.between(antecedents, anaphors))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)


class Paths:
    """The ways in which pairs meet above themselves, in the taxonomy or the whole graph."""

    def __init__(self, pairs: Pairs, field: str, columns: Sequence[str]) -> None:
        self.known, self.common = pairs.have(field, field), pairs.meet(field, field, columns)
        self.length = self.common.mine("steps") + self.common.theirs("steps")

    def best(self, measure: Callable[[Column], NDArray[np.floating]]) -> Column:
        """The highest measure of a path's length."""
        values = measure(self.length) if len(self.length) else self.length
        return where_known(self.known, self.common.best(values))


class WikipediaPairs:
    def __init__(self, pairs: Pairs) -> None:
        self.forward, self.backward = pairs, pairs.back()
        self.taxonomy = Paths(pairs, "taxonomy", TAXONOMY_COLUMNS)
        self.graph = Paths(pairs, "graph", GRAPH_COLUMNS)


group = Group("wikipedia", WikipediaData, one_by_one=True)


@group.feature("0 to 1", "the Internal Revenue Service", "the IRS")
def alias(pairs: WikipediaPairs) -> Column:
    """Both can name one article: the geometric mean of their priors for it. 0 if they only name
    different ones."""
    return np.sqrt(known_best(pairs.forward, "articles", "articles"))


@group.feature("0 to 1", "France", "the French republic")
def demonym(pairs: WikipediaPairs) -> Column:
    """A word of one is the demonym of the other's article: the prior of that article."""
    forward = known_best(pairs.forward, "places", "articles")
    return greater(forward, known_best(pairs.backward, "places", "articles"))


@group.feature("0 to 1", "Mumbai", "the city")
def instance_of(pairs: WikipediaPairs) -> Column:
    """The anaphor's noun heads a category above the antecedent in the taxonomy: 1 over the links
    between, or 0."""
    return known_best(pairs.forward, "kinds", "heads")


@group.feature("0 to 1", "a city", "Mumbai")
def has_instance(pairs: WikipediaPairs) -> Column:
    """The same, the other way round."""
    return known_best(pairs.backward, "kinds", "heads")


@group.feature("0 to 1", "the Ganges", "the Yamuna")
def taxonomy_path(pairs: WikipediaPairs) -> Column:
    """1 / (1 + the fewest is-a links between their pages), or 0 if they do not meet within four
    levels."""
    return pairs.taxonomy.best(lambda length: 1 / (1 + length))


@group.feature("0 to 1", "the Ganges", "the Yamuna")
def taxonomy_wu_palmer(pairs: WikipediaPairs) -> Column:
    """Wu and Palmer's measure over the same paths, which favours meeting in a deep category."""

    def measure(length: Column) -> Column:
        depth = 2 * (pairs.taxonomy.common.mine("depth") + 1)
        return depth / (depth + length)

    return pairs.taxonomy.best(measure)


@group.feature("0 to 2.31", "the Ganges", "the Yamuna")
def taxonomy_leacock_chodorow(pairs: WikipediaPairs) -> Column:
    """Leacock and Chodorow's measure over the same paths, with a depth of five."""
    return pairs.taxonomy.best(lambda length: -np.log((length + 1) / (2 * TAXONOMY_LEVELS + 2)))


@group.feature("0 to 1", "Mumbai", "Delhi")
def graph_path(pairs: WikipediaPairs) -> Column:
    """1 / (1 + the fewest category links of any kind between their pages), or 0 if they do not
    meet within three levels."""
    return pairs.graph.best(lambda length: 1 / (1 + length))


@group.feature("0 to 1", "Mumbai", "Delhi")
def graph_overlap(pairs: WikipediaPairs) -> Column:
    """The categories within three levels of both, over the number for the one that has fewer."""
    shared, a, b = pairs.graph.common.count, pairs.forward.a, pairs.forward.b
    return where_known(pairs.graph.known, greater(shared / a.graph_size, shared / b.graph_size))


@group.feature("0 to 1", "Bach")
def prior(known: WikipediaData) -> Column:
    """The chance that it means its likeliest article."""
    priors = ([m.prior for m in unit.pages if not m.is_category] for unit in known.units)
    return np.array([max(each, default=np.nan) for each in priors])


def _reasons(known: WikipediaData, antecedent: int, anaphor: int) -> Iterator[Reason]:
    pairs = known.pairs(antecedent, anaphor)
    first, second = known.units[antecedent], known.units[anaphor]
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
            top = cast(CommonOfOne, paths.common).keys()[paths.length.argmin()]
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
