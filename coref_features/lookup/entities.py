"""Which of a name's senses a mention has, by its own words and its caller's entity type."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from coref_features.lookup.phrases import Phrase, TermKey
from extractors.english.mention_words import NAME_ENDINGS
from extractors.english.type_words import NAME_QUALIFIERS
from extractors.english.wordlists import FEMININE_WORDS, HONORIFICS, MASCULINE_WORDS, TITLES
from kb.read.entities import NAME, Entity
from kb.read.entity_classes import FITS, class_fit, only
from kb.read.senses import NamedSense
from kb.read.wikipedia import AliasKind

_FORMS_OF_ADDRESS = HONORIFICS | TITLES
_CLEAR = 0.5  # the least probability at which a sense is taken
_CLEAR_CLASS = 0.8
_PLAUSIBLE, _MOST_PLAUSIBLE = 0.015, 4
# A description is itself evidence for the sense that it fits, so a small probability goes far.
_FLATTENING = 0.17
# How likely a mention is to be written or tagged so, if the sense is right after all.
_MISTAGGED, _WRONG_GENDER, _WRONG_CAPITALS = 0.004, 0.02, 0.1
_UNCLASSED = 0.3  # for a sense whose class is not known, as for a bearer who is not known at all
_ALWAYS_UNKNOWN = 0.002

Weighted = tuple[tuple[Entity, float], ...]


class ChosenSense(NamedTuple):
    """Where no one sense is clear, `entity` has no key, and only the class that they share."""

    entity: Entity
    confidence: float
    is_usual: bool  # what is mined of the name is mostly about this entity
    rivals: tuple[Entity, ...]  # senses of another class, which the caller's word rules out
    plausible: Weighted  # the senses whose types may describe it

    @classmethod
    def given(cls, senses: Sequence[NamedSense], entity: Entity) -> "ChosenSense":
        return cls(entity, 1.0, _is_usual(senses, entity), _rivals(senses, entity), ((entity, 1),))


def names_of(phrase: Phrase) -> list[TermKey]:
    """The forms of a name that mean the same as all of it, the fullest first.

    "President Obama" is Obama, but Sol Campbell is not whoever "Campbell" mostly is.
    """
    words = [word.rstrip(".") for word in phrase.core.lower().split()]
    while len(words) > 1 and words[-1] in NAME_ENDINGS:
        words.pop()
    kept = list(phrase.terms[:1])
    for term in phrase.terms[1:]:
        own = [word.rstrip(".") for word in term.lemma.split()]
        before = words[: max(len(words) - len(own), 0)]
        is_ending = own[: len(words)] == words[len(before) :]
        if is_ending and (not before or _may_be_dropped(before)):
            kept.append(term)
    return kept


def _may_be_dropped(words: Sequence[str]) -> bool:
    last = words[-1]
    is_address = last in _FORMS_OF_ADDRESS or f"{last}." in _FORMS_OF_ADDRESS
    return is_address or NAME_QUALIFIERS.issuperset(words)


def weigh_senses(phrase: Phrase, senses: Sequence[NamedSense]) -> list[float]:
    """Each sense's prior times its likelihood, and last that of a bearer who is not known."""
    tagged, gender = phrase.tagged_class, _gender_of_address(phrase)
    weights = []
    for sense in senses:
        entity, weight = sense.entity, sense.prior
        if tagged and entity.semantic_class:
            # A tagger has never seen the names that a text defines for itself.
            least = _UNCLASSED if entity.key.startswith(NAME) else _MISTAGGED
            weight *= max(class_fit(entity.semantic_class, only(tagged)) ** 2, least)
        elif tagged:
            weight *= _UNCLASSED
        if gender and entity.gender not in (gender, None):
            weight *= _WRONG_GENDER
        is_acronym = sense.spelling.isupper() or sense.kinds == AliasKind.ACRONYM
        if is_acronym != phrase.core.isupper() and " " not in phrase.core:  # the Act and the ACT
            weight *= _WRONG_CAPITALS
        weights.append(weight)
    unknown = max(1 - sum(sense.prior for sense in senses), 0) + _ALWAYS_UNKNOWN
    return [*weights, unknown * (_UNCLASSED if tagged else 1)]


def choose_sense(phrase: Phrase, senses: Sequence[NamedSense]) -> ChosenSense | None:
    """None if its bearer is likely to be one that the knowledge base lacks."""
    *weights, unknown = weigh_senses(phrase, senses)
    total, tagged = sum(weights) + unknown, phrase.tagged_class
    if unknown > _CLEAR * total:
        return None
    shares = [(sense.entity, weight / total) for sense, weight in zip(senses, weights, strict=True)]
    shares.sort(key=lambda each: -each[1])
    entity, confidence = shares[0]
    plausible = [(entity, 1.0)] if confidence >= _CLEAR else []
    for other, share in shares[len(plausible) : _MOST_PLAUSIBLE]:
        kind = other.semantic_class
        is_allowed = not tagged or not kind or class_fit(kind, only(tagged)) >= FITS
        if share >= _PLAUSIBLE and other.is_name and is_allowed:
            plausible.append((other, share**_FLATTENING))
    if confidence < _CLEAR:
        classes: defaultdict[str | None, float] = defaultdict(float)
        for other, share in shares:
            classes[other.semantic_class] += share
        kind, confidence = max(classes.items(), key=lambda each: each[1])
        entity = Entity(
            "", phrase.core, semantic_class=kind if confidence >= _CLEAR_CLASS else None
        )
    is_usual = not entity.key or _is_usual(senses, entity)
    rivals = _rivals(senses, entity) if tagged else ()
    return ChosenSense(entity, confidence, is_usual, rivals, tuple(plausible))


def _is_usual(senses: Sequence[NamedSense], entity: Entity) -> bool:
    prior = sum(sense.prior for sense in senses if sense.entity.key == entity.key)
    return 2 * prior > sum(sense.prior for sense in senses)


def _rivals(senses: Sequence[NamedSense], entity: Entity) -> tuple[Entity, ...]:
    own, others = entity.semantic_class, (sense.entity for sense in senses)
    return tuple(other for other in others if own and other.semantic_class not in (own, None))


def _gender_of_address(phrase: Phrase) -> str | None:
    first, space, _ = phrase.core.lower().partition(" ")
    if not space or first not in HONORIFICS:
        return None
    return (
        "masculine" if first in MASCULINE_WORDS else "feminine" if first in FEMININE_WORDS else None
    )
