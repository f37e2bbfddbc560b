"""What the mined features need of each term, loaded a batch at a time."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.lexical import FACT_COLUMNS, TermLists, Vectors, term_bags
from coref_features.groups.wordnet_words import Senses, senses_of
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, Bags, Column, Indices, highest
from coref_features.lookup.batch import Batch
from coref_features.lookup.entities import names_of
from extractors.base.terms import term_id
from extractors.english.mention_words import ANCHOR_NOUNS
from extractors.miners.hypernyms import base_pattern
from kb.read.knowledge import Knowledge
from kb.read.records import TermRows
from kb.schema.relations import IS_A, PART_OF, Relation, Space

_RELATIONS = (*IS_A, *PART_OF, Relation.ASSOCIATED, Relation.FOLLOWS)

# Lists are cut to these lengths, so that a build which keeps more gives the same values.
NEIGHBOURS = 10
_TYPES = 3

_ANCHOR_IDS = [term_id(anchor, False) for anchor in ANCHOR_NOUNS]

# Each family of is-a patterns, as a resolver may want to trust some more than others.
FAMILIES = {
    "list": (
        *("such as", "such Y as", "including", "include", "especially", "for example", "like"),
        *("singular such as", "examples are", "example of"),
    ),
    "other": ("and other", "other than", "like other", "X, like other"),
    "copula": ("is a", "the X is a", "is the", "kind of", "one of", "which is a", "both are"),
    "apposition": (
        "apposition",
        "definite apposition",
        "name in apposition",
        "called",
        "defined term",
    ),
    "title": ("title and name", "place of"),
    "definition": ("first sentence", "category"),
}
_FAMILY_OF = {name: n for n, names in enumerate(FAMILIES.values()) for name in names}


Types = tuple[tuple[int, float], ...]  # what a term most surely is, and how surely


class _Facts(NamedTuple):
    bag: Bag
    types: Types
    has_types: bool
    has_wholes: bool
    has_associates: bool


class MinedUnit(NamedTuple):
    terms: tuple[int, ...]
    modifiers: tuple[int, ...]
    coverage: float
    uses: int
    senses: Senses | None


def _load_units(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, MinedUnit]:
    senses = dict(zip(batch.lookups, senses_of(batch), strict=True))
    return {lookup: _unit(lookup, senses[lookup]) for lookup in lookups if lookup.attested}


def _unit(lookup: Lookup, senses: Senses | None) -> MinedUnit:
    ids = tuple(term.id for term in lookup.attested)
    return MinedUnit(ids, lookup.phrase.modifier_ids, lookup.coverage, lookup.uses, senses)


def _load_facts(batch: Batch, ids: list[int]) -> dict[int, _Facts]:
    rows = batch.knowledge.fact_rows(ids, _RELATIONS)
    owner = np.repeat(np.arange(len(rows.terms)), np.array(rows.sizes, dtype=np.intp))

    def having(*relations: Relation) -> list[bool]:
        owners = owner[np.isin(rows.values[:, 0], relations)]
        return (np.bincount(owners, minlength=len(rows.terms)) > 0).tolist()

    marks = having(*IS_A), having(*PART_OF), having(Relation.ASSOCIATED)
    loaded = map(_Facts, term_bags(rows).values(), _surest_types(rows, owner), *marks)
    return dict(zip(rows.terms, loaded, strict=True))


def _surest_types(rows: TermRows, owner: Indices) -> list[Types]:
    relation, confidence, _ = rows.values.T
    is_a = np.flatnonzero(np.isin(relation, IS_A))
    is_a = is_a[np.lexsort((rows.other[is_a], -confidence[is_a], owner[is_a]))]
    rank = np.arange(len(is_a)) - owner[is_a].searchsorted(owner[is_a])
    best = (column[is_a[rank < _TYPES]].tolist() for column in (owner, rows.other, confidence))
    types: list[Types] = [()] * len(rows.terms)
    for place, other, sure in zip(*best, strict=True):
        types[place] += ((other, sure),)
    return types


def _load_families(batch: Batch, ids: list[int]) -> dict[int, Bag]:
    rows, patterns = batch.knowledge.pattern_rows(ids, IS_A)
    family = np.full(len(patterns), -1)
    for used in set(rows.values.ravel().tolist()):
        family[used] = _FAMILY_OF.get(base_pattern(patterns[used]), -1)
    return term_bags(rows._replace(values=family[rows.values]))


def _load_synonyms(batch: Batch, words: list[Senses]) -> dict[Senses, list[int]]:
    found = batch.knowledge.synonyms({sense for senses in words for sense in senses})
    ids = {w: term_id(w, False) for w in set().union(*found.values()) if w.islower()}
    return {
        senses: list({ids[word] for sense in senses for word in found[sense] if word in ids})
        for senses in words
    }


def _load_contrasts(batch: Batch, ids: list[int]) -> dict[int, Bag]:
    return term_bags(batch.knowledge.fact_rows(ids, [Relation.CONTRAST]))


def _load_neighbours(batch: Batch, ids: list[int]) -> dict[int, Bag]:
    return term_bags(batch.knowledge.neighbour_rows(ids, NEIGHBOURS))


def shared_name_facts(batch: Batch, names: Indices, others: Indices) -> Column:
    """For pairs of lookups, the instance facts of a name that was looked up as a rarer sense.

    They are about any of its bearers, but "customers such as Ford" is to be found nowhere else.
    """
    is_rarer = [bool(each.sense and not each.sense.is_usual) for each in batch.lookups]
    if not any(is_rarer):
        return np.full(len(names), np.nan, np.float32)
    written = zip(batch.lookups, is_rarer, strict=True)
    terms = TermLists([[names_of(each.phrase)[-1].id] if rarer else [] for each, rarer in written])
    nouns = TermLists([[term.id for term in each.attested] for each in batch.lookups])
    facts = terms.bags(
        {t: f.bag for t, f in batch.load(_load_facts, terms.ids).items()}, FACT_COLUMNS
    )
    pair, term, noun = terms.cross(names, nouns, others)
    found, fact = facts.find(term, nouns.keys[noun])
    is_a = facts["relation"][fact] == Relation.INSTANCE
    return highest(len(names), pair[found[is_a]], facts["confidence"][fact[is_a]], np.nan)


class MinedTerms:
    """Each part is loaded when a feature first asks for it."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.units, self.unit = batch.units(batch.of_lookups(_load_units))
        self.terms = TermLists([unit.terms for unit in self.units])
        self.modifiers = TermLists([unit.modifiers for unit in self.units])
        self._spaces: dict[Space, Vectors] = {}

    @cached_property
    def _facts(self) -> dict[int, _Facts]:
        return self.batch.load(_load_facts, self.terms.ids)

    @cached_property
    def facts(self) -> Bags:
        return self.terms.bags({t: facts.bag for t, facts in self._facts.items()}, FACT_COLUMNS)

    @cached_property
    def families(self) -> Bags:
        return self.terms.bags(self.batch.load(_load_families, self.terms.ids), ["family"])

    @cached_property
    def synonyms(self) -> TermLists:
        """The common nouns that share any of each unit's WordNet senses."""
        found = self.batch.load(_load_synonyms, filter(None, (unit.senses for unit in self.units)))
        return TermLists([found.get(unit.senses or (), ()) for unit in self.units])

    def _units_with(self, kind: str) -> NDArray[np.bool_]:
        marked = [t in self._facts and getattr(self._facts[t], kind) for t in self.terms.ids]
        return self.terms.any_of(np.array(marked, dtype=bool))

    @cached_property
    def has_types(self) -> NDArray[np.bool_]:
        return self._units_with("has_types")

    @cached_property
    def has_wholes(self) -> NDArray[np.bool_]:
        return self._units_with("has_wholes")

    @cached_property
    def has_associates(self) -> NDArray[np.bool_]:
        return self._units_with("has_associates")

    @cached_property
    def _types(self) -> list[Types]:
        types = {term: facts.types for term, facts in self._facts.items()}
        return [next(filter(None, map(types.get, unit.terms)), ()) for unit in self.units]

    @cached_property
    def types(self) -> TermLists:
        """What each unit most surely is: Bach is a composer and a musician."""
        return TermLists([[term for term, _ in types] for types in self._types])

    @cached_property
    def type_confidence(self) -> Column:
        return np.array([types[0][1] if types else np.nan for types in self._types])

    @cached_property
    def contrasts(self) -> Bags:
        return self.modifiers.bags(
            self.batch.load(_load_contrasts, self.modifiers.ids), FACT_COLUMNS
        )

    @cached_property
    def neighbours(self) -> Bags:
        return self.terms.bags(self.batch.load(_load_neighbours, self.terms.ids), ["rank"])

    @cached_property
    def has_neighbours(self) -> NDArray[np.bool_]:
        return self.terms.any_of(self.neighbours.sizes > 0)

    @cached_property
    def _vectors(self) -> dict[int, dict[int, bytes]]:
        ids = [*self.terms.ids, *self.types.ids, *self.modifiers.ids, *_ANCHOR_IDS]
        return self.batch.ask(Knowledge.vectors, ids)

    def _first(self, lists: Iterable[Sequence[int]], space: Space) -> Vectors:
        return Vectors.first(lists, self._vectors, space)

    def vectors(self, space: Space) -> Vectors:
        """A row for each unit."""
        if space not in self._spaces:
            self._spaces[space] = self._first(self.terms.lists, space)
        return self._spaces[space]

    @cached_property
    def type_vectors(self) -> Vectors:
        """A row for each of `types.ids`."""
        return self._first(zip(self.types.ids), Space.THESAURUS)

    @cached_property
    def head_vectors(self) -> Vectors:
        """A row for each unit, which takes its broadest term: "school" for "the high school"."""
        return self._first((terms[::-1] for terms in self.terms.lists), Space.THESAURUS)

    @cached_property
    def modifier_vectors(self) -> Vectors:
        """A row for each of `modifiers.ids`."""
        return self._first(zip(self.modifiers.ids), Space.THESAURUS)

    @cached_property
    def likeness(self) -> Column:
        """Each unit's cosine with each anchor. A name with no vector takes that of its type."""
        lists = zip(self.terms.lists, self.types.lists, strict=True)
        vectors = self._first(([*terms, *types] for terms, types in lists), Space.THESAURUS)
        return vectors.dot_all(self._first(zip(_ANCHOR_IDS), Space.THESAURUS)).clip(-1, 1)

    def cosine(self, space: Space, units: Indices, others: Indices) -> Column:
        return self.vectors(space).cosine(units, self.vectors(space), others)
