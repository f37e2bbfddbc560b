"""Vieira and Poesio 2000: a hand-written decision tree for descriptions that begin with "the"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_features.resolver.classic.discourse import Discourse
from coref_features.resolver.document import Kind, Link, Mention, Reason, Role
from extractors.english.anaphora import CLAUSE_TAKING_NOUNS, TIME_NOUNS, UNIQUENESS_MODIFIERS

_SEGMENT = 4
_NAMESAKES = 20
# Nouns that take a clause, times, and modifiers that single one thing out.


class _Relation(NamedTuple):
    feature: str
    least: float
    name: str
    statement: str


_BRIDGES = (
    _Relation("wordnet_synonym", 0.5, "identity", "their heads are synonyms"),
    _Relation("wordnet_hypernym", 0.5, "identity", "it names the antecedent's kind"),
    _Relation("mined_hypernym", 0.7, "identity", "it names the antecedent's kind"),
    _Relation("wikipedia_instance_of", 0.5, "identity", "the name is an instance of it"),
    _Relation("mined_instance_of", 0.5, "identity", "the name is an instance of it"),
    _Relation("wordnet_has_part", 0.5, "part", "it is a part of the antecedent"),
    _Relation("mined_has_part", 0.5, "part", "it is a part of the antecedent"),
)


def resolve(discourse: Discourse) -> list[Link]:
    links, unexplained = [], []
    by_head: dict[str, list[Mention]] = {}
    discourse_old: set[Mention] = set()
    for mention in discourse.mentions:
        if mention.kind not in (Kind.NAME, Kind.NOMINAL):
            continue
        namesakes = by_head.setdefault(mention.head.lower, [])
        if mention.determiner == "the" and not is_surely_new(mention):
            if antecedent := _same_head(mention, namesakes[-_NAMESAKES:], discourse_old):
                discourse_old.add(mention)
                links.append(Link(mention.span, antecedent.span, reasons=(Reason("same head"),)))
            elif not is_probably_new(mention):
                unexplained.append(mention)
        namesakes.append(mention)
    return sorted(links + _bridge(discourse, unexplained), key=lambda link: link.anaphor)


def is_surely_new(description: Mention) -> bool:
    """A special predicate, an apposition or a copula: "the fact that", "the first man to"."""
    head = description.head
    singles_out = any(
        t.lower in UNIQUENESS_MODIFIERS or t.tag == "JJS" or t.entity == "ORDINAL"
        for t in head.children
    )
    special = (singles_out or head.lemma in CLAUSE_TAKING_NOUNS) and _is_postmodified(description)
    return special or description.role in (Role.APPOSITIVE, Role.PREDICATE)


def is_probably_new(description: Mention) -> bool:
    """A name, a time or a restrictive modifier explains the article well enough."""
    head = description.head
    named = head.tag.startswith("NNP") or any(t.tag.startswith("NNP") for t in head.children)
    return named or head.lemma in TIME_NOUNS or _is_postmodified(description)


def _same_head(
    description: Mention, namesakes: Sequence[Mention], discourse_old: set[Mention]
) -> Mention | None:
    """The latest that is compatible, and is in the segment, already taken up, or identical."""
    for other in reversed(namesakes):
        available = (
            description.sentence - other.sentence <= _SEGMENT
            or other in discourse_old
            or other.text.lower() == description.text.lower()
        )
        apart = other.span.end <= description.span.start and other.role is not Role.MODIFIER
        if available and apart and _compatible(description, other):
            return other
    return None


def _compatible(description: Mention, antecedent: Mention) -> bool:
    """ "A check" can become "the lost check", but "the left door" not "the right door"."""
    (before, after), (old_before, old_after) = _modifiers(description), _modifiers(antecedent)
    return (before <= old_before or not old_before) and (
        after == old_after or not (after and old_after)
    )


def _modifiers(mention: Mention) -> tuple[set[str], set[str]]:
    """The words that modify its head from the left, and from the right."""
    head = mention.head
    below = [child for child in head.children if child.dep not in ("det", "case", "punct")]
    for token in below:
        below += token.children
    inside = [t for t in below if mention.span.start <= t.index < mention.span.end]
    return (
        {token.lower for token in inside if token.index < head.index},
        {token.lower for token in inside if token.index > head.index},
    )


def _is_postmodified(mention: Mention) -> bool:
    return mention.head.child("prep", "relcl", "acl") is not None


def _bridge(discourse: Discourse, descriptions: list[Mention]) -> list[Link]:
    """Right to left through the segment, for the first noun with a known relation."""
    pairs = [
        (discourse.position[other], discourse.position[description])
        for description in descriptions
        for other in reversed(discourse.before(description))
        if description.sentence - other.sentence <= _SEGMENT
        and other.kind in (Kind.NAME, Kind.NOMINAL)
        and other.span.end <= description.span.start
        and other.head.lemma != description.head.lemma
    ]
    if discourse.service is None or not pairs:
        return []
    groups = ["wordnet", "wikipedia", "mined"]
    matrix = discourse.service.document_features(discourse.records, pairs, groups=groups)
    holds = np.column_stack([matrix[relation.feature] >= relation.least for relation in _BRIDGES])
    links: dict[Mention, Link] = {}
    for row, column in np.argwhere(holds).tolist():
        other, description = (discourse.mentions[index] for index in pairs[row])
        relation = _BRIDGES[column]
        if relation.name != "identity" or other.number is description.number:
            reasons = (Reason(relation.statement),)
            links.setdefault(
                description, Link(description.span, other.span, 1.0, relation.name, reasons)
            )
    return list(links.values())
