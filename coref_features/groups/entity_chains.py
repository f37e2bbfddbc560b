"""The entity of each of a document's chains, from all its mentions and from the other chains."""

from collections import Counter, defaultdict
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
from kb.read.entities import ARTICLE, Attribute, Entity

_CLEAR = 0.4  # the least probability at which an entity is named
_SURE, _USUAL = 0.9, 0.5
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
        # The document's names of several words, under each shorter form, with their uses.
        self._fuller: defaultdict[str, Counter[Phrase]] = defaultdict(Counter)
        for phrase in (each for chain in chains for each in chain if is_name(each)):
            for short in _parts_of(phrase):
                self._fuller[short][phrase] += 1

    def weigh(self) -> list[_Weights]:
        weights = list(map(self._by_names, self.chains))
        self._describe(weights)
        named = {entity for entity, sure in map(_best, weights) if entity and sure > _SURE}
        for chain, own in zip(self.chains, weights, strict=True):
            words, (first, sure) = _words_of(chain), _best(own)
            for entity in filter(None, own if sure <= _SURE or not first else ()):
                own[entity] *= self._support(entity, words)
                is_part = any(word in fold(entity.name) for word in words)
                own[entity] *= _NAMED_IN_FULL if entity in named and is_part else 1
        return weights

    def _by_names(self, chain: list[Phrase]) -> _Weights:
        if key := next((phrase.entity for phrase in chain if phrase.entity), None):
            return {self._pinned.get(key): 1.0}
        names = [each for each in chain if is_name(each)]
        if len({shortest_form(each) for each in names}) == 1:
            names = self._in_full(names[0]) or names
        names = [each for each in names if each not in self._is_noun or self._is_own_title(each)]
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

    def _is_own_title(self, phrase: Phrase) -> bool:
        """So "the Internet" is, though the word is mostly written small. "The Village" is not."""
        return any(each.prior > _SURE and each.entity.is_name for each in self._senses[phrase])

    def _in_full(self, phrase: Phrase) -> list[Phrase]:
        """The fuller form that the document has of a short name: Sol Campbell for "Campbell"."""
        short = phrase.core.replace(".", "") if phrase.core.isupper() else shortest_form(phrase)
        fuller: Counter[str] = Counter()
        phrases = self._fuller.get(short, Counter())
        suiting = [each for each in phrases if self._may_shorten(each, phrase)]
        for each in suiting:
            senses = self._senses[each]
            fuller[senses[0].entity.key if senses else shortest_form(each)] += phrases[each]
        if not fuller or 3 * max(fuller.values()) < 2 * fuller.total():
            return []
        return [max(suiting, key=lambda each: (bool(self._senses[each]), phrases[each]))]

    def _may_shorten(self, full: Phrase, short: Phrase) -> bool:
        mine, theirs = self._senses[short], self._senses[full]
        if short.core.isupper():
            return bool(theirs)
        kind = full.tagged_class or (theirs[0].entity.semantic_class if theirs else None)
        if short.tagged_class and kind and short.tagged_class != kind:
            return False
        # "The Church" may be the Church of England, but "England" has an article of its own.
        is_its_own = any(each.prior > _USUAL and _is_named_article(each.entity) for each in mine)
        if kind == "person" or (not kind and not full.has_determiner):
            is_person = not mine or mine[0].entity.semantic_class == "person"
            is_whole = is_its_own and " " in shortest_form(short)
            return (short.tagged_class == "person" or is_person) and not is_whole
        if not theirs or (mine and not _is_named_article(theirs[0].entity)):
            return False
        return not is_its_own or short in self._is_noun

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


def _is_named_article(entity: Entity) -> bool:
    return entity.is_name and entity.key.startswith(ARTICLE)


def _parts_of(phrase: Phrase) -> set[str]:
    """Its initials, and the runs of words that start or end it."""
    words = shortest_form(phrase).split()
    cuts = range(1, len(words))
    runs = {" ".join(part) for cut in cuts for part in (words[:cut], words[cut:])}
    return runs | {initials(phrase.core)} if runs else runs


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
