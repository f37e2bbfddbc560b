"""What the `referred` features need of each mention, loaded a batch at a time."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coref_features.groups.corrections import Denials, denials_of
from coref_features.groups.records import Records, Weights
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Column, term_key
from coref_features.lookup.batch import Batch
from extractors.base.terms import term_id
from kb.databases.queries.base import grouped
from kb.read.entities import Attribute
from kb.read.knowledge import Knowledge
from kb.read.records import FactScores
from kb.schema.relations import IS_A, REFERRED_FLOOR, Relation

# Lists are cut to these lengths, so that a build which keeps more gives the same values.
_NOUNS, _TYPES, _HYPERNYMS, _NEIGHBOURS = 10, 6, 3, 4
_LIKELY = 0.5
_LEAST_USES = 3
_HEAD_OF_NAME = 0.8  # that Harvard University is a university
_BY_HYPERNYM, _BY_NEIGHBOUR = 0.8, 0.6

TermWeights = dict[int, float]


class ReferredUnit(NamedTuple):
    names: tuple[int, ...]
    types: TermWeights
    noun: int  # a description's head, or 0

    @property
    def own_terms(self) -> tuple[int, ...]:
        """A name's terms, or a description's nouns."""
        return self.names or (tuple(self.types) if self.noun else ())


class TypeProfile(NamedTuple):
    """The nouns that things of one type are referred to by."""

    own: Weights
    borrowed: Weights
    share: Weights
    related: TermWeights  # the types that it borrows nouns from


class ReferredRecord(NamedTuple):
    noun: Weights  # a description's head
    like_nouns: Weights  # the nouns that are used most like that
    by_name: Weights  # the nouns that its name is referred to by
    has_types: bool
    is_corrected: bool
    # Its types' profiles, each as sure as the type is.
    own: Weights
    borrowed: Weights
    share: Weights


def _strongest(
    batch: Batch, ids: Iterable[int], relations: Iterable[Relation], least: float, most: int
) -> dict[int, list[FactScores]]:
    facts = batch.knowledge.fact_scores(ids, relations, least)
    facts.sort(key=lambda fact: (-fact.confidence, fact.other))
    found = grouped((fact.term, fact) for fact in facts)
    return {term: own[:most] for term, own in found.items()}


def load_nouns(batch: Batch, ids: list[int]) -> dict[int, list[FactScores]]:
    return _strongest(batch, ids, [Relation.REFERRED], REFERRED_FLOOR, _NOUNS)


def _load_kinds(batch: Batch, ids: list[int]) -> dict[int, list[FactScores]]:
    return _strongest(batch, ids, IS_A, _LIKELY, _HYPERNYMS)


def _load_neighbours(batch: Batch, ids: list[int]) -> dict[int, list[int]]:
    rows = batch.knowledge.neighbour_rows(ids, _NEIGHBOURS)
    owners = np.repeat(rows.terms, np.array(rows.sizes, np.intp)).tolist()
    return grouped(zip(owners, rows.other.tolist(), strict=True))


def _has_relation(batch: Batch) -> bool:
    """An older build has no such facts, though a layer of corrections above it may."""
    knowledge = batch.knowledge
    return bool(knowledge.manifest.tables.get("descriptions")) or any(
        row.relation == Relation.REFERRED.name.lower() for row in knowledge.corrections()
    )


def _load_units(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, ReferredUnit]:
    if not _has_relation(batch):
        return {}
    lookups = [each for each in lookups if each.phrase.kind in ("name", "nominal")]
    names = {each: tuple(t.id for t in each.attested if t.is_name) for each in lookups}
    kinds = batch.load(_load_kinds, (term for terms in names.values() for term in terms))
    units, denials = {}, denials_of(batch)
    for lookup, own in names.items():
        nouns = [term.id for term in lookup.attested if not term.is_name]
        if lookup.phrase.kind == "nominal" or lookup.is_common_noun:
            head = term_id(lookup.phrase.head, False)
            units[lookup] = ReferredUnit((), dict.fromkeys(nouns, 1.0), head)
            continue
        types = list(_entity_types(lookup))
        types = types or [(f.other, f.confidence) for term in own for f in kinds.get(term, ())]
        types += [(noun, _HEAD_OF_NAME) for noun in nouns]
        units[lookup] = ReferredUnit(own, _allowed(denials, own, _best(types, _TYPES)), 0)
    return units


def _entity_types(lookup: Lookup) -> Iterator[tuple[int, float]]:
    for entity, weight in lookup.sense.plausible if lookup.sense else ():
        for fact in entity.facts:
            if fact.attribute is Attribute.TYPE and fact.confidence >= _LIKELY:
                for noun in {fact.value, fact.value.rpartition(" ")[2]}:
                    yield term_id(noun, False), weight * fact.confidence


def _best(weighted: Iterable[tuple[int, float]], most: int) -> TermWeights:
    best: TermWeights = {}
    for term, weight in sorted(weighted, key=lambda each: (-each[1], each[0])):
        best.setdefault(term, weight)
    return dict(list(best.items())[:most])


def _allowed(
    denials: Denials,
    terms: Sequence[int],
    others: TermWeights,
    relation: Relation = Relation.INSTANCE,
) -> TermWeights:
    """What a correction takes away must not come back by another way."""
    if not denials.concern(terms):
        return others
    return {o: weight for o, weight in others.items() if not denials.block(relation, terms, [o])}


def load_profiles(batch: Batch, ids: list[int]) -> dict[int, TypeProfile]:
    kinds, neighbours = batch.load(_load_kinds, ids), batch.load(_load_neighbours, ids)
    above = {t: {f.other: _BY_HYPERNYM * f.confidence for f in kinds.get(t, ())} for t in ids}
    related = {t: dict.fromkeys(neighbours.get(t, ()), _BY_NEIGHBOUR) | above[t] for t in ids}
    facts = batch.load(load_nouns, set(ids).union(*related.values()))
    usage, denials = batch.ask(Knowledge.descriptions, ids), denials_of(batch)
    profiles = {}
    for term in ids:
        own = {fact.other: fact.confidence for fact in facts.get(term, ())} | {term: 1.0}
        uses = {fact.other: fact.times * fact.confidence for fact in facts.get(term, ())}
        uses[term] = usage[term].as_own_type if term in usage else 0
        total = sum(uses.values()) + 1
        borrowed = dict(above[term])
        for other, weight in related[term].items():
            for fact in facts.get(other, ()):
                if (lent := weight * fact.confidence) > borrowed.get(fact.other, 0):
                    borrowed[fact.other] = lent
        tables = own, borrowed, {noun: times / total for noun, times in uses.items()}
        own, borrowed, share = (
            _by_key(_allowed(denials, [term], table, Relation.REFERRED)) for table in tables
        )
        profiles[term] = TypeProfile(own, borrowed, share, related[term])
    return profiles


def _by_key(weights: TermWeights) -> Weights:
    """Rounded to float32, as features are."""
    return dict(zip(map(term_key, weights), array("f", weights.values()), strict=True))


def _any_of(weighted: Sequence[tuple[Weights, float]]) -> Weights:
    if len(weighted) == 1 and weighted[0][1] == 1:
        return weighted[0][0]
    best: Weights = {}
    for table, weight in weighted:
        for key, value in table.items():
            if weight * value > best.get(key, 0):
                best[key] = weight * value
    return best


def _load_records(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, ReferredRecord]:
    known = dict(zip(batch.lookups, batch.of_lookups(_load_units), strict=True))
    units = {lookup: unit for lookup in lookups if (unit := known[lookup])}
    profiles = batch.load(load_profiles, (term for unit in units.values() for term in unit.types))
    facts = batch.load(load_nouns, (term for unit in units.values() for term in unit.names))
    near = batch.load(_load_neighbours, (unit.noun for unit in units.values() if unit.noun))
    denials, records = denials_of(batch), {}
    for lookup, unit in units.items():
        named = sorted((f.confidence, f.other) for t in unit.names for f in facts.get(t, ()))
        types = list(
            zip(map(profiles.__getitem__, unit.types), array("f", unit.types.values()), strict=True)
        )
        records[lookup] = ReferredRecord(
            {term_key(unit.noun): 1} if unit.noun else {},
            dict.fromkeys(map(term_key, near.get(unit.noun, ())), _BY_NEIGHBOUR),
            {term_key(noun): confidence for confidence, noun in named},
            bool(types),
            denials.concern(unit.own_terms),
            _any_of([(profile.own, weight) for profile, weight in types]),
            _any_of([(profile.borrowed, weight) for profile, weight in types]),
            _any_of([(profile.share, weight) for profile, weight in types]),
        )
    return records


_NO_UNIT = ReferredUnit((), {}, 0)
_NO_RECORD = ReferredRecord({}, {}, {}, False, False, {}, {}, {})


class ReferredTerms:
    """Each part is loaded when a feature first asks for it. A unit is a lookup of the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, found = batch, batch.of_lookups(_load_units)
        self.units, self.unit = [unit or _NO_UNIT for unit in found], batch.known_lookups(found)

    @cached_property
    def records(self) -> Records[ReferredRecord]:
        return Records([each or _NO_RECORD for each in self.batch.of_lookups(_load_records)])

    @cached_property
    def identity(self) -> Column:
        found = self.batch.ask(Knowledge.descriptions, (u.noun for u in self.units if u.noun))
        rates = {noun: row.identity for noun, row in found.items() if row.uses >= _LEAST_USES}
        return np.array([rates.get(unit.noun, np.nan) for unit in self.units], np.float32)
