"""Which of the things that a document names each mention is, by its words."""

from typing import NamedTuple

from coref_features.lookup.backoff import Lookup
from coref_features.lookup.batch import Batch
from coref_features.lookup.phrases import Phrase
from coref_features.lookup.stated_entities import StatedEntity, stated_entities
from coref_features.stated.names import name_key
from coref_features.stated.reading import DESIGNATOR, Referent, TextKnowledge


class Stated(NamedTuple):
    """For each lookup of a batch."""

    referents: list[Referent | None]
    entities: list[StatedEntity | None]  # where the text gives the referent a type


def stated_of(batch: Batch) -> Stated:
    text, stated = batch.stated, Stated([], [])
    found = [_referent(text, lookup.phrase) for lookup in batch.lookups] if text else []
    entities = stated_entities(batch, filter(None, found))
    for lookup, referent in zip(batch.lookups, found, strict=False):
        entity = entities.get(referent) if referent else None
        if referent and entity and _is_namesake(lookup, referent, entity):
            referent = entity = None
        stated.referents.append(referent)
        is_believed = referent and entity and not _is_mere_name(lookup, referent, entity)
        stated.entities.append(entity if is_believed else None)
    return stated


def _referent(text: TextKnowledge, phrase: Phrase) -> Referent | None:
    if phrase.kind not in ("name", "nominal") or not phrase.terms or phrase.coordinated:
        return None
    forms = [phrase.terms[0].lemma, phrase.core]
    if phrase.kind == "nominal":
        is_term = phrase.core.rpartition(" ")[2][:1].isupper()  # "the Buyer"
        return next(filter(None, map(text.named if is_term else text.called, forms)), None)
    words = phrase.core.split()  # "Prime Minister Ann Lee"
    if "of" not in words:
        forms += (" ".join(words[start:]) for start in range(1, len(words) - 1))
        forms += words[-1:] if words[1:] and phrase.tagged_class == "person" else []
    return next(filter(None, map(text.named, forms)), None)


def _is_namesake(lookup: Lookup, referent: Referent, stated: StatedEntity) -> bool:
    """A place that only looks like a short form: Leeds, beside the Leeds Building Society."""
    key, sense = name_key(lookup.phrase.core), lookup.sense
    if key in referent.aliases or any(name_key(s.subject) == key for s in referent.statements):
        return False
    is_place = bool(sense and sense.entity.semantic_class == "place")
    is_place &= lookup.phrase.tagged_class in (None, "place")
    is_surname = stated.entity.semantic_class == "person" and name_key(referent.name).endswith(key)
    return is_place and not is_surname and stated.entity.semantic_class != "place"


def _is_mere_name(lookup: Lookup, referent: Referent, stated: StatedEntity) -> bool:
    """A designator alone yields to what else is known: Graham Hill, Manchester City."""
    if any(each.pattern != DESIGNATOR for each in referent.statements):
        return False
    known = lookup.sense.entity if lookup.sense else None
    if known and known.types and known.semantic_class != stated.entity.semantic_class:
        return stated.nouns[-1] not in known.types
    return lookup.phrase.tagged_class == "person" and stated.entity.semantic_class != "organisation"
