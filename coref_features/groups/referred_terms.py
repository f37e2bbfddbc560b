"""What the `referred` features need of each mention, loaded a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coref_features.groups.corrections import is_blocked
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, Bags, Column, bags_of, number, term_keys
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

Weights = dict[int, float]  # by term


class ReferredUnit(NamedTuple):
    names: tuple[int, ...]
    types: Weights
    noun: int  # a description's head, or 0


class TypeProfile(NamedTuple):
    """The nouns that things of one type are referred to by."""

    bag: Bag  # with `PROFILE_COLUMNS`
    related: Weights  # the types that it borrows nouns from


PROFILE_COLUMNS = ("own", "borrowed", "share")


def _strongest(
    batch: Batch, ids: Iterable[int], relations: Iterable[Relation], least: float, most: int
) -> dict[int, list[FactScores]]:
    facts = batch.knowledge.fact_scores(ids, relations)
    facts = sorted(facts, key=lambda fact: (-fact.confidence, fact.other))
    found = grouped((fact.term, fact) for fact in facts if fact.confidence >= least)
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
    units = {}
    for lookup, own in names.items():
        nouns = [term.id for term in lookup.attested if not term.is_name]
        if lookup.phrase.kind == "nominal" or lookup.is_common_noun:
            head = term_id(lookup.phrase.head, False)
            units[lookup] = ReferredUnit((), dict.fromkeys(nouns, 1.0), head)
            continue
        types = list(_entity_types(lookup))
        types = types or [(f.other, f.confidence) for term in own for f in kinds.get(term, ())]
        types += [(noun, _HEAD_OF_NAME) for noun in nouns]
        units[lookup] = ReferredUnit(own, _allowed(batch, own, _best(types, _TYPES)), 0)
    return units


def _entity_types(lookup: Lookup) -> Iterator[tuple[int, float]]:
    for entity, weight in lookup.sense.plausible if lookup.sense else ():
        for fact in entity.facts:
            if fact.attribute is Attribute.TYPE and fact.confidence >= _LIKELY:
                for noun in {fact.value, fact.value.rpartition(" ")[2]}:
                    yield term_id(noun, False), weight * fact.confidence


def _best(weighted: Iterable[tuple[int, float]], most: int | None = None) -> Weights:
    best: Weights = {}
    for term, weight in sorted(weighted, key=lambda each: (-each[1], each[0])):
        best.setdefault(term, weight)
    return dict(list(best.items())[:most])


def _allowed(
    batch: Batch, terms: Iterable[int], others: Weights, relation: Relation = Relation.INSTANCE
) -> Weights:
    """What a correction takes away must not come back by another way."""
    ids = np.fromiter(others, np.int64, len(others))
    for term in terms:
        ids = ids[~is_blocked(batch, relation, np.full(len(ids), term), ids)]
    return {other: others[other] for other in ids.tolist()}


def load_profiles(batch: Batch, ids: list[int]) -> dict[int, TypeProfile]:
    kinds, neighbours = batch.load(_load_kinds, ids), batch.load(_load_neighbours, ids)
    above = {t: {f.other: _BY_HYPERNYM * f.confidence for f in kinds.get(t, ())} for t in ids}
    related = {t: dict.fromkeys(neighbours.get(t, ()), _BY_NEIGHBOUR) | above[t] for t in ids}
    facts = batch.load(load_nouns, set(ids).union(*related.values()))
    usage = batch.ask(Knowledge.descriptions, ids)
    tables = []
    for term in ids:
        own = {fact.other: fact.confidence for fact in facts.get(term, ())} | {term: 1.0}
        uses = {fact.other: fact.times * fact.confidence for fact in facts.get(term, ())}
        uses[term] = usage[term].as_own_type if term in usage else 0
        lent = (
            (fact.other, weight * fact.confidence)
            for other, weight in related[term].items()
            for fact in facts.get(other, ())
        )
        borrowed = _best([*lent, *above[term].items()])
        nouns = list(_allowed(batch, [term], own | borrowed, Relation.REFERRED))
        total = sum(uses.values()) + 1
        tables.append(
            [
                (key, own.get(noun, 0), borrowed.get(noun, 0), uses.get(noun, 0) / total)
                for noun, key in zip(nouns, term_keys(nouns).tolist(), strict=True)
            ]
        )
    bags = bags_of(tables, len(PROFILE_COLUMNS))
    return {term: TypeProfile(bag, related[term]) for term, bag in zip(ids, bags, strict=True)}


def _weighted_bags(rows: list[Weights], keys: Iterable[int]) -> Bags:
    weights = [weight for row in rows for weight in row.values()]
    return Bags.of(list(map(len, rows)), list(keys), weights, ["weight"])


class ReferredTerms:
    """Each part is loaded when a feature first asks for it. A unit is a lookup of the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, nothing = batch, ReferredUnit((), {}, 0)
        found = batch.of_lookups(_load_units)
        self.units = [unit or nothing for unit in found]
        is_known = np.array([unit is not None for unit in found], dtype=bool)
        self.unit = np.where(is_known[batch.lookup_index], batch.lookup_index, -1)
        self.nouns = np.array([unit.noun for unit in self.units], np.int64)

    @cached_property
    def by_name(self) -> Bags:
        """For each unit, the nouns that its name is referred to by."""
        facts = self.batch.load(load_nouns, (term for unit in self.units for term in unit.names))
        rows = [
            _best((f.other, f.confidence) for term in unit.names for f in facts.get(term, ()))
            for unit in self.units
        ]
        return _weighted_bags(rows, term_keys([noun for row in rows for noun in row]))

    @cached_property
    def _numbered_types(self) -> tuple[list[int], np.ndarray]:
        return number(term for unit in self.units for term in unit.types)

    @cached_property
    def types(self) -> Bags:
        """For each unit, its types under their places in `profiles`."""
        return _weighted_bags([unit.types for unit in self.units], self._numbered_types[1])

    @cached_property
    def profiles(self) -> Bags:
        ids = self._numbered_types[0]
        found = self.batch.load(load_profiles, ids)
        return Bags.join([found[term].bag for term in ids], PROFILE_COLUMNS)

    @cached_property
    def like_nouns(self) -> Bags:
        """For each description, the nouns that are used most like its own."""
        found = self.batch.load(_load_neighbours, filter(None, self.nouns.tolist()))
        rows = [dict.fromkeys(found.get(unit.noun, ()), _BY_NEIGHBOUR) for unit in self.units]
        return _weighted_bags(rows, term_keys([noun for row in rows for noun in row]))

    @cached_property
    def identity(self) -> Column:
        found = self.batch.ask(Knowledge.descriptions, filter(None, self.nouns.tolist()))
        rates = {noun: row.identity for noun, row in found.items() if row.uses >= _LEAST_USES}
        return np.array([rates.get(unit.noun, np.nan) for unit in self.units], np.float32)
