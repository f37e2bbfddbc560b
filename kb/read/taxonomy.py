"""Paths upwards in Wikipedia's category graph and in WordNet."""

from collections.abc import Iterable, Sequence

from kb.read.knowledge import Knowledge
from kb.read.wikipedia import Edge, PageRow
from kb.read.wordnet import Synset
from kb.schema.isa_rules import Rule

_TALLEST_TAXONOMY = 30
_UNCONNECTED = 0.02  # the score of two known pages that no is-a path joins


def synsets_with_ancestors(knowledge: Knowledge, ids: Iterable[int]) -> dict[int, Synset]:
    """The synsets and all above them, which is all that the similarity measures need."""
    found = knowledge.synsets(ids)
    above = {ancestor for synset in found.values() for ancestor in synset.ancestors}
    return found | knowledge.synsets(above - found.keys())


def graph_above(
    knowledge: Knowledge, ids: Iterable[int], levels: int = 4, *, taxonomy: bool = False
) -> dict[int, list[Edge]]:
    """The parents of the pages, of those parents, and so on: one statement a level.

    With `taxonomy`, only is-a links are followed.
    """
    graph: dict[int, list[Edge]] = {}
    frontier = set(ids)
    for _ in range(levels):
        if not frontier:
            break
        found = knowledge.parents(frontier)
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


def isa_scores(knowledge: Knowledge, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
    """How sure it is that each page is a kind or an instance of its category.

    A link scores its rule's confidence. Any other pair scores its surest is-a path, the product
    of the links' confidences. "English novelists" leads to "Novelists" even where the graph has
    no such link. The score is None when either title is unknown.
    """
    found = knowledge.find_pages({title for pair in pairs for title in pair})
    below = {found[title].id for title, _ in pairs if title in found}
    direct = knowledge.parents(below)
    above = graph_above(knowledge, below, _TALLEST_TAXONOMY, taxonomy=True)
    reached = knowledge.pages(above)

    def score(page: PageRow, category: PageRow) -> float:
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
