"""A name's senses with their entities: the layers of a stack merged, and corrections applied."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from extractors.base.terms import term_id
from kb.read.corrections import Corrections
from kb.read.entities import NAME, SYNSET, Attribute, Entity, Sense
from kb.read.knowledge import Knowledge
from kb.read.wikipedia import AliasKind, name_key
from kb.schema.relations import Relation

_MOST_ALIASES = 8


class NamedSense(NamedTuple):
    entity: Entity
    spelling: str  # of the name, as it is written for this entity
    prior: float  # a name's sum to at most 1, and the rest is for bearers that are unknown
    kinds: AliasKind
    layer: int  # the highest that has this sense; 0 is the top
    aliases: tuple[str, ...] = ()  # the entity's other names

    def to_dict(self) -> dict[str, Any]:
        own = {"prior": self.prior, "layer": self.layer, "aliases": list(self.aliases)}
        return self.entity.to_dict() | own


def senses_of(knowledge: Knowledge, name: str, limit: int | None = 8) -> list[NamedSense]:
    """One name's senses, with their other names: an upper layer's first, then the likeliest."""
    senses = look_up_senses(knowledge, [name], limit).get(name, [])
    names = knowledge.entity_aliases([sense.entity.key for sense in senses])

    def others(sense: NamedSense) -> tuple[str, ...]:
        found = {name_key(s.spelling): s.spelling for s in names.get(sense.entity.key, ())}
        shown = name_key(name), name_key(sense.entity.name)
        return tuple(spelling for key, spelling in found.items() if key not in shown)

    return [sense._replace(aliases=others(sense)[:_MOST_ALIASES]) for sense in senses]


def look_up_senses(
    knowledge: Knowledge, names: Iterable[str], limit: int | None = None
) -> dict[str, list[NamedSense]]:
    """The same for many names in four statements, without their aliases."""
    found = {name: _merged(each)[:limit] for name, each in knowledge.name_senses(names).items()}
    if not found:
        return {}
    entities = knowledge.entities({s.entity for senses in found.values() for s in senses})
    called = {*found, *(entity.name for entity in entities.values())}
    corrections = Corrections(knowledge.corrections([term_id(name, True) for name in called]))
    return {
        name: [
            NamedSense(_corrected(entities[s.entity], name, corrections), s.spelling, *s[2:])
            for s in senses
            if s.entity in entities
        ]
        for name, senses in found.items()
    }


def look_up_entities(knowledge: Knowledge, keys: Iterable[str]) -> Mapping[str, Entity]:
    entities = knowledge.entities(keys)
    ids = [term_id(entity.name, True) for entity in entities.values()]
    corrections = Corrections(knowledge.corrections(ids))
    return {key: _corrected(each, each.name, corrections) for key, each in entities.items()}


def _merged(senses: Sequence[Sense]) -> list[Sense]:
    """Each layer shares out the probability that those above it have left."""
    bottom, left = senses[-1].layer, 1.0
    merged: dict[str, Sense] = {}
    for layer, group in groupby(senses, key=lambda sense: sense.layer):
        # WordNet's own senses are no reason to put a layer before its base.
        own = [s for s in group if layer == bottom or not s.entity.startswith(SYNSET)]
        for sense in own:
            known = merged.get(sense.entity, sense._replace(prior=0))
            prior = round(known.prior + left * sense.prior, 4)
            merged[sense.entity] = known._replace(prior=prior, kinds=known.kinds | sense.kinds)
        # Under a name that a layer defines for itself, the stack has lowered the rest already.
        left *= max(1 - sum(s.prior for s in own if not s.entity.startswith(NAME)), 0.1)
    total = max(sum(sense.prior for sense in merged.values()), 1)
    ranked = sorted(merged.values(), key=lambda sense: (sense.layer, -sense.prior))
    return [sense._replace(prior=round(sense.prior / total, 4)) for sense in ranked]


def _corrected(entity: Entity, name: str, corrections: Corrections) -> Entity:
    """Without the types that are denied of it under either name, and with its stated values."""
    if not corrections.rows:
        return entity
    own, asked = term_id(entity.name, True), term_id(name, True)

    def is_denied(noun: str) -> bool:
        # To deny "maker" is to deny "car maker".
        others = {term_id(noun, False), term_id(noun.rpartition(" ")[2], False)}
        verdicts = {
            corrections.verdict([Relation.INSTANCE], t, o) for t in (own, asked) for o in others
        }
        return False in verdicts and True not in verdicts

    facts = (f for f in entity.facts if f.attribute is not Attribute.TYPE or not is_denied(f.value))
    stated = {
        r.relation: r.value for r in corrections.rows if r.term == own and r.action != "block"
    }
    return replace(
        entity,
        facts=tuple(facts),
        gender=stated.get("gender") or entity.gender,
        semantic_class=stated.get("class") or entity.semantic_class,
    )
