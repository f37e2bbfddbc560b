"""Believing a document: what it states of a name picks, adds to or overrules the name's entity."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from coref_features.lookup.backoff import Lookup, stated_lookup
from coref_features.lookup.bags import number
from coref_features.lookup.batch import Batch, load_entities, load_lookups, senses_for
from coref_features.lookup.entities import ChosenSense, weigh_senses
from coref_features.lookup.phrases import TermKey
from coref_features.lookup.referents import stated_of
from coref_features.lookup.stated_entities import StatedEntity, gender_of
from coref_features.results import ChainEntity
from coref_features.stated.reading import TextKnowledge
from extractors.english.roles import ROLE_NOUNS
from kb.read.entities import Attribute, Entity, EntityFact, surest_first
from kb.read.knowledge import Knowledge
from kb.read.senses import NamedSense

_MOST_TYPES = 5
_LEAST_PRIOR = 0.01


class _Claim(NamedTuple):
    lookup: Lookup
    stated: StatedEntity


def believe(batch: Batch, text: TextKnowledge) -> None:
    """Change the batch's lookups of the names that the text describes."""
    batch.stated = text
    claims = [
        _Claim(lookup, stated)
        if stated and lookup.phrase.kind == "name" and not lookup.phrase.entity
        else None
        for lookup, stated in zip(batch.lookups, stated_of(batch).entities, strict=True)
    ]
    found = batch.load(_load_believed, filter(None, claims))
    believed = (
        found.get(claim, lookup) if claim else lookup
        for claim, lookup in zip(claims, batch.lookups, strict=True)
    )
    batch.lookups, places = number(believed)
    batch.lookup_index = places[batch.lookup_index]


def _load_believed(batch: Batch, claims: list[_Claim]) -> dict[_Claim, Lookup]:
    senses = senses_for(batch, (claim.lookup.phrase for claim in claims))
    chosen = {claim: _choose(claim, senses[claim.lookup.phrase]) for claim in claims}
    pinned = {
        claim: claim.lookup.phrase._replace(entity=entity.key)
        for claim, entity in chosen.items()
        if entity and not (claim.lookup.sense and claim.lookup.sense.entity == entity)
    }
    repinned = batch.load(load_lookups, pinned.values())
    parts = {}
    for claim, entity in chosen.items():
        lookup = repinned[pinned[claim]] if claim in pinned else claim.lookup
        usual = _usual(claim.lookup, senses[claim.lookup.phrase])
        is_overruled = not entity and usual is not None and claim.stated.contradicts(usual)
        names = [term for term in lookup.terms if term.is_name and not is_overruled]
        nouns = map(TermKey.of, claim.stated.nouns)
        parts[claim] = lookup.phrase, [*names, *nouns], _sense(lookup, claim.stated, is_overruled)
    counts = batch.ask(Knowledge.term_counts, (t.id for _, ts, _ in parts.values() for t in ts))
    return {
        claim: stated_lookup(phrase, terms, counts, sense)
        for claim, (phrase, terms, sense) in parts.items()
    }


def _choose(claim: _Claim, senses: Sequence[NamedSense]) -> Entity | None:
    """The likeliest of the name's senses that has a stated type: "Mercury, a planet"."""
    weights = weigh_senses(claim.lookup.phrase, senses)
    fitting = [
        (weight, sense.entity)
        for weight, sense in zip(weights, senses, strict=False)
        if sense.prior >= _LEAST_PRIOR and claim.stated.confirms(sense.entity)
    ]
    return max(fitting, key=lambda each: each[0])[1] if fitting else None


def _usual(lookup: Lookup, senses: Sequence[NamedSense]) -> Entity | None:
    """Whom the facts under the name are mostly about."""
    if lookup.sense and lookup.sense.entity.key:
        return lookup.sense.entity
    return max(senses, key=lambda each: each.prior).entity if senses else None


def _sense(lookup: Lookup, stated: StatedEntity, is_overruled: bool) -> ChosenSense:
    own, sense = stated.entity, lookup.sense
    if not own.semantic_class and (tagged := lookup.phrase.tagged_class):
        own = replace(own, semantic_class=tagged, gender=gender_of(tagged))
    if not sense or is_overruled:
        return ChosenSense(own, stated.confidence, True, (), ((own, 1.0),))
    if not sense.entity.key:  # no one of its senses is clear
        others = tuple(each for each in sense.plausible if not stated.contradicts(each[0]))
        return ChosenSense(own, stated.confidence, True, (), ((own, 1.0), *others))
    known = sense.entity
    facts = [f for f in known.facts if f.attribute is not Attribute.COUNTRY or not own.countries]
    both = replace(
        known,
        semantic_class=known.semantic_class or own.semantic_class,
        facts=_surest((*own.facts, *facts)),
    )
    return sense._replace(entity=both, plausible=((both, 1.0),))


def _surest(facts: Sequence[EntityFact]) -> tuple[EntityFact, ...]:
    """Each value once, at its highest confidence."""
    rising = sorted(facts, key=lambda fact: fact.confidence)
    return surest_first({(fact.attribute, fact.value): fact for fact in rising}.values())


def with_statements(
    batch: Batch, sizes: Sequence[int], entities: list[ChainEntity]
) -> list[ChainEntity]:
    """The chains' entities, with what the text states first, and without what it contradicts."""
    if not batch.stated:
        return entities
    stated = stated_of(batch).entities
    known = batch.load(load_entities, (each.id for each in entities if each.id))
    mentions, found = zip(batch.mentions, batch.lookup_index.tolist(), strict=True), []
    for size, entity in zip(sizes, entities, strict=True):
        span = list(islice(mentions, size))
        named = (stated[n] for _, n in span if batch.lookups[n].phrase.kind == "name")
        own = next(filter(None, named), None)
        if own and not any(mention.entity for mention, _ in span):  # the caller's word is last
            is_overruled = entity.id in known and own.contradicts(known[entity.id])
            entity = _with_facts(
                ChainEntity(own.entity.name) if is_overruled else entity, own.entity
            )
        found.append(entity)
    return found


def _with_facts(entity: ChainEntity, own: Entity) -> ChainEntity:
    types = sorted(dict.fromkeys([*own.types, *entity.types]), key=ROLE_NOUNS.__contains__)
    return replace(
        entity,
        types=tuple(types[:_MOST_TYPES]),
        countries=tuple(own.countries) or entity.countries,
        places=tuple(dict.fromkeys([*own.places, *entity.places])),
        fields=tuple(dict.fromkeys([*own.fields, *entity.fields])),
    )
