"""Entities, and the senses of a name.

An entity's key is the same in every knowledge base, so that layers and sources join by it:

    wikipedia:Nikola Tesla   an English article, with the item and the synset that it is about
    wikidata:Q9036           an item that has no English article
    wordnet:tesla.n.02       a synset that was tied to no article
    name:heron               whatever a text calls so, where it is none of those
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum, IntFlag
from typing import Any, NamedTuple

from extractors.base.terms import fold, stable_hash
from kb.read.wikipedia import AliasKind, split_title

ARTICLE, ITEM, SYNSET, NAME = "wikipedia:", "wikidata:", "wordnet:", "name:"

_QUALIFIER = re.compile(r" \([^()]*\)$")


class Attribute(IntEnum):
    """What a fact says of an entity. The numbers never change."""

    TYPE = 1  # manufacturer, automotive manufacturer
    COUNTRY = 2  # Japan
    PLACE = 3  # Aichi: where it lies, is based or comes from
    FIELD = 4  # automotive: what it deals in


class EntitySource(IntFlag):
    """Where a fact about an entity was found. The numbers never change."""

    DEFINITION = 1  # its article's opening sentence
    TITLE = 2  # "Mercury (planet)", "Salem, Oregon"
    CATEGORY = 4
    WORDNET = 8
    WIKIDATA = 16
    NAME = 32  # a fact about its name, which fits it best of the name's senses


class EntityFact(NamedTuple):
    attribute: Attribute
    value: str
    confidence: float
    sources: EntitySource
    layer: int = 0  # in a stack, from the top


class Sense(NamedTuple):
    """A name, and an entity that it may stand for."""

    spelling: str
    entity: str  # its key
    prior: float  # within its layer, where a name's priors sum to at most 1
    kinds: AliasKind
    layer: int = 0


@dataclass(frozen=True)
class Entity:
    key: str
    name: str
    is_name: bool = True  # not so the article "Oboe"
    item: str | None = None  # Q9036
    synset: str | None = None  # tesla.n.02
    semantic_class: str | None = None
    gender: str | None = None
    uses: int = 0
    facts: tuple[EntityFact, ...] = ()  # by layer, then the surest first

    def __hash__(self) -> int:
        return hash(self.key)

    def values(self, attribute: Attribute, least: float = 0.5) -> list[str]:
        return [f.value for f in self.facts if f.attribute is attribute and f.confidence >= least]

    @property
    def types(self) -> list[str]:
        return self.values(Attribute.TYPE)

    @property
    def countries(self) -> list[str]:
        return self.values(Attribute.COUNTRY)

    @property
    def places(self) -> list[str]:
        return self.values(Attribute.PLACE)

    @property
    def fields(self) -> list[str]:
        return self.values(Attribute.FIELD)

    def over(self, lower: "Entity") -> "Entity":
        """The same entity as two layers know it. Where they differ, this one is right."""
        own = {(fact.attribute, fact.value) for fact in self.facts}
        return replace(
            self,
            item=self.item or lower.item,
            synset=self.synset or lower.synset,
            semantic_class=self.semantic_class or lower.semantic_class,
            gender=self.gender or lower.gender,
            uses=self.uses + lower.uses,
            facts=self.facts + tuple(f for f in lower.facts if (f.attribute, f.value) not in own),
        )

    def in_layer(self, layer: int) -> "Entity":
        return replace(self, facts=tuple(fact._replace(layer=layer) for fact in self.facts))

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.key,
            "name": self.name,
            "item": self.item,
            "synset": self.synset,
            "class": self.semantic_class,
            "gender": self.gender,
            "types": self.types,
            "countries": self.countries,
            "places": self.places,
            "fields": self.fields,
        }


def article_key(title: str) -> str:
    return ARTICLE + split_title(title)[0]


def item_key(item: str, english_article: str | None = None) -> str:
    """An item takes its article's key, and so joins it without either source knowing the other."""
    return article_key(english_article) if english_article else ITEM + item


def synset_key(name: str) -> str:
    return SYNSET + name


def bare_name_key(name: str) -> str:
    return NAME + fold(name)


def entity_id(key: str) -> int:
    """What the tables call it."""
    return stable_hash(key)


def name_in_title(title: str) -> str:
    """`Mercury` for "Mercury (planet)"."""
    return _QUALIFIER.sub("", title)


def surest_first(facts: Iterable[EntityFact]) -> tuple[EntityFact, ...]:
    return tuple(sorted(facts, key=lambda f: (f.layer, -f.confidence, f.attribute, f.value)))
