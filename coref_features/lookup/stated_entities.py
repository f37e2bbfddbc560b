"""A document's statements about one name, as an entity like those of the knowledge base."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from coref_features.lookup.batch import Batch
from coref_features.stated.descriptions import Statement
from coref_features.stated.reading import DESIGNATOR, Referent
from extractors.english.named_classes import ALWAYS_NAMED, BEFORE_NAMES, OFTEN_NAMED
from extractors.english.noun_classes import PLACE_NOUNS, VAGUE_CLASSES
from extractors.english.roles import ROLE_NOUNS
from extractors.english.type_words import CLASS_OF_TYPE
from extractors.english.wordlists import FEMININE_WORDS, MASCULINE_WORDS
from kb.read import profiles
from kb.read.entities import (
    Attribute,
    Entity,
    EntityFact,
    EntitySource,
    bare_name_key,
    surest_first,
)
from kb.read.entity_classes import FITS, is_trader, noun_fit, only
from kb.schema.profiles import CLASSES

_SURE = 0.7  # a statement below this overrules nothing
_USUAL = 0.6  # the share of a class that settles it
_SORTS = BEFORE_NAMES | OFTEN_NAMED | PLACE_NOUNS
_NO_SORTS = ROLE_NOUNS | VAGUE_CLASSES
Shares = tuple[float, ...]  # of `CLASSES`


class StatedEntity(NamedTuple):
    entity: Entity
    nouns: tuple[str, ...]  # of the surest statement: the compound, and its head last
    confidence: float
    # The nouns that say what sort of thing it is, as "city" does and "rival" does not.
    sorts: tuple[tuple[str, Shares], ...]

    def confirms(self, known: Entity) -> bool:
        """Whether the knowledge base's entity is of a stated type, and of no other country."""
        countries = self.entity.countries
        is_abroad = countries and known.countries and set(countries).isdisjoint(known.countries)
        shared = set(self.entity.types).intersection(known.types)
        return known.is_name and bool(shared) and not is_abroad

    def contradicts(self, known: Entity) -> bool:
        if not known.is_name:  # "Heron, our cache" is no bird
            return True
        kind = known.semantic_class
        if not kind or not self.sorts or set(self.entity.types).intersection(known.types):
            return False
        return not any(_may_be(kind, noun, shares) for noun, shares in self.sorts)


def _may_be(kind: str, noun: str, shares: Shares) -> bool:
    """A firm may be called by its product or its premises, but a city is no tool."""
    if kind == "place":
        return shares[CLASSES.index(kind)] + shares[CLASSES.index("organisation")] >= FITS or (
            noun not in _SORTS and noun_fit(kind, noun, shares) >= FITS
        )
    return noun_fit(kind, noun, shares) >= FITS


def stated_entities(batch: Batch, referents: Iterable[Referent]) -> dict[Referent, StatedEntity]:
    """For those of the referents whose type the text states."""
    described = [each for each in dict.fromkeys(referents) if each.statements]
    heads = (s.nouns[0] for each in described for s in each.statements)
    shares = batch.load(_load_shares, heads)
    return {each: _entity(each, shares) for each in described}


def _load_shares(batch: Batch, nouns: list[str]) -> dict[str, Shares]:
    found = profiles.look_up(batch.knowledge, [profiles.Query(noun) for noun in nouns])
    shares = {
        noun: tuple(profile.classes[name] for name in CLASSES)
        for noun, profile in zip(nouns, found, strict=True)
        if profile.classes
    }
    tools = (noun for noun in nouns if noun in ALWAYS_NAMED and _is_mostly_person(shares, noun))
    shares |= dict.fromkeys(tools, tuple(only("thing")))  # a scheduler, a compiler
    shares |= {noun: tuple(only(CLASS_OF_TYPE[noun])) for noun in nouns if noun in CLASS_OF_TYPE}
    either = zip(only("person"), only("organisation"), strict=True)
    return shares | dict.fromkeys(filter(is_trader, nouns), tuple(sum(each) / 2 for each in either))


def _is_mostly_person(shares: Mapping[str, Shares], noun: str) -> bool:
    return noun not in shares or shares[noun][CLASSES.index("person")] >= FITS


def _entity(referent: Referent, shares: Mapping[str, Shares]) -> StatedEntity:
    statements = sorted(referent.statements, key=_rank)
    facts: dict[tuple[Attribute, str], float] = {}
    for each in statements:
        values = (each.nouns, each.countries, each.places, each.fields)
        for attribute, found in zip(Attribute, values, strict=True):
            for value in found:
                facts[attribute, value] = max(each.confidence, facts.get((attribute, value), 0))
    sorts = [
        (each.nouns[0], shares[each.nouns[0]])
        for each in statements
        if each.confidence >= _SURE and each.nouns[0] in shares and each.nouns[0] not in _NO_SORTS
    ]
    kind = _class_of([each for _, each in sorts])
    entity = Entity(
        bare_name_key(referent.name),
        referent.name,
        semantic_class=kind,
        gender=gender_of(kind, [noun for noun, _ in sorts]),
        facts=surest_first(
            EntityFact(*key, sure, EntitySource.DEFINITION) for key, sure in facts.items()
        ),
    )
    best = statements[0]
    compound = [noun for noun in best.nouns[1:2] if noun.endswith(f" {best.nouns[0]}")]
    return StatedEntity(entity, (*compound, best.nouns[0]), best.confidence, tuple(sorts))


def gender_of(kind: str | None, nouns: Sequence[str] = ()) -> str | None:
    """Only a noun such as "sister" gives a person's."""
    if kind != "person":
        return "neuter" if kind not in (None, "animal") else None
    is_male, is_female = (not each.isdisjoint(nouns) for each in (MASCULINE_WORDS, FEMININE_WORDS))
    return None if is_male == is_female else "masculine" if is_male else "feminine"


def _rank(statement: Statement) -> tuple[bool, float, bool]:
    return statement.nouns[0] in _NO_SORTS, -statement.confidence, statement.pattern == DESIGNATOR


def _class_of(nouns: Sequence[Shares]) -> str | None:
    totals = [sum(shares) for shares in zip(*nouns, strict=True)]
    if not totals or max(totals) < _USUAL * len(nouns):
        return None
    return CLASSES[totals.index(max(totals))]
