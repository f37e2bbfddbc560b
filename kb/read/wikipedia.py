"""Look-ups in the category graph, its taxonomy and the aliases, a batch at a time."""

from collections.abc import Iterable, Sequence
from enum import IntFlag
from typing import NamedTuple

from sqlalchemy import Connection, Executable, select

from extractors.base.terms import fold
from kb.databases.batching import among, asked, fetch
from kb.schema.isa_rules import Rule
from kb.schema.wikipedia import aliases, wiki_links, wiki_pages

CATEGORY_PREFIX = "Category:"
_TALLEST_TAXONOMY = 30
_UNCONNECTED = 0.02  # the score of two known pages that no is-a path joins


class AliasKind(IntFlag):
    """How a name was tied to a page. The numbers never change."""

    TITLE = 1  # Mercury, for "Mercury (planet)"
    REDIRECT = 2
    BOLD = 4  # in the article's lead
    ANCHOR = 8
    DISAMBIGUATION = 16
    ACRONYM = 32  # IRS
    ALSO_KNOWN_AS = 64
    SHORT_NAME = 128  # Bach
    DEMONYM = 256  # French, for France: related, but not the same thing
    CATEGORY = 512  # composer, for "Category:Composers"


class Page(NamedTuple):
    id: int
    title: str
    is_category: bool
    head: str | None  # what a category's members are: "composer"
    depth: int | None  # of a category in the taxonomy
    synset: int | None  # the WordNet sense of `head`

    @property
    def full_title(self) -> str:
        return CATEGORY_PREFIX + self.title if self.is_category else self.title


class Meaning(NamedTuple):
    """A name, and a page that it may stand for."""

    name: str
    page: int
    title: str
    is_category: bool
    kinds: AliasKind
    uses: int
    prior: float


class Edge(NamedTuple):
    page: int  # the far end
    is_a: bool
    rule: Rule


_alias, _page, _link = aliases.c, wiki_pages.c, wiki_links.c
_MEANINGS = (
    select(_alias.name, _page.id, _page.title, _page.is_category)
    .add_columns(_alias.kinds, _alias["count"], _alias.prior)
    .join_from(aliases, wiki_pages, _alias.page == _page.id)
    .order_by(_page.is_category, _alias.prior.desc(), _page.id)
)
_BY_NAME, _BY_PAGE = (_MEANINGS.where(asked(key)) for key in (_alias.name, _alias.page))
_PAGES = select(wiki_pages).where(asked(_page.id))
_UP, _DOWN = (
    select(near, far, _link.is_a, _link.rule).where(asked(near)).order_by(near, far)
    for near, far in ((_link.page, _link.parent), (_link.parent, _link.page))
)
_RULES = {int(rule): rule for rule in Rule}


def name_key(name: str) -> str:
    """The form under which a name is stored: "the U.S." and "US" both give "us"."""
    return fold(name).removeprefix("the ").replace(". ", " ").replace(".", "")


def meanings(
    connection: Connection, names: Iterable[str], limit: int = 5
) -> dict[str, list[Meaning]]:
    """The likeliest pages for each known name, under the name as it was given. One statement.

    Articles come first, and their priors sum to at most 1. Categories follow, beyond the limit.
    """
    keys = {name: name_key(name) for name in names}
    by_key: dict[str, list[Meaning]] = {}
    for meaning in _meanings(connection, _BY_NAME, set(keys.values())):
        kept = by_key.setdefault(meaning.name, [])
        if meaning.is_category or len(kept) < limit:
            kept.append(meaning)
    return {name: by_key[key] for name, key in keys.items() if key in by_key}


def names_of(connection: Connection, ids: Iterable[int]) -> dict[int, list[Meaning]]:
    """The names that each page goes by, the most used first."""
    found: dict[int, list[Meaning]] = {}
    rows = _meanings(connection, _BY_PAGE, ids)
    for meaning in sorted(rows, key=lambda row: (-row.uses, row.name)):
        found.setdefault(meaning.page, []).append(meaning)
    return found


def _meanings(
    connection: Connection, query: Executable, keys: Iterable[int] | Iterable[str]
) -> list[Meaning]:
    rows = fetch(connection, query, keys)
    return [
        Meaning(name, number, title, is_category, AliasKind(kinds), uses, prior)
        for name, number, title, is_category, kinds, uses, prior in rows
    ]


def pages(connection: Connection, ids: Iterable[int]) -> dict[int, Page]:
    return {row[0]: Page(*row) for row in fetch(connection, _PAGES, ids)}


def find_pages(connection: Connection, titles: Iterable[str]) -> dict[str, Page]:
    """Pages by their titles, such as "Paris" or "Category:Rivers". One statement."""
    wanted = {title: split_title(title) for title in titles}
    bare = {title for title, _ in wanted.values()}
    rows = connection.execute(select(wiki_pages).where(among(_page.title, bare)))
    found = {(row.title, row.is_category): Page(*row) for row in rows}
    return {title: found[key] for title, key in wanted.items() if key in found}


def split_title(title: str) -> tuple[str, bool]:
    """A title as MediaWiki would write it, and whether it is a category's."""
    namespace, colon, rest = title.partition(":")
    is_category = bool(colon) and namespace.strip().lower() == "category"
    bare = " ".join((rest if is_category else title).replace("_", " ").split())
    return bare[:1].upper() + bare[1:], is_category


def parents(connection: Connection, ids: Iterable[int]) -> dict[int, list[Edge]]:
    """Each page's categories. One statement."""
    return _edges(connection, _UP, ids)


def children(connection: Connection, ids: Iterable[int]) -> dict[int, list[Edge]]:
    """Each category's subcategories and articles. One statement."""
    return _edges(connection, _DOWN, ids)


def _edges(connection: Connection, query: Executable, ids: Iterable[int]) -> dict[int, list[Edge]]:
    found: dict[int, list[Edge]] = {}
    for page, other, is_a, rule in fetch(connection, query, ids):
        found.setdefault(page, []).append(Edge(other, is_a, _RULES[rule]))
    return found


def graph_above(
    connection: Connection, ids: Iterable[int], levels: int = 4, *, taxonomy: bool = False
) -> dict[int, list[Edge]]:
    """The parents of the pages, of those parents, and so on: one statement a level.

    With `taxonomy`, only is-a links are followed.
    """
    graph: dict[int, list[Edge]] = {}
    frontier = set(ids)
    for _ in range(levels):
        if not frontier:
            break
        found = parents(connection, frontier)
        for page in frontier:
            graph[page] = [edge for edge in found.get(page, ()) if edge.is_a or not taxonomy]
        frontier = {edge.page for page in frontier for edge in graph[page]} - graph.keys()
    return graph


def distances(
    graph: dict[int, list[Edge]], page: int, levels: int = 4, *, taxonomy: bool = False
) -> dict[int, int]:
    """The fewest steps from a page up to each ancestor in `graph_above`'s result. Itself is 0."""
    steps, frontier = {page: 0}, {page}
    for level in range(1, levels + 1):
        frontier = {
            edge.page
            for below in frontier
            for edge in graph.get(below, ())
            if (edge.is_a or not taxonomy) and edge.page not in steps
        }
        steps.update(dict.fromkeys(frontier, level))
    return steps


def isa_scores(connection: Connection, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
    """How sure it is that each page is a kind or an instance of its category.

    A link scores its rule's confidence. Any other pair scores its surest is-a path, the product
    of the links' confidences. "English novelists" leads to "Novelists" even where the graph has
    no such link. The score is None when either title is unknown.
    """
    found = find_pages(connection, {title for pair in pairs for title in pair})
    below = {found[title].id for title, _ in pairs if title in found}
    direct = parents(connection, below)
    above = graph_above(connection, below, _TALLEST_TAXONOMY, taxonomy=True)
    reached = pages(connection, above)

    def score(page: Page, category: Page) -> float:
        for edge in direct.get(page.id, ()):
            if edge.page == category.id:
                return edge.rule.confidence
        paths = _surest_paths(above, page.id)
        best = paths.get(category.id, _UNCONNECTED)
        if category.head and " " not in category.title:
            for ancestor, confidence in paths.items():
                if ancestor in reached and reached[ancestor].head == category.head:
                    best = max(best, confidence * Rule.SAME_HEAD.confidence)
        return best

    return [
        score(found[page], found[category]) if page in found and category in found else None
        for page, category in pairs
    ]


def _surest_paths(taxonomy: dict[int, list[Edge]], page: int) -> dict[int, float]:
    best, frontier = {page: 1.0}, {page: 1.0}
    while frontier:
        reached, frontier = frontier, {}
        for below, confidence in reached.items():
            for edge in taxonomy.get(below, ()):
                if (product := confidence * edge.rule.confidence) > best.get(edge.page, 0.0):
                    best[edge.page] = frontier[edge.page] = product
    return best
