"""The entity of each of a document's chains, from all its mentions and from the other chains."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from coref_features.groups.entity_types import Description, asked, offered, overlap
from coref_features.lookup.batch import Batch, load_entities, senses_for
from coref_features.lookup.chain_names import is_name, own_name, shortest_form
from coref_features.lookup.entities import weigh_senses
from coref_features.lookup.phrases import Phrase
from coref_features.results import ChainEntity
from extractors.base.terms import fold
from extractors.english.countries import COUNTRY_OF_NAME, nationalities
from extractors.english.pronouns import PRONOUNS
from extractors.miners.acronyms import initials
from kb.read.entities import Attribute, Entity

_CLEAR = 0.4  # the least probability at which an entity is named
_CANDIDATES = 6
# How much likelier an entity is with each of these.
_DESCRIBED = 8.0  # the chain calls it by one of its types
_OTHER_PRONOUN, _OTHER_COUNTRY = 0.05, 0.2
_NAMED_IN_FULL = 30.0  # another chain clearly names it
_IN_CONTEXT = {
    Attribute.PLACE: 3.0,
    Attribute.COUNTRY: 1.5,
    Attribute.FIELD: 1.5,
    Attribute.TYPE: 1.3,
}
_MOST_TYPES = 5

# The weight of each entity, and under None that of one which the knowledge base lacks.
_Weights = dict[Entity | None, float]


def chain_entities(batch: Batch, sizes: Sequence[int]) -> list[ChainEntity]:
    """The batch has each chain's mentions in turn, `sizes` of them."""
    ends = np.cumsum(sizes, dtype=np.intp).tolist()
    spans = [range(end - size, end) for size, end in zip(sizes, ends, strict=True)]
    phrases = [batch.lookups[place].phrase for place in batch.lookup_index]
    linker = _Linker(batch, [[phrases[n] for n in span] for span in spans])
    found = []
    for span, chain, weights in zip(spans, linker.chains, linker.weigh(), strict=True):
        entity, confidence = _best(weights)
        if entity and confidence >= _CLEAR:
            found.append(_known(entity, confidence))
        else:
            found.append(ChainEntity(own_name(chain, [batch.mentions[n].text for n in span])))
    return found


class _Linker:
    def __init__(self, batch: Batch, chains: list[list[Phrase]]) -> None:
        self.chains, self._batch = chains, batch
        phrases = [lookup.phrase for lookup in batch.lookups]
        self._is_noun = {lookup.phrase for lookup in batch.lookups if lookup.is_common_noun}
        self._senses = senses_for(batch, phrases)
        self._pinned = batch.load(load_entities, (each.entity for each in phrases if each.entity))
        self._words = Counter(word for chain in chains for word in _words_of(chain))
        # "Campbell" is the document's Sol Campbell, and "WHO" its World Health Organization.
        self._fuller: dict[str, dict[str, Phrase]] = {}
        for phrase in filter(is_name, phrases):
            if " " in (name := shortest_form(phrase)):
                is_person = phrase.tagged_class in ("person", None) and not phrase.has_determiner
                words = name.split()
                for short in (initials(phrase.core), *([words[0], words[-1]] * is_person)):
                    self._fuller.setdefault(short, {}).setdefault(name, phrase)

    def weigh(self) -> list[_Weights]:
        weights = list(map(self._by_names, self.chains))
        self._describe(weights)
        named = {entity for entity, sure in map(_best, weights) if entity and sure > 0.9}
        for chain, own in zip(self.chains, weights, strict=True):
            words, (first, sure) = _words_of(chain), _best(own)
            for entity in filter(None, own if sure <= 0.9 or not first else ()):
                own[entity] *= self._support(entity, words)
                own[entity] *= _NAMED_IN_FULL if entity in named else 1
        return weights

    def _by_names(self, chain: list[Phrase]) -> _Weights:
        if key := next((phrase.entity for phrase in chain if phrase.entity), None):
            return {self._pinned.get(key): 1.0}
        names = [each for each in chain if is_name(each) and each not in self._is_noun]
        if len({shortest_form(each) for each in names}) == 1:
            names = self._in_full(names[0]) or names
        spelt = {phrase: shortest_form(phrase).split() for phrase in names}
        # A fuller name speaks for its parts, even when nothing is known of it.
        fullest = [p for p in names if not any(set(spelt[p]) < set(o) for o in spelt.values())]
        known = [phrase for phrase in fullest if self._senses[phrase]]
        if not known:  # though "Barack H. Obama" is the Barack Obama of the same chain
            known = [each for each in names if self._senses[each] and len(spelt[each]) > 1]
        weights: _Weights = {None: 0.0 if known else 1.0}
        for phrase, times in Counter(known).items():
            senses = self._senses[phrase]
            own = weigh_senses(phrase, senses)
            for entity, weight in zip([*(s.entity for s in senses), None], own, strict=True):
                weights[entity] = weights.get(entity, 0) + times * weight / sum(own)
        likeliest = sorted(filter(None, weights), key=lambda entity: -weights[entity])
        return {entity: weights[entity] for entity in (*likeliest[:_CANDIDATES], None)}

    def _in_full(self, phrase: Phrase) -> list[Phrase]:
        """The one fuller form that the document has of a short name."""
        if phrase.core.isupper():
            fuller = self._fuller.get(phrase.core.replace(".", ""), {})
            return [each for each in fuller.values() if len(fuller) == 1 and self._senses[each]]
        senses, fuller = self._senses[phrase], self._fuller.get(shortest_form(phrase), {})
        is_person = not senses or senses[0].entity.semantic_class == "person"
        if len(fuller) == 1 and (
            phrase.tagged_class == "person" or (is_person and not phrase.tagged_class)
        ):
            return list(fuller.values())
        return []

    def _describe(self, weights: list[_Weights]) -> None:
        """Weigh in each chain's own descriptions and pronouns."""
        open_chains = [(c, w) for c, w in zip(self.chains, weights, strict=True) if len(w) > 1]
        described = [(c, w) for c, w in open_chains if any(map(Description.of, c))]
        offers = self._batch.load(offered, (e for _, own in described for e in own if e))
        wanted = self._batch.load(
            asked, (d for c, _ in described for d in map(Description.of, c) if d)
        )
        for chain, own in open_chains:
            descriptions = [wanted[each] for each in map(Description.of, chain) if each]
            nominals = (each.core.split() for each in chain if each.kind == "nominal")
            countries = {country for words in nominals for country in nationalities(words)}
            gender = _gender_of(chain)
            for entity in filter(None, own):
                fit = max((overlap(each, offers[entity]) for each in descriptions), default=0)
                own[entity] *= 1 + _DESCRIBED * fit
                if gender and _is_other_gender(entity, gender):
                    own[entity] *= _OTHER_PRONOUN
                if countries and entity.countries and countries.isdisjoint(entity.countries):
                    own[entity] *= _OTHER_COUNTRY

    def _support(self, entity: Entity, own_words: set[str]) -> float:
        """For each kind of fact about the entity that another chain mentions."""
        support = 1.0
        for attribute, worth in _IN_CONTEXT.items():
            values = map(fold, entity.values(attribute))
            if any(self._words[value] > (value in own_words) for value in values):
                support *= worth
        return support


def _words_of(chain: list[Phrase]) -> set[str]:
    words = set()
    for phrase in chain:
        name = fold(phrase.core)
        countries = [COUNTRY_OF_NAME.get(name, name), *nationalities(phrase.core.split())]
        words |= {phrase.head, *phrase.modifiers, *map(fold, countries)}
    return words


def _gender_of(chain: list[Phrase]) -> str | None:
    pronouns = (PRONOUNS.get(phrase.head) for phrase in chain if phrase.kind == "pronoun")
    genders = Counter(
        each.gender for each in pronouns if each and each.gender not in ("", "plural")
    )
    return next((gender for gender, _ in genders.most_common(1)), None)


def _is_other_gender(entity: Entity, gender: str) -> bool:
    if entity.gender:
        return entity.gender != gender and (entity.gender, gender) != ("plural", "neuter")
    return entity.semantic_class == "person" and gender == "neuter"


def _best(weights: _Weights) -> tuple[Entity | None, float]:
    entity = max(weights, key=weights.__getitem__)
    return entity, weights[entity] / sum(weights.values())


def _known(entity: Entity, confidence: float) -> ChainEntity:
    return ChainEntity(
        entity.name,
        entity.key,
        tuple(entity.types[:_MOST_TYPES]),
        round(confidence, 3),
        entity.item,
        *map(tuple, (entity.countries, entity.places, entity.fields)),
    )
