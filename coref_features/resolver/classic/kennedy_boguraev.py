"""Kennedy and Boguraev 1996: Lappin and Leass's salience, without a tree.

It sees what a tagger with grammatical functions would give: each mention's role, and the order
of the words. Binding and embedding are guessed from those.
"""

from collections.abc import Iterator
from functools import partial

from coref_features.resolver.classic.discourse import Discourse, Proposal
from coref_features.resolver.classic.lappin_leass import Weights, by_salience, local_factors
from coref_features.resolver.document import Kind, Mention, Role, Token
from coref_features.resolver.parsing import syntax

_ROLE_WEIGHTS = {
    Role.SUBJECT: {"subject": 80.0},
    Role.POSSESSOR: {"possessive": 65.0},
    Role.OBJECT: {"direct object": 50.0},
    Role.INDIRECT_OBJECT: {"indirect object": 40.0},
    Role.OBLIQUE: {"oblique": 30.0},
}
_PROMINENCE = {"not embedded": 80.0, "not in an adjunct": 50.0}
_OBJECTS = (Role.OBJECT, Role.INDIRECT_OBJECT, Role.OBLIQUE)


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    disjoint = partial(_disjoint, _clause_start(discourse, pronoun))
    candidates = discourse.candidates(pronoun, cataphora=True, disjoint=disjoint)
    lasting = partial(_factors, discourse, pronoun)
    return by_salience(discourse, pronoun, candidates, lasting, partial(_local_factors, discourse))


def _factors(discourse: Discourse, pronoun: Mention, mention: Mention) -> Weights:
    weights = {"sentence recency": 100.0, **_ROLE_WEIGHTS.get(mention.role, {})}
    if discourse.paragraphs[mention.sentence] == discourse.paragraphs[pronoun.sentence]:
        weights["current context"] = 50
    before = _words_before(discourse, mention)
    if any(token.tag == "EX" for token in before):
        weights["existential"] = 70
    after_preposition = bool(before) and before[-1].tag == "IN" and mention.role is Role.OBLIQUE
    if not (after_preposition and len(before) > 1 and syntax.is_noun(before[-2])):
        weights["not embedded"] = _PROMINENCE["not embedded"]
    if not after_preposition:
        weights["not in an adjunct"] = _PROMINENCE["not in an adjunct"]
    return weights


def _local_factors(discourse: Discourse, pronoun: Mention, candidate: Mention) -> Weights:
    """Cataphora, parallelism and locality, which all apply within the sentence only."""
    if candidate.sentence != pronoun.sentence:
        return {}
    weights = local_factors(pronoun, candidate)
    between = discourse.parsed.tokens[candidate.span.end : pronoun.span.start]
    is_local = between and not any(syntax.is_verb(t) or t.tag == "," for t in between)
    # In one run of prepositional phrases with the pronoun, being subordinate costs nothing.
    if is_local and between[-1].tag == "IN":
        has = _factors(discourse, pronoun, candidate)
        if lost := sum(weight for name, weight in _PROMINENCE.items() if name not in has):
            weights["locality"] = lost
    return weights


def _words_before(discourse: Discourse, mention: Mention) -> list[Token]:
    sentence = discourse.parsed.document.sentences[mention.sentence]
    return discourse.parsed.tokens[max(mention.span.start - 2, sentence.start) : mention.span.start]


def _clause_start(discourse: Discourse, pronoun: Mention) -> int:
    """An object's clause is taken to begin with the nearest subject before it."""
    start = pronoun.span.start
    if pronoun.role not in _OBJECTS:
        return start
    subjects = (m for m in discourse.around(pronoun) if m.role is Role.SUBJECT)
    return max((m.head.index for m in subjects if m.head.index < start), default=start)


def _disjoint(clause_start: int, pronoun: Mention, other: Mention) -> bool:
    if other.span.start <= pronoun.span.start < other.span.end:
        return True
    if other.span.start > pronoun.span.start:
        # It probably commands what follows, unless it is only a possessor.
        return other.kind is not Kind.PRONOUN and not pronoun.is_possessive
    return other.head.index >= clause_start and other.role in (Role.SUBJECT, *_OBJECTS)
