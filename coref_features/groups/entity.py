"""Features from the entity that a name stands for: its types, country, place and field."""

from collections.abc import Iterator

import numpy as np

from coref_features.groups.base import Group
from coref_features.groups.entity_types import asked, offered, overlap
from coref_features.groups.entity_units import EntityUnits
from coref_features.groups.records import Pairs, Units, known_best
from coref_features.lookup.bags import Column, greater, where_known, zero_where
from coref_features.lookup.entities import ChosenSense
from coref_features.results import Reason
from kb.read.entities import Attribute, Entity

_MOST_SHOWN = 4


class EntityData(EntityUnits):
    def pairs(self, antecedents: Units, anaphors: Units) -> "EntityPairs":
        return EntityPairs(self, self.records.between(antecedents, anaphors))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)

    def best_described(self, sense: ChosenSense, unit: int) -> Entity:
        """Of a name's plausible senses, the one that another unit's description fits best."""
        other = self.units[unit]
        if not other or not other.description:
            return sense.plausible[0][0]
        wanted = self.batch.load(asked, [other.description])[other.description]
        offers = self.batch.load(offered, (entity for entity, _ in sense.plausible))
        return max(sense.plausible, key=lambda each: each[1] * overlap(wanted, offers[each[0]]))[0]


class EntityPairs:
    def __init__(self, known: EntityData, pairs: Pairs) -> None:
        self.units, self.a, self.b = pairs, pairs.a, pairs.b
        self.is_a = known.is_a(pairs), known.is_a(pairs.back())
        self.country = known_best(pairs, "countries", "compatible")
        self.clash = zero_where(self.country != 0, self.a.surest_country * self.b.surest_country)

    def shared(self, attribute: str) -> Column:
        """Known only where one side is an entity, since any capital may pass for a place."""
        best = known_best(self.units, attribute, attribute)
        return where_known(self.a.is_named | self.b.is_named, best)


group = Group("entity", EntityData, one_by_one=True)


@group.feature("0 or 1", "the United States", "America")
def same(pairs: EntityPairs) -> Column:
    """Whether two names stand for one entity."""
    is_known = pairs.units.have("identity", "identity")
    return where_known(is_known, pairs.a.identity == pairs.b.identity)


@group.feature("0 to 1", "Toyota", "the automaker")
def instance_of(pairs: EntityPairs) -> Column:
    """The confidence that the antecedent's entity is what the anaphor calls it: by one of its
    types, a synonym or a broader word, or a trade in its field."""
    return pairs.is_a[0]


@group.feature("0 to 1", "an automaker", "Toyota")
def has_instance(pairs: EntityPairs) -> Column:
    """The same, the other way round."""
    return pairs.is_a[1]


@group.feature("0 to 1", "Toyota", "the Japanese automaker")
def country_match(pairs: EntityPairs) -> Column:
    """The confidence that both are of one country. A description's is in its modifiers."""
    return pairs.country


@group.feature("0 to 1", "Toyota", "the German automaker")
def country_clash(pairs: EntityPairs) -> Column:
    """The confidence that they are of different countries. English does not clash with British."""
    return where_known(pairs.units.have("countries", "compatible"), pairs.clash)


@group.feature("0 to 1", "Microsoft", "the Redmond company")
def place_match(pairs: EntityPairs) -> Column:
    """The confidence that both lie in, are based in or come from one place within a country."""
    return pairs.shared("places")


@group.feature("0 to 1", "Microsoft", "the software company")
def field_match(pairs: EntityPairs) -> Column:
    """The confidence that both deal in the same thing."""
    return pairs.shared("fields")


@group.feature("0 to 1", "Toyota", "the Japanese automaker")
def fit(pairs: EntityPairs) -> Column:
    """How well a description fits a name, in either order: is-a, unless their countries clash."""
    return greater(*pairs.is_a) * (1 - pairs.clash)


@group.feature("0 to 1", "Bach")
def confidence(known: EntityData) -> Column:
    """The probability that the name stands for the entity that was chosen for it."""
    return _of_units(known, [s.confidence if s and s.entity.key else np.nan for s in known.senses])


def _of_units(known: EntityData, values: list[float]) -> Column:
    return np.array(values[: known.unit.max() + 1], dtype=np.float32)


def _reasons(known: EntityData, antecedent: int, anaphor: int) -> Iterator[Reason]:
    pairs = known.pairs(antecedent, anaphor)
    senses = [known.senses[antecedent], known.senses[anaphor]]
    if senses[0] and same(pairs) == 1:
        yield group.reason(
            ["same"], f"Both name {senses[0].entity.name}", senses[0].entity.key, direct=True
        )
        return
    sides = senses, (anaphor, antecedent), pairs.is_a, ("instance_of", "has_instance")
    for sense, other, is_a, feature in zip(*sides, strict=True):
        if not sense or not sense.plausible:
            continue
        entity = known.best_described(sense, other)
        origin = entity.key
        if entity is sense.entity:
            origin += f", with probability {sense.confidence:.2f}"
        if is_a >= 0:
            statement = f"{entity.name} is known as: {_listed(entity, Attribute.TYPE)}"
            if entity.fields:
                statement += f"; its field: {_listed(entity, Attribute.FIELD)}"
            features = [feature, "field_match", "fit"]
            yield group.reason(features, statement, origin, direct=bool(is_a >= 0.5))
        if entity.countries and pairs.country >= 0:
            statement = f"{entity.name}'s country is {_listed(entity, Attribute.COUNTRY)}"
            yield group.reason(["country_match", "country_clash", "fit"], statement, origin)
        if entity.places and place_match(pairs) >= 0:
            statement = f"{entity.name}'s place is {_listed(entity, Attribute.PLACE)}"
            yield group.reason(["place_match"], statement, origin)


def _listed(entity: Entity, attribute: Attribute) -> str:
    return ", ".join(entity.values(attribute, 0)[:_MOST_SHOWN])
