"""Features from the entity that a name stands for: its types, country, place and field."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from coref_features.groups.base import Group
from coref_features.groups.entity_types import asked, offered, overlap
from coref_features.groups.entity_units import EntityUnits
from coref_features.lookup.bags import Bags, Column, Indices, highest, number, where_known
from coref_features.lookup.entities import ChosenSense
from coref_features.results import Reason
from kb.read.entities import Attribute, Entity

_MOST_SHOWN = 4


class EntityData(EntityUnits):
    def pairs(self, antecedents: Indices, anaphors: Indices) -> "EntityPairs":
        return EntityPairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self.pairs(np.array([antecedent]), np.array([anaphor])))

    def best_described(self, sense: ChosenSense, unit: int) -> Entity:
        """Of a name's plausible senses, the one that another unit's description fits best."""
        other = self.units[unit]
        if not other or not other.description:
            return sense.plausible[0][0]
        wanted = self.batch.load(asked, [other.description])[other.description]
        offers = self.batch.load(offered, (entity for entity, _ in sense.plausible))
        return max(sense.plausible, key=lambda each: each[1] * overlap(wanted, offers[each[0]]))[0]

    @cached_property
    def identity(self) -> Indices:
        return number((sense and sense.entity.key) or None for sense in self.senses)[1]


class EntityPairs:
    def __init__(self, known: EntityData, antecedents: Indices, anaphors: Indices) -> None:
        self.known, self.a, self.b = known, antecedents, anaphors

    @cached_property
    def is_a(self) -> tuple[Column, Column]:
        return self.known.is_a(self.a, self.b), self.known.is_a(self.b, self.a)

    @cached_property
    def country(self) -> Column:
        bags = self.known.attributes
        return self._shared(bags["countries"], bags["compatible"])

    def _shared(self, mine: Bags, theirs: Bags) -> Column:
        found = mine.meet(self.a, theirs, self.b)
        weights = mine["weight"][found.left] * theirs["weight"][found.right]
        known = (mine.sizes[self.a] > 0) & (theirs.sizes[self.b] > 0)
        return where_known(known, highest(len(self.a), found.pair, weights))

    def shared(self, attribute: str) -> Column:
        """Known only where one side is an entity, since any capital may pass for a place."""
        bags, is_named = self.known.attributes[attribute], self.known.is_named
        return where_known(is_named[self.a] | is_named[self.b], self._shared(bags, bags))


group = Group("entity", EntityData)


@group.feature("0 or 1", "the United States", "America")
def same(pairs: EntityPairs) -> Column:
    """Whether two names stand for one entity."""
    a, b = pairs.known.identity[pairs.a], pairs.known.identity[pairs.b]
    return where_known((a >= 0) & (b >= 0), a == b)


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
    countries = pairs.known.attributes["countries"]
    surest = highest(len(countries.sizes), countries.owner, countries["weight"])
    clash = surest[pairs.a] * surest[pairs.b] * (pairs.country == 0)
    return where_known(~np.isnan(pairs.country), clash)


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
    return np.fmax(*pairs.is_a) * (1 - np.nan_to_num(country_clash(pairs)))


@group.feature("0 to 1", "Bach")
def confidence(known: EntityData) -> Column:
    """The probability that the name stands for the entity that was chosen for it."""
    return _of_units(known, [s.confidence if s and s.entity.key else np.nan for s in known.senses])


def _of_units(known: EntityData, values: list[float]) -> Column:
    return np.array(values[: known.unit.max() + 1], dtype=np.float32)


def _reasons(pairs: EntityPairs) -> Iterator[Reason]:
    known = pairs.known
    senses = [known.senses[int(unit[0])] for unit in (pairs.a, pairs.b)]
    if senses[0] and same(pairs)[0] == 1:
        yield group.reason(
            ["same"], f"Both name {senses[0].entity.name}", senses[0].entity.key, direct=True
        )
        return
    sides = senses, (pairs.b, pairs.a), pairs.is_a, ("instance_of", "has_instance")
    for sense, other, is_a, feature in zip(*sides, strict=True):
        if not sense or not sense.plausible:
            continue
        entity = known.best_described(sense, int(other[0]))
        origin = entity.key
        if entity is sense.entity:
            origin += f", with probability {sense.confidence:.2f}"
        if is_a[0] >= 0:
            statement = f"{entity.name} is known as: {_listed(entity, Attribute.TYPE)}"
            if entity.fields:
                statement += f"; its field: {_listed(entity, Attribute.FIELD)}"
            features = [feature, "field_match", "fit"]
            yield group.reason(features, statement, origin, direct=bool(is_a[0] >= 0.5))
        if entity.countries and pairs.country[0] >= 0:
            statement = f"{entity.name}'s country is {_listed(entity, Attribute.COUNTRY)}"
            yield group.reason(["country_match", "country_clash", "fit"], statement, origin)
        if entity.places and place_match(pairs)[0] >= 0:
            statement = f"{entity.name}'s place is {_listed(entity, Attribute.PLACE)}"
            yield group.reason(["place_match"], statement, origin)


def _listed(entity: Entity, attribute: Attribute) -> str:
    return ", ".join(entity.values(attribute, 0)[:_MOST_SHOWN])
