"""What the entity features need of each mention, loaded a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.agreement import AgreementColumns, agreement_rows
from coref_features.groups.corrections import denials_of
from coref_features.groups.entity_types import Description, any_of, asked, key_of, offered
from coref_features.groups.records import Mask, Pairs, Records, Weights
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, Column, bags_of, where_known, zero_where
from coref_features.lookup.batch import Batch, chosen_senses
from coref_features.lookup.entities import ChosenSense, Weighted
from coref_features.lookup.phrases import Phrase
from extractors.analyser import singular
from extractors.base.terms import fold, term_id
from extractors.english.countries import OVERLAPPING, WITHIN, nationalities
from extractors.english.type_words import EMPTY_MODIFIERS, GOODS_OF_FIELD
from kb.read.entities import Attribute, Entity, entity_id
from kb.read.entity_classes import FITS, class_fit, is_trader
from kb.schema.profiles import CLASSES
from kb.schema.relations import Relation

_WEIGHT = ("weight",)


class EntityUnit(NamedTuple):
    """A name has a sense, and a nominal a description. Either may have modifiers."""

    sense: ChosenSense | None
    description: Description | None


class EntityRecord(NamedTuple):
    is_named: bool = False
    identity: int = 0  # the id of its entity, if that is clear
    terms: tuple[int, int, int] = (0, 0, 0)  # its whole phrase, its entity's name and its head
    is_corrected: bool = False
    offered: Bag | None = None
    asked: Bag | None = None
    doubted: Bag | None = None  # types of its name that are unlikely to be its entity's
    # A bit for each of `CLASSES`.
    rivalled_class: int = 0  # its entity's, if its name has senses of other classes
    unfitting_classes: int = 0  # those that its description cannot be of
    surest_country: np.float32 = np.float32(0)
    countries: Weights = {}  # those that it is said to be of  # noqa: RUF012
    compatible: Weights = {}  # and all that do not clash with those  # noqa: RUF012
    places: Weights = {}  # noqa: RUF012
    fields: Weights = {}  # noqa: RUF012


_NOTHING = EntityRecord()


def _load_units(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, EntityUnit]:
    named = [lookup.phrase for lookup in lookups if lookup.phrase.kind == "name"]
    guessed = {} if batch.has_entities else chosen_senses(batch, named)
    units = {}
    for lookup in lookups:
        sense = lookup.sense or (guessed.get(lookup.phrase) if guessed else None)
        if (description := Description.of(lookup.phrase)) or sense:
            units[lookup] = EntityUnit(sense, description)
    return units


def _load_records(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, EntityRecord]:
    known = dict(zip(batch.lookups, batch.of_lookups(_load_units), strict=True))
    units = {lookup: unit for lookup in lookups if (unit := known[lookup])}
    senses = {lookup: unit.sense for lookup, unit in units.items() if unit.sense}
    offers = batch.load(_load_offers, filter(None, (each.plausible for each in senses.values())))
    wanted = batch.load(asked, filter(None, (unit.description for unit in units.values())))
    doubts = [[(key_of(f"noun {noun}"), 1.0) for noun in _doubted(s)] for s in senses.values()]
    doubted = dict(zip(senses, bags_of(doubts, 1), strict=True))
    unfitting = _unfitting_classes(batch, [each for each in units if units[each].description])
    denials, records = denials_of(batch), dict.fromkeys(lookups, _NOTHING)
    for lookup, (sense, description) in units.items():
        phrase, entity = lookup.phrase, sense.entity if sense else None
        terms = phrase.terms[0].id, term_id(entity.name, True) if entity else 0, phrase.terms[-1].id
        rivalled = sense.entity.semantic_class if sense and sense.rivals else None
        values = attributes(phrase, entity)
        records[lookup] = EntityRecord(
            sense is not None,
            entity_id(entity.key) if entity and entity.key else 0,
            terms,
            denials.concern(terms[:2]),
            _filled(offers.get(sense.plausible)) if sense else None,
            _filled(wanted[description]) if description else None,
            _filled(doubted.get(lookup)),
            1 << CLASSES.index(rivalled) if rivalled else 0,
            unfitting.get(lookup, 0),
            np.float32(max(values[0].values(), default=0)),
            *[{key_of(value): sure for value, sure in each.items()} for each in values],
        )
    return records


def _filled(bag: Bag | None) -> Bag | None:
    return bag if bag and len(bag.keys) else None


def _unfitting_classes(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, int]:
    if not lookups:
        return {}
    rows = dict(zip(batch.lookups, agreement_rows(batch), strict=True))
    shares = list(AgreementColumns(np.array([rows[e].values for e in lookups], float)).classes.T)
    # A noun whose class is unknown has shares of NaN, and so may be of any.
    unfitting = np.array([class_fit(kind, shares) for kind in CLASSES]) < FITS
    traders = [is_trader(lookup.phrase.head) for lookup in lookups]
    unfitting[CLASSES.index("organisation"), traders] = False
    bits = (1 << np.arange(len(CLASSES))) @ unfitting
    return dict(zip(lookups, bits.tolist(), strict=True))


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


def is_anothers(pairs: Pairs) -> Mask:
    """Whether a fact that ties each name to its description is about something else."""
    is_doubted = pairs.meet("doubted", "asked", _WEIGHT).count > 0
    return is_doubted | (pairs.a.rivalled_class & pairs.b.unfitting_classes > 0)


class EntityUnits:
    """Each part is loaded when a feature first asks for it. A unit is a lookup of the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.units = batch, batch.of_lookups(_load_units)
        self.unit = batch.known_lookups(self.units)
        self.senses = [unit and unit.sense for unit in self.units]

    @property
    def is_named(self) -> NDArray[np.bool_]:
        return np.array([sense is not None for sense in self.senses], dtype=bool)

    @property
    def is_described(self) -> NDArray[np.bool_]:
        return np.array([bool(unit and not unit.sense) for unit in self.units], dtype=bool)

    @cached_property
    def records(self) -> Records[EntityRecord]:
        return Records([each or _NOTHING for each in self.batch.of_lookups(_load_records)])

    def is_a(self, pairs: Pairs) -> Column:
        """For pairs of a name and a description."""
        found = pairs.back().meet("asked", "offered", _WEIGHT)
        best = found.best(found.mine("weight") * found.theirs("weight"))
        # A type that a correction denies must not come back as a synonym of another.
        denied = pairs.test(pairs.a.is_corrected, self._is_denied)
        return where_known(pairs.have("offered", "asked"), zero_where(denied, best))

    def _is_denied(self, name: int, description: int) -> bool:
        own, others = (self.records.records[unit].terms for unit in (name, description))
        return denials_of(self.batch).block(Relation.INSTANCE, own[:2], others[2:])
