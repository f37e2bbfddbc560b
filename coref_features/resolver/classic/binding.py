"""Binding theory on a dependency tree: whom a pronoun cannot mean, and whom a reflexive must."""

from coref_features.resolver.document import Kind, Mention, Role, Token
from coref_features.resolver.parsing import syntax

_ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.INDIRECT_OBJECT, Role.OBLIQUE, Role.PREDICATE)


def disjoint(pronoun: Mention, other: Mention) -> bool:
    """Whether syntax keeps a pronoun that is not reflexive from meaning `other`."""
    return (
        are_coarguments(pronoun, other)
        or commands(pronoun, other)
        or is_part_of(pronoun, other)
        or is_part_of(other, pronoun)
    )


def binds(other: Mention, reflexive: Mention) -> bool:
    """Principle A: "John likes himself", and the emphatic "John himself"."""
    if reflexive.head.dep == "appos":
        return reflexive.head.head is other.head
    if reflexive.head.dep == "conj":
        return False
    return other.span.start < reflexive.span.start and are_coarguments(reflexive, other)


def are_conjoined(first: Mention, second: Mention) -> bool:
    return syntax.first_conjunct(first.head) is syntax.first_conjunct(second.head)


def are_coarguments(pronoun: Mention, other: Mention) -> bool:
    """Principle B: "John likes him", "John wants to see him", "John's portrait of him"."""
    if pronoun.is_possessive:
        return False
    if other.is_possessive:
        preposition = pronoun.head.head
        return bool(
            preposition and preposition.dep == "prep" and preposition.head is other.head.head
        )
    if pronoun.verb is None or pronoun.role not in _ARGUMENTS:
        return False
    if other.verb is pronoun.verb:
        return other.role in _ARGUMENTS
    return other.head is understood_subject(pronoun.verb)


def commands(pronoun: Mention, other: Mention) -> bool:
    """Principle C: "He believes that the man is amusing", "his portrait of John"."""
    governor = pronoun.head.head
    if governor is None or other.kind is Kind.PRONOUN:
        return False
    return pronoun.head.index < other.head.index <= governor.right


def is_part_of(inner: Mention, outer: Mention) -> bool:
    """Inside it other than in an adjunct: "a driver of his truck", not "a driver in his truck"."""
    if not outer.span.start <= inner.head.index < outer.span.end:
        return False
    path = [inner.head, *inner.head.ancestors()]
    branch = next((token for token in path if token.head is outer.head), None)
    return branch is None or not is_adjunct(branch)


def is_adjunct(branch: Token) -> bool:
    return branch.dep in ("relcl", "acl") or (branch.dep == "prep" and branch.lower != "of")


def understood_subject(verb: Token) -> Token | None:
    """The verb's subject, or else the noun that controls it."""
    while True:
        subject = verb.child("nsubj", "nsubjpass")
        if verb.dep in ("relcl", "acl") and (subject is None or subject.tag.startswith("W")):
            return verb.head
        if subject or verb.head is None or not syntax.is_verb(verb.head):
            return subject
        if verb.dep == "xcomp" and (controller := verb.head.child("dobj")):
            return controller
        if verb.dep not in ("xcomp", "conj", "advcl"):
            return None
        verb = verb.head
