"""Entities and their names. Format 1 has no tables for them, so its articles stand in."""

from collections.abc import Iterable

from sqlalchemy import Executable, select

from extractors.base.terms import term_id
from kb.databases.batching import asked
from kb.databases.queries.base import grouped
from kb.databases.queries.profiles import ProfileQueries
from kb.databases.queries.wikipedia import WikipediaQueries
from kb.read.entities import (
    ARTICLE,
    ITEM,
    SYNSET,
    Attribute,
    Entity,
    EntityFact,
    EntitySource,
    Sense,
    entity_id,
    name_in_title,
    surest_first,
)
from kb.read.knowledge import Ids
from kb.read.records import ProfileRow
from kb.read.wikipedia import AliasKind, Meaning, name_key
from kb.schema.entities import entities, entity_facts, entity_names
from kb.schema.lexical import facts, terms
from kb.schema.profiles import CLASSES, GENDERS, PER_MILLE, Role
from kb.schema.relations import Relation

_entity, _name = entities.c, entity_names.c
_SENSES = (
    select(_name.name, _name.spelling, _entity.key, _name.prior, _name.kinds)
    .join_from(entity_names, entities, _entity.id == _name.entity)
    .order_by(_name.prior.desc(), _name.name, _name.entity)
)
_OF_NAMES, _OF_ENTITIES = (_SENSES.where(asked(key)) for key in (_name.name, _name.entity))
_BY_ID = select(entities).where(asked(_entity.id))
_BY_OTHER_KEY = {
    prefix: select(column, _entity.id).where(asked(column)).order_by(_entity.id)
    for prefix, column in ((ITEM, _entity.item), (SYNSET, _entity.synset))
}
_FACTS = select(entity_facts).where(asked(entity_facts.c.entity))
_TYPES_OF_NAMES = (
    select(facts.c.term, terms.c.spelling, facts.c.confidence)
    .join_from(facts, terms, terms.c.id == facts.c.other)
    .where(asked(facts.c.term), facts.c.relation == int(Relation.INSTANCE))
    .where(facts.c.confidence >= 0.5)
)
_ATTRIBUTES = {int(attribute): attribute for attribute in Attribute}
_CLEAR = 0.7 * PER_MILLE


class EntityQueries(WikipediaQueries, ProfileQueries):
    def name_senses(self, names: Iterable[str]) -> dict[str, list[Sense]]:
        if self.manifest.format < 2:
            found = {name: _as_senses(pages) for name, pages in self.meanings(names, 20).items()}
            return {name: senses for name, senses in found.items() if senses}
        keys = {name: name_key(name) for name in names}
        by_key = grouped(self._senses(_OF_NAMES, set(keys.values())))
        return {name: by_key[key] for name, key in keys.items() if key in by_key}

    def entity_aliases(self, keys: Iterable[str]) -> dict[str, list[Sense]]:
        if self.manifest.format < 2:
            pages = self.page_names(self._articles(keys).values()).values()
            senses = sorted((s for each in pages for s in _as_senses(each)), key=lambda s: -s.prior)
        else:
            senses = [sense for _, sense in self._senses(_OF_ENTITIES, list(map(entity_id, keys)))]
        return grouped((sense.entity, sense) for sense in senses)

    def entities(self, keys: Iterable[str]) -> dict[str, Entity]:
        if self.manifest.format < 2:
            return self._entities_of_titles(keys)
        ids = {key: entity_id(key) for key in keys}
        for prefix, query in _BY_OTHER_KEY.items():
            if others := [key.removeprefix(prefix) for key in ids if key.startswith(prefix)]:
                ids |= {prefix + other: number for other, number in self._fetch(query, others)}
        wanted = set(ids.values())
        known = grouped(
            (number, EntityFact(_ATTRIBUTES[attribute], value, round(sure, 3), EntitySource(flags)))
            for number, attribute, value, sure, flags in self._fetch(_FACTS, wanted)
        )
        found = {
            number: Entity(*columns, facts=surest_first(known.get(number, ())))  # type: ignore[misc]
            for number, *columns in self._fetch(_BY_ID, wanted)
        }
        return {key: found[number] for key, number in ids.items() if number in found}

    def _senses(self, query: Executable, keys: Ids | Iterable[str]) -> list[tuple[str, Sense]]:
        return [
            (name, Sense(spelling, key, round(prior, 4), AliasKind(kinds)))
            for name, spelling, key, prior, kinds in self._fetch(query, keys)
        ]

    def _articles(self, keys: Iterable[str]) -> dict[str, int]:
        titles = [key.removeprefix(ARTICLE) for key in keys if key.startswith(ARTICLE)]
        return {t: page.id for t, page in self.find_pages(titles).items() if not page.is_category}

    def _entities_of_titles(self, keys: Iterable[str]) -> dict[str, Entity]:
        """Each has what is known of its whole title as a name, so "Mercury (planet)" has little."""
        ids = {title: term_id(title, True) for title in self._articles(keys)}
        types = grouped(
            (term, EntityFact(Attribute.TYPE, noun, round(sure, 3), EntitySource.NAME))
            for term, noun, sure in self._fetch(_TYPES_OF_NAMES, list(ids.values()))
        )
        profiles = self.profiles(ids.values())
        return {
            ARTICLE + title: _of_title(title, profiles.get((term, Role.WHOLE)), types.get(term, []))
            for title, term in ids.items()
        }


def _of_title(title: str, profile: ProfileRow | None, types: list[EntityFact]) -> Entity:
    name = name_in_title(title)
    if (qualifier := title[len(name) + 2 : -1]).islower():
        types = [EntityFact(Attribute.TYPE, qualifier, 0.8, EntitySource.TITLE), *types]
    return Entity(
        ARTICLE + title,
        name,
        semantic_class=_clear(profile.classes, CLASSES) if profile else None,
        gender=_clear(profile.genders, GENDERS) if profile else None,
        facts=surest_first(types),
    )


def _clear(shares: tuple[int, ...], names: tuple[str, ...]) -> str | None:
    return next((name for name, share in zip(names, shares, strict=True) if share >= _CLEAR), None)


def _as_senses(meanings: Iterable[Meaning]) -> list[Sense]:
    return [
        Sense(meaning.name, ARTICLE + meaning.title, round(meaning.prior, 4), meaning.kinds)
        for meaning in meanings
        if not meaning.is_category and meaning.kinds != AliasKind.DEMONYM
    ]
