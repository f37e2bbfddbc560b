"""One request's mentions, tied to the terms of one build."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np

from coref_features.lookup.backoff import (
    Lookup,
    lookup_by_sense,
    lookup_of,
    own_lookup,
    possible_terms,
)
from coref_features.lookup.bags import Indices, number
from coref_features.lookup.cache import Cache
from coref_features.lookup.entities import ChosenSense, choose_sense, names_of
from coref_features.lookup.phrases import Phrase, read_phrases
from coref_features.mentions import Mention
from coref_features.stated.reading import TextKnowledge
from extractors.english.name_forms import PLACE_PREFIX, plain_form
from kb.read.entities import Entity
from kb.read.knowledge import Knowledge
from kb.read.senses import NamedSense, look_up_entities, look_up_senses

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

# All that decides how a mention is read. Its verb does not, so every "he" is read once.
_Wording = tuple[object, ...]
_wording = attrgetter("text", "head", "lemma", "kind", "plural", "entity_type", "entity")
_MOST_SENSES = 16


class Batch:
    """The mentions of a request, with the knowledge and the cache to look them up in."""

    def __init__(self, mentions: Sequence[Mention], knowledge: Knowledge, cache: Cache) -> None:
        self.mentions = mentions
        self.build = knowledge.build
        self.knowledge = knowledge
        # Format 1's entities are guesses from its titles, which the older features do without.
        self.has_entities = bool(knowledge.manifest.tables.get("entity_names"))
        self._cache = cache
        self.stated: TextKnowledge | None = None  # if the caller gave the document's text
        # The distinct lookups, and each mention's place among them.
        self.lookups, self.lookup_index = self._read()

    @property
    def corpus_words(self) -> int:
        return sum(source.words or 0 for source in self.knowledge.manifest.sources)

    def load(
        self, loader: Callable[["Batch", list[K]], Mapping[K, V]], keys: Iterable[K]
    ) -> dict[K, V]:
        """Entries from the build's cache, with one call of the loader for all that it lacks."""
        return self._cache.get(loader, keys, lambda missing: loader(self, missing))

    def ask(
        self, method: Callable[[Knowledge, list[K]], Mapping[K, V]], keys: Iterable[K]
    ) -> dict[K, V]:
        """The same, where one method of the interface is the loader: `Knowledge.pages`."""
        return self._cache.get(method, keys, getattr(self.knowledge, method.__name__))

    def of_lookups(
        self, loader: Callable[["Batch", list[Lookup]], Mapping[Lookup, V]]
    ) -> list[V | None]:
        """The loader's entry for each of `lookups`, if it has one. The lookup keeps it."""
        try:
            return [lookup.loaded[loader] for lookup in self.lookups]
        except KeyError:
            missing = [lookup for lookup in self.lookups if loader not in lookup.loaded]
        found = loader(self, missing)
        for lookup in missing:
            lookup.loaded[loader] = found.get(lookup)
        return [lookup.loaded[loader] for lookup in self.lookups]

    def known_lookups(self, of_lookups: Sequence[object]) -> Indices:
        """Each mention's place among the lookups, or -1 where the lookup's value is None."""
        places = [-1 if value is None else place for place, value in enumerate(of_lookups)]
        return np.array(places, dtype=np.intp)[self.lookup_index]

    def units(self, of_lookups: Iterable[K | None]) -> tuple[list[K], Indices]:
        """The distinct values among the lookups', and each mention's place among those."""
        distinct, place = number(of_lookups)
        return distinct, place[self.lookup_index]

    def _read(self) -> tuple[list[Lookup], Indices]:
        wordings = list(map(_wording, self.mentions))

        def read(missing: list[_Wording]) -> dict[_Wording, Lookup]:
            mention_of = dict(zip(wordings, self.mentions, strict=True))
            phrases = read_phrases([mention_of[wording] for wording in missing])
            found = self.load(load_lookups, phrases)
            return {w: found[phrase] for w, phrase in zip(missing, phrases, strict=True)}

        lookups = self._cache.get(_wording, wordings, read)
        return number(map(lookups.__getitem__, wordings))


def senses_for(batch: Batch, phrases: Iterable[Phrase]) -> dict[Phrase, list[NamedSense]]:
    """The senses of the fullest form of each name that has any."""
    forms = {phrase: _forms(phrase) for phrase in phrases if phrase.kind == "name"}
    found = batch.load(_load_senses, (form for each in forms.values() for form in each))
    return {phrase: next(filter(None, map(found.get, each)), []) for phrase, each in forms.items()}


def _forms(phrase: Phrase) -> list[str]:
    names = [term.lemma for term in names_of(phrase)]
    names += [PLACE_PREFIX.sub("", name) for name in names[:1]]
    return list(dict.fromkeys(form for name in names for form in (name, plain_form(name))))


def chosen_senses(batch: Batch, phrases: Sequence[Phrase]) -> dict[Phrase, ChosenSense | None]:
    """Each name's entity, by its own words and type alone, so that no batch changes a value."""
    pinned = batch.load(load_entities, (phrase.entity for phrase in phrases if phrase.entity))
    chosen = {}
    for phrase, senses in senses_for(batch, phrases).items():
        if not phrase.entity:
            chosen[phrase] = choose_sense(phrase, senses)
        else:
            entity = pinned.get(phrase.entity)
            chosen[phrase] = ChosenSense.given(senses, entity) if entity else None
    return chosen


def _load_senses(batch: Batch, names: list[str]) -> dict[str, list[NamedSense]]:
    return look_up_senses(batch.knowledge, names, _MOST_SENSES)


def load_entities(batch: Batch, keys: list[str]) -> Mapping[str, Entity]:
    return look_up_entities(batch.knowledge, keys)


def load_lookups(batch: Batch, phrases: list[Phrase]) -> dict[Phrase, Lookup]:
    named = [phrase for phrase in phrases if phrase.kind == "name" and phrase.terms]
    pages = batch.ask(Knowledge.meanings, (term.lemma for each in named for term in each.terms))
    senses = chosen_senses(batch, named) if batch.has_entities else {}
    ids = (term.id for each in phrases for term in possible_terms(each, pages, senses.get(each)))
    counts = batch.ask(Knowledge.term_counts, ids)
    if batch.has_entities:
        found = {each: lookup_by_sense(each, counts, pages, senses.get(each)) for each in phrases}
    else:
        found = {each: lookup_of(each, counts, pages) for each in phrases}
    own = set(batch.knowledge.own_names([each.terms[0].id for each in named]) if named else ())
    return found | {p: own_lookup(p, counts, senses.get(p)) for p in named if p.terms[0].id in own}
