"""Which mentions are surely things, and which pronouns surely are not."""

from coref_features.resolver.document import Kind, Mention, Number, Token
from extractors.english import noun_kinds
from extractors.english.constraint_words import (
    FIGURATIVE_NOUNS,
    MENTAL_VERBS,
    PERSONIFIED_NOUNS,
    PREMISES,
)
from extractors.english.noun_kinds import Kind as NounKind

_BEINGS = NounKind.PERSON | NounKind.ANIMAL


def is_lifeless(mention: Mention) -> bool:
    """A common noun that names no person or animal in any common sense, and is never "she"."""
    lemma = mention.head.lemma.lower()
    if mention.kind is not Kind.NOMINAL or mention.is_coordination or mention.head.child("appos"):
        return False
    if mention.head.tag != "NN" or not mention.head.text.islower():
        return False
    if lemma in PERSONIFIED_NOUNS or lemma in FIGURATIVE_NOUNS:
        return False
    _, kinds = noun_kinds.kinds_of(lemma)
    return bool(kinds) and not kinds & _BEINGS


def is_mindless(mention: Mention) -> bool:
    """Food and goods. A singular "the hotel" is left out, since it may stand for its staff."""
    lemma = mention.head.lemma.lower()
    if mention.kind is not Kind.NOMINAL or lemma in FIGURATIVE_NOUNS or lemma in PREMISES:
        return False
    _, kinds = noun_kinds.kinds_of(lemma)
    goods = noun_kinds.MATTER | NounKind.PLANT
    if mention.number is Number.PLURAL:
        goods |= NounKind.ARTIFACT
    is_food = kinds & NounKind.FOOD and not kinds & NounKind.ANIMAL
    return bool(is_food or (kinds & goods and not kinds & (_BEINGS | NounKind.GROUP)))


def has_a_mind(pronoun: Token) -> bool:
    """As the subject of "forget" or "apologise" has."""
    verb = pronoun.head if pronoun.dep == "nsubj" else None
    while verb is not None:
        if verb.lemma in MENTAL_VERBS:
            return True
        verb = verb.child("conj")
        if verb and verb.child("nsubj", "nsubjpass", "auxpass"):
            break
    return False
