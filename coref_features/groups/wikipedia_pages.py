"""What the Wikipedia features need of each page, loaded a batch at a time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from coref_features.groups.records import Records, Weights
from coref_features.lookup.backoff import Lookup, meanings_of
from coref_features.lookup.bags import Bag, bags_of, term_key
from coref_features.lookup.batch import Batch
from extractors.base.terms import term_id
from kb.read.entities import ARTICLE
from kb.read.knowledge import Knowledge
from kb.read.taxonomy import distances
from kb.read.wikipedia import AliasKind, Edge, Meaning

# Four levels up, the graph joins almost anything to anything (Strube and Ponzetto 2006).
TAXONOMY_LEVELS = 4
_GRAPH_LEVELS = 3
_MOST_ANCESTORS = 100  # the nearest are kept, which bounds the work for a pair
_MOST_ARTICLES = 3
_LEAST_PRIOR = 0.1


class PageUnit(NamedTuple):
    pages: tuple[Meaning, ...]  # what the mention may stand for
    places: tuple[Meaning, ...]  # what it or a modifier is the demonym of
    heads: tuple[int, ...]  # its common-noun terms


class PageRecord(NamedTuple):
    articles: Weights  # their priors
    places: Weights
    heads: Weights
    # These two are None unless the unit's pages have something above them.
    taxonomy: Bag | None  # with `TAXONOMY_COLUMNS`
    graph: Bag | None  # with `GRAPH_COLUMNS`
    kinds: Weights  # 1 over the steps up to the taxonomy's categories, by their head nouns
    graph_size: int  # at least 1


TAXONOMY_COLUMNS, GRAPH_COLUMNS = ("steps", "depth"), ("steps",)
_Above = tuple[Bag | None, Bag | None, Weights, int]


def _load_units(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, PageUnit]:
    lookups = [lookup for lookup in lookups if lookup.phrase.kind in ("name", "nominal")]
    names = {term.lemma for lookup in lookups for term in lookup.terms}
    names.update(word for s in lookups for word in (*s.phrase.modifiers, s.phrase.head))
    found = batch.ask(Knowledge.meanings, names)
    return {lookup: _unit(lookup, found) for lookup in lookups}


def _unit(lookup: Lookup, found: Mapping[str, list[Meaning]]) -> PageUnit:
    phrase = lookup.phrase
    named = (term for term in lookup.terms if term.lemma in found)
    choices = (_choose(meanings_of(phrase, term, found), term.is_name) for term in named)
    places = tuple(
        meaning
        for word in dict.fromkeys([*phrase.modifiers, phrase.head])
        for meaning in found.get(word, ())
        if AliasKind.DEMONYM in meaning.kinds
    )
    heads = tuple(term.id for term in lookup.terms if not term.is_name)
    pages = next(filter(None, choices), ())
    if lookup.sense and not lookup.sense.is_usual:  # not the inventor's, for the carmaker
        title = lookup.sense.entity.key.removeprefix(ARTICLE)
        every = (meaning for term in lookup.terms for meaning in found.get(term.lemma, ()))
        own = [meaning for meaning in every if meaning.title == title and not meaning.is_category]
        pages = tuple(each._replace(prior=lookup.sense.confidence) for each in own[:1])
    return PageUnit(pages, places, heads)


def _choose(same: Sequence[Meaning], is_name: bool) -> tuple[Meaning, ...]:
    """A name's likely articles; a common noun's own article and its category."""
    articles = [m for m in same if not m.is_category and m.prior >= _LEAST_PRIOR]
    if is_name:
        return tuple(articles[:_MOST_ARTICLES])
    # "The wall" is not The Wall, nor "the state" State (MBTA station).
    plain = [m for m in articles if m.title[1:].islower() and not m.title.endswith(")")]
    own = [m for m in plain if m.kinds & (AliasKind.TITLE | AliasKind.REDIRECT)]
    return (*own[:1], *[meaning for meaning in same if meaning.is_category][:1])


def graph_above(batch: Batch, pages: Iterable[int]) -> dict[int, list[Edge]]:
    graph: dict[int, list[Edge]] = {}
    frontier = set(pages)
    for level in range(1, TAXONOMY_LEVELS + 1):
        found = batch.ask(Knowledge.parents, frontier)
        graph.update(found)
        edges = (edge for edges in found.values() for edge in edges)
        frontier = {e.page for e in edges if e.is_a or level < _GRAPH_LEVELS} - graph.keys()
    return graph


def climb(graph: dict[int, list[Edge]], starts: Iterable[int], taxonomy: bool) -> dict[int, int]:
    levels = TAXONOMY_LEVELS if taxonomy else _GRAPH_LEVELS
    found = [
        (steps, page)
        for start in starts
        for page, steps in distances(graph, start, levels, taxonomy=taxonomy).items()
    ]
    return {page: steps for steps, page in sorted(found)[:_MOST_ANCESTORS][::-1]}


def _load_above(batch: Batch, keys: list[tuple[int, ...]]) -> dict[tuple[int, ...], _Above]:
    graph = graph_above(batch, {page for key in keys for page in key})
    taxonomies = {key: climb(graph, key, taxonomy=True) for key in keys}
    reached = {page for steps in taxonomies.values() for page in steps}
    pages = batch.ask(Knowledge.pages, reached)
    heads = {page.head for page in pages.values() if page.head}
    head_keys = {head: term_key(term_id(head, False)) for head in heads}
    taxonomy, related, kinds = [], [], []
    for key, steps in taxonomies.items():
        taxonomy.append([(page, up, pages[page].depth or 0) for page, up in steps.items()])
        related.append(list(climb(graph, key, taxonomy=False).items()))
        kinds.append(
            {head_keys[h]: 1 / max(n, 1) for p, n in steps.items() if (h := pages[p].head)}
        )
    sizes = map(len, related)
    above = zip(_if_placed(taxonomy, 2), _if_placed(related, 1), kinds, sizes, strict=True)
    return dict(zip(keys, above, strict=True))


def _if_placed(tables: Sequence[Sequence[Sequence[int]]], width: int) -> list[Bag | None]:
    bags = zip(bags_of(tables, width), tables, strict=True)
    return [bag if any(row[1] for row in table) else None for bag, table in bags]


def _load_records(batch: Batch, units: list[PageUnit]) -> dict[PageUnit, PageRecord]:
    keys = [tuple(meaning.page for meaning in unit.pages) for unit in units]
    above = batch.load(_load_above, filter(None, keys))
    return {
        unit: PageRecord(
            {m.page: m.prior for m in reversed(unit.pages) if not m.is_category},
            {meaning.page: 1 for meaning in unit.places},
            {term_key(head): 1 for head in unit.heads},
            *above.get(key, (None, None, {}, 1)),
        )
        for unit, key in zip(units, keys, strict=True)
    }


class PageGraphs:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.units, self.unit = batch.units(batch.of_lookups(_load_units))

    @cached_property
    def records(self) -> Records[PageRecord]:
        found = self.batch.load(_load_records, self.units)
        return Records([found[unit] for unit in self.units])
