"""The entities that a term may name, each with what is known of it alone."""

from dataclasses import dataclass

from kb.read.knowledge import Knowledge
from kb.read.records import Term
from kb.read.senses import senses_of


@dataclass(frozen=True)
class EntityValue:
    attribute: str  # type, country, place or field
    value: str
    confidence: float
    sources: list[str]  # definition, category, wikidata and so on
    layer: str


@dataclass(frozen=True)
class TermEntity:
    id: str  # wikipedia:Nikola Tesla
    name: str
    prior: float
    item: str | None
    synset: str | None
    semantic_class: str | None
    gender: str | None
    aliases: list[str]
    facts: list[EntityValue]  # the upper layer's first, then the surest
    layer: str  # the highest of a stack that gives the term this sense


def entities_of(knowledge: Knowledge, term: Term, limit: int | None) -> list[TermEntity]:
    """The upper layer's first, then the likeliest. Turkey is none of "turkey"."""
    layers = [layer.name for layer in knowledge.manifest.layers] or [""]
    senses = senses_of(knowledge, term.spelling, None if limit is None else 2 * limit)
    return [
        TermEntity(
            id=entity.key,
            name=entity.name,
            prior=sense.prior,
            item=entity.item,
            synset=entity.synset,
            semantic_class=entity.semantic_class,
            gender=entity.gender,
            aliases=list(sense.aliases),
            facts=[
                EntityValue(
                    fact.attribute.name.lower(),
                    fact.value,
                    round(fact.confidence, 4),
                    [str(source.name).lower() for source in fact.sources],
                    layers[fact.layer],
                )
                for fact in entity.facts
            ],
            layer=layers[sense.layer],
        )
        for sense in senses
        if (entity := sense.entity).is_name == term.is_name
    ][:limit]
