"""What the mined features need of each term, loaded a batch at a time."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from coref_features.groups.corrections import denials_of
from coref_features.groups.lexical import (
    Vector,
    Vectors,
    first_vectors,
    load_vectors,
    score_bags,
)
from coref_features.groups.records import Records, Units, Weights
from coref_features.groups.wordnet_words import Senses, senses_of
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import UNKNOWN, Bag, Column, Indices, term_key, term_keys
from coref_features.lookup.batch import Batch
from coref_features.lookup.entities import names_of
from extractors.base.terms import term_id
from extractors.english.mention_words import ANCHOR_NOUNS
from extractors.patterns.marks import base_pattern
from kb.read.knowledge import Knowledge
from kb.read.records import TermRows
from kb.schema.relations import IS_A, PART_OF, Relation, Space

V = TypeVar("V")

# The columns of a term's scores. One for each of `FAMILIES` follows, and one for other patterns.
HYPERNYM, INSTANCE, PART, ASSOCIATED, FOLLOWS, RANK, FIRST_FAMILY = range(7)
_COLUMN_OF = {
    Relation.HYPERNYM: HYPERNYM,
    Relation.INSTANCE: INSTANCE,
    **dict.fromkeys(PART_OF, PART),
    Relation.ASSOCIATED: ASSOCIATED,
    Relation.FOLLOWS: FOLLOWS,
}
_COLUMNS = np.zeros(max(_COLUMN_OF) + 1, dtype=np.intp)
_COLUMNS[list(_COLUMN_OF)] = list(_COLUMN_OF.values())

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
SCORES = FIRST_FAMILY + len(FAMILIES) + 1


Types = tuple[tuple[int, float], ...]  # what a term most surely is, and how surely


class _Facts(NamedTuple):
    scores: Bag
    neighbours: frozenset[int]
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


class MinedRecord(NamedTuple):
    keys: tuple[int, ...]  # of its terms
    scores: dict[int, Bag]
    wholes: dict[int, Bag]  # the scores of those of its terms that are parts of something
    has_types: bool
    has_wholes: bool
    has_associates: bool
    is_corrected: bool
    synonyms: tuple[int, ...]  # the keys of the common nouns that share any of its WordNet senses
    neighbours: dict[int, frozenset[int]]
    types: Weights  # what it most surely is, and by how many facts
    type_vectors: dict[int, Vector]
    head_vector: dict[int, Vector]  # that of its broadest term: "school" for "the high school"
    modifiers: tuple[int, ...]  # their keys
    contrasts: dict[int, Bag]
    modifier_vectors: dict[int, Vector]
    # Its vector in each of `_SPACES`.
    thesaurus: Vector | None
    association: Vector | None
    hyponym: Vector | None
    hypernym: Vector | None
    part: Vector | None
    whole: Vector | None


_SPACES = [int(Space[name.upper()]) for name in MinedRecord._fields[-6:]]


def _load_units(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, MinedUnit]:
    senses = dict(zip(batch.lookups, senses_of(batch), strict=True))
    return {lookup: _unit(lookup, senses[lookup]) for lookup in lookups if lookup.attested}


def _unit(lookup: Lookup, senses: Senses | None) -> MinedUnit:
    ids = tuple(term.id for term in lookup.attested)
    return MinedUnit(ids, lookup.phrase.modifier_ids, lookup.coverage, lookup.uses, senses)


def _load_facts(batch: Batch, ids: list[int]) -> dict[int, _Facts]:
    rows = batch.knowledge.fact_rows(ids, _COLUMN_OF)
    owner = np.repeat(np.arange(len(rows.terms)), np.array(rows.sizes, dtype=np.intp))
    relation, confidence, ppmi = (rows.values[:, n] for n in range(3))
    column: Indices = _COLUMNS[relation.astype(np.intp)]
    near = batch.knowledge.neighbour_rows(ids, NEIGHBOURS)
    scores = score_bags(
        (rows, column, np.where(column < ASSOCIATED, confidence, ppmi)),
        (near, np.full(len(near.other), RANK), 1 / near.values[:, 0]),
        _families(batch, ids),
    )
    keys, spans = term_keys(near.other).tolist(), pairwise(accumulate(near.sizes, initial=0))
    neighbours = {t: frozenset(keys[a:b]) for t, (a, b) in zip(near.terms, spans, strict=True)}
    is_a = np.flatnonzero(column <= INSTANCE)
    marks = np.zeros((len(rows.terms), 3), dtype=bool)
    for place, chosen in enumerate((is_a, column == PART, column == ASSOCIATED)):
        marks[owner[chosen], place] = True
    marked = dict(zip(rows.terms, marks.tolist(), strict=True))
    types = dict(zip(rows.terms, _surest_types(rows, owner, is_a), strict=True))
    return {
        term: _Facts(
            bag,
            neighbours.get(term, frozenset()),
            types.get(term, ()),
            *marked.get(term, (False, False, False)),
        )
        for term, bag in scores.items()
    }


def _surest_types(rows: TermRows, owner: Indices, is_a: Indices) -> list[Types]:
    confidence = rows.values[:, 1]
    is_a = is_a[np.lexsort((rows.other[is_a], -confidence[is_a], owner[is_a]))]
    rank = np.arange(len(is_a)) - owner[is_a].searchsorted(owner[is_a])
    best = (column[is_a[rank < _TYPES]].tolist() for column in (owner, rows.other, confidence))
    types: list[Types] = [()] * len(rows.terms)
    for place, other, sure in zip(*best, strict=True):
        types[place] += ((other, sure),)
    return types


def _families(batch: Batch, ids: list[int]) -> tuple[TermRows, Indices, Column]:
    rows, patterns = batch.knowledge.pattern_rows(ids, IS_A)
    found_by = rows.values[:, 0]
    family = np.zeros(len(patterns), dtype=np.intp)
    for used in np.unique(found_by).tolist():
        family[used] = _FAMILY_OF.get(base_pattern(patterns[used]), len(FAMILIES))
    return rows, FIRST_FAMILY + family[found_by], np.ones(len(found_by), dtype=np.float32)


def _load_synonyms(batch: Batch, words: list[Senses]) -> dict[Senses, tuple[int, ...]]:
    found = batch.knowledge.synonyms({sense for senses in words for sense in senses})
    keys = {w: term_key(term_id(w, False)) for w in set().union(*found.values()) if w.islower()}
    return {
        senses: tuple({keys[word] for sense in senses for word in found[sense] if word in keys})
        for senses in words
    }


def _load_contrasts(batch: Batch, ids: list[int]) -> dict[int, Bag]:
    rows = batch.knowledge.fact_rows(ids, [Relation.CONTRAST])
    return score_bags((rows, np.zeros(len(rows.other), dtype=np.intp), rows.values[:, 1]))


def _types_of(batch: Batch, units: list[MinedUnit]) -> tuple[dict[int, _Facts], list[Types]]:
    """The facts of the units' terms, and what each unit most surely is."""
    facts = batch.load(_load_facts, (term for unit in units for term in unit.terms))
    types = {term: own.types for term, own in facts.items()}
    return facts, [next(filter(None, map(types.get, unit.terms)), ()) for unit in units]


def _among(found: Mapping[int, V], terms: Iterable[int]) -> dict[int, V]:
    return {term: found[term] for term in terms if term in found}


def _load_records(batch: Batch, units: list[MinedUnit]) -> dict[MinedUnit, MinedRecord]:
    facts, types = _types_of(batch, units)
    modifiers = [term for unit in units for term in unit.modifiers]
    contrasts, denials = batch.load(_load_contrasts, modifiers), denials_of(batch)
    synonyms = batch.load(_load_synonyms, filter(None, (unit.senses for unit in units)))
    ids = [*(t for unit in units for t in unit.terms), *(t for own in types for t, _ in own)]
    vectors, space = batch.load(load_vectors, ids + modifiers), int(Space.THESAURUS)
    thesaurus = {term: own[space] for term, own in vectors.items() if space in own}
    records = {}
    for unit, surest in zip(units, types, strict=True):
        own, kinds = _among(facts, unit.terms), [term for term, _ in surest]
        heads = [term for term in unit.terms if term in thesaurus]
        has_types = has_wholes = has_associates = False
        for each in own.values():
            has_types |= each.has_types
            has_wholes |= each.has_wholes
            has_associates |= each.has_associates
        records[unit] = MinedRecord(
            tuple(map(term_key, unit.terms)),
            {term: each.scores for term, each in own.items()},
            {term: each.scores for term, each in own.items() if each.has_wholes},
            has_types,
            has_wholes,
            has_associates,
            denials.concern(unit.terms),
            synonyms.get(unit.senses or (), ()),
            {term: each.neighbours for term, each in own.items() if each.neighbours},
            {term_key(kind): kinds.count(kind) for kind in kinds},
            _among(thesaurus, kinds),
            {-term: thesaurus[term] for term in heads[-1:]},  # negated, so as to meet its own term
            tuple(map(term_key, unit.modifiers)),
            _among(contrasts, unit.modifiers),
            _among(thesaurus, unit.modifiers),
            *map(first_vectors(unit.terms, vectors).get, _SPACES),
        )
    return records


class _SharedName(NamedTuple):
    scores: dict[int, Bag]
    keys: tuple[int, ...]


def _load_shared_names(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, _SharedName]:
    rarer = (each for each in lookups if each.sense and not each.sense.is_usual)
    names = {each: [names_of(each.phrase)[-1].id] for each in rarer}
    facts = batch.load(_load_facts, (term for (term,) in names.values()))
    scores = {term: own.scores for term, own in facts.items()}
    return {
        each: _SharedName(
            _among(scores, names.get(each, ())), tuple(term_key(t.id) for t in each.attested)
        )
        for each in lookups
    }


def shared_name_facts(batch: Batch, names: Units, others: Units) -> Column:
    """For pairs of lookups, the instance facts of a name that was looked up as a rarer sense.

    They are about any of its bearers, but "customers such as Ford" is to be found nowhere else.
    """
    if not any(each.sense and not each.sense.is_usual for each in batch.lookups):
        return UNKNOWN  # type: ignore[return-value]
    pairs = Records(batch.of_lookups(_load_shared_names)).between(names, others)
    return pairs.scores("scores", "keys", SCORES, np.nan)[INSTANCE]


class MinedTerms:
    """Each part is loaded when a feature first asks for it."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.units, self.unit = batch.units(batch.of_lookups(_load_units))

    @cached_property
    def records(self) -> Records[MinedRecord]:
        found = self.batch.load(_load_records, self.units)
        return Records([found[unit] for unit in self.units])

    @cached_property
    def types(self) -> list[Types]:
        """What each unit most surely is: Bach is a composer and a musician."""
        return _types_of(self.batch, self.units)[1]

    @cached_property
    def likeness(self) -> Column:
        """Each unit's cosine with each anchor. A name with no vector takes that of its type."""
        units = zip(self.units, self.types, strict=True)
        lists = [[*unit.terms, *(term for term, _ in types)] for unit, types in units]
        ids = [*(term for terms in lists for term in terms), *_ANCHOR_IDS]
        found = self.batch.ask(Knowledge.vectors, ids)
        anchors = Vectors.first(zip(_ANCHOR_IDS), found, Space.THESAURUS)
        return Vectors.first(lists, found, Space.THESAURUS).dot_all(anchors).clip(-1, 1)

    def synonyms(self, unit: int) -> set[int]:
        """The common nouns that share any of the unit's WordNet senses."""
        found = self.batch.knowledge.synonyms(self.units[unit].senses or ())
        return {term_id(w, False) for words in found.values() for w in words if w.islower()}
