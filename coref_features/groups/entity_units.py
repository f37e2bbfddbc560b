"""What the entity features need of each mention, loaded a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from coref_features.groups.agreement import AgreementColumns, agreement_rows
from coref_features.groups.corrections import is_blocked
from coref_features.groups.entity_types import Description, any_of, asked, key_of, offered
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, Bags, Column, Indices, bags_of, highest, where_known
from coref_features.lookup.batch import Batch, chosen_senses
from coref_features.lookup.entities import ChosenSense, Weighted
from coref_features.lookup.phrases import Phrase
from extractors.analyser import singular
from extractors.base.terms import fold, term_id
from extractors.english.countries import OVERLAPPING, WITHIN, nationalities
from extractors.english.type_words import EMPTY_MODIFIERS, GOODS_OF_FIELD
from kb.read.entities import Attribute, Entity
from kb.read.entity_classes import FITS, noun_fit
from kb.schema.profiles import CLASSES
from kb.schema.relations import Relation

_WEIGHT = ["weight"]


class EntityUnit(NamedTuple):
    """A name has a sense, and a nominal a description. Either may have modifiers."""

    sense: ChosenSense | None
    description: Description | None
    fits: tuple[bool, ...]  # whether the description may be of each of `CLASSES`
    terms: tuple[int, int, int]  # its whole phrase, its entity's name and its head
    doubted: Bag  # types of its name that are unlikely to be its entity's
    countries: Bag  # those that it is said to be of
    compatible: Bag  # and all that do not clash with those
    places: Bag
    fields: Bag


def _load_units(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, EntityUnit]:
    named = [lookup.phrase for lookup in lookups if lookup.phrase.kind == "name"]
    guessed = {} if batch.has_entities else chosen_senses(batch, named)
    rows = dict(zip(batch.lookups, agreement_rows(batch), strict=True))
    parts, tables = {}, []
    for lookup in lookups:
        phrase, fits = lookup.phrase, (True,) * len(CLASSES)
        sense, description = lookup.sense or guessed.get(phrase), Description.of(phrase)
        if description:
            shares = AgreementColumns(rows[lookup].values[None]).classes[0].tolist()
            # A noun whose class is unknown has shares of NaN, and so may be of any.
            fits = tuple(not noun_fit(kind, phrase.head, shares) < FITS for kind in CLASSES)
        elif not sense:
            continue
        entity = sense.entity if sense else None
        terms = phrase.terms[0].id, term_id(entity.name, True) if entity else 0, phrase.terms[-1].id
        parts[lookup] = sense, description, fits, terms
        types = _doubted(sense) if sense else ()
        tables.append([(key_of(f"noun {noun}"), 1.0) for noun in types])
        for values in attributes(phrase, entity):
            tables.append([(key_of(value), weight) for value, weight in values.items()])
    bags = iter(bags_of(tables, 1))
    return {lookup: EntityUnit(*own, *islice(bags, 5)) for lookup, own in parts.items()}


def _doubted(sense: ChosenSense) -> set[str]:
    stray = set(sense.entity.values(Attribute.TYPE, 0))
    return stray.union(*(rival.types for rival in sense.rivals)) - set(sense.entity.types)


def _load_offers(batch: Batch, keys: list[Weighted]) -> dict[Weighted, Bag]:
    found = batch.load(offered, (entity for key in keys for entity, _ in key))
    return {key: any_of([(found[entity], weight) for entity, weight in key]) for key in keys}


def attributes(phrase: Phrase, entity: Entity | None) -> list[dict[str, float]]:
    """Countries, the countries that they allow, places and fields, each with its confidence."""
    if entity:
        countries, places, fields = (
            {fact.value: fact.confidence for fact in entity.facts if fact.attribute is attribute}
            for attribute in (Attribute.COUNTRY, Attribute.PLACE, Attribute.FIELD)
        )
        places = {fold(place): sure for place, sure in places.items()}
        fields |= {GOODS_OF_FIELD[f]: sure for f, sure in fields.items() if f in GOODS_OF_FIELD}
    else:
        words = phrase.core.replace("-", " ").split()
        countries = dict.fromkeys(nationalities(words), 1.0)
        names = [word for word in words[:-1] if word[0].isupper()] if not countries else []
        places = dict.fromkeys((fold(" ".join(run)) for run in _runs(names)), 1.0)
        common = (word for word in words[:-1] if word.islower() and word not in EMPTY_MODIFIERS)
        fields = dict.fromkeys((form for word in common for form in (word, singular(word))), 1.0)
    allowed = {other: sure for c, sure in countries.items() for other in _compatible(c, countries)}
    return [countries, allowed, places, fields]


def _runs(words: list[str]) -> Iterator[list[str]]:
    return (words[start:end] for end in range(len(words) + 1) for start in range(end))


def _compatible(country: str, all_its: Iterable[str]) -> set[str]:
    """An English club is British, and a British one may be English, but not one that is Welsh."""
    parts = {part for part, whole in WITHIN.items() if whole == country}
    overlapping = (group for group in OVERLAPPING if country in group)
    near = {country, WITHIN.get(country, country)}.union(*overlapping)
    return near | parts if parts.isdisjoint(all_its) else near


class EntityUnits:
    """Each part is loaded when a feature first asks for it. A unit is a lookup of the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.units = batch, batch.of_lookups(_load_units)
        is_known = np.array([unit is not None for unit in self.units], dtype=bool)
        self.unit = np.where(is_known[batch.lookup_index], batch.lookup_index, -1)
        self.senses = [unit and unit.sense for unit in self.units]
        self.is_named = np.array([sense is not None for sense in self.senses], dtype=bool)
        self.is_described = is_known & ~self.is_named

    @cached_property
    def offered(self) -> Bags:
        plausible = [sense.plausible if sense else () for sense in self.senses]
        found = self.batch.load(_load_offers, filter(None, plausible))
        return Bags.join([found.get(each) for each in plausible], _WEIGHT)

    @cached_property
    def asked(self) -> Bags:
        descriptions = [unit and unit.description for unit in self.units]
        found = self.batch.load(asked, filter(None, descriptions))
        return Bags.join([each and found[each] for each in descriptions], _WEIGHT)

    @cached_property
    def attributes(self) -> dict[str, Bags]:
        return {
            name: Bags.join([unit and getattr(unit, name) for unit in self.units], _WEIGHT)
            for name in ("doubted", "countries", "compatible", "places", "fields")
        }

    @cached_property
    def _fits(self) -> np.ndarray:
        """The last column is for an entity of no class."""
        rows = [(*unit.fits, True) if unit else (True,) * (len(CLASSES) + 1) for unit in self.units]
        return np.array(rows, dtype=bool).reshape(-1, len(CLASSES) + 1)

    @cached_property
    def _rivalled_class(self) -> Indices:
        kinds = (s.entity.semantic_class if s and s.rivals else None for s in self.senses)
        return np.array([CLASSES.index(kind) if kind else -1 for kind in kinds], dtype=np.intp)

    def is_anothers(self, names: Indices, descriptions: Indices) -> np.ndarray:
        """Whether a fact that ties each name to its description is about something else."""
        is_anothers = ~self._fits[descriptions, self._rivalled_class[names]]
        is_anothers[self.attributes["doubted"].meet(names, self.asked, descriptions).pair] = True
        return is_anothers

    def is_a(self, names: Indices, descriptions: Indices) -> Column:
        known = (self.offered.sizes[names] > 0) & (self.asked.sizes[descriptions] > 0)
        pairs = np.flatnonzero(known)
        found = self.asked.meet(descriptions[pairs], self.offered, names[pairs])
        weights = self.asked["weight"][found.left] * self.offered["weight"][found.right]
        best = highest(len(names), pairs[found.pair], weights)
        # A type that a correction denies must not come back as a synonym of another.
        rows = np.flatnonzero(best)
        for own in self._terms[names[rows], :2].T:
            denied = is_blocked(
                self.batch, Relation.INSTANCE, own, self._terms[descriptions[rows], 2]
            )
            best[rows[denied]] = 0
        return where_known(known, best)

    @cached_property
    def _terms(self) -> np.ndarray:
        rows = [unit.terms if unit else (0, 0, 0) for unit in self.units]
        return np.array(rows, dtype=np.int64).reshape(-1, 3)
