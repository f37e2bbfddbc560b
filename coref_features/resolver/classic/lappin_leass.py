"""Lappin and Leass 1994: the entity with the most salience, which halves with each sentence."""

from collections import Counter
from collections.abc import Callable, Iterator

from coref_features.resolver.classic.discourse import Discourse, Proposal
from coref_features.resolver.document import Mention, Reason, Role
from coref_features.resolver.parsing import syntax

Weights = dict[str, float]

_ROLE_WEIGHTS = {
    Role.SUBJECT: {"subject": 80.0},
    Role.OBJECT: {"direct object": 50.0},
    Role.INDIRECT_OBJECT: {"indirect object or oblique": 40.0},
    Role.OBLIQUE: {"indirect object or oblique": 40.0},
}


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    candidates = discourse.candidates(pronoun, cataphora=True)
    return by_salience(discourse, pronoun, candidates, factors, local_factors)


def factors(mention: Mention) -> Weights:
    """What a mention adds to its entity's salience."""
    weights = {"sentence recency": 100.0}
    if is_existential(mention):
        weights["existential"] = 70
    elif mention.verb is not None:
        weights |= _ROLE_WEIGHTS.get(mention.role, {})
    if not is_embedded(mention):
        weights["head noun"] = 80
    if not is_in_fronted_adverbial(mention):
        weights["not adverbial"] = 50
    return weights


def local_factors(pronoun: Mention, candidate: Mention) -> Weights:
    """What holds for this pronoun alone."""
    weights: Weights = {}
    if candidate.role is pronoun.role:
        weights["parallel roles"] = 35
    if candidate.span.start > pronoun.span.start:
        weights["cataphora"] = -175
    return weights


def by_salience(
    discourse: Discourse,
    pronoun: Mention,
    candidates: list[Mention],
    lasting: Callable[[Mention], Weights],
    local: Callable[[Mention, Mention], Weights],
) -> Iterator[Proposal]:
    """Each entity once, by its mention nearest to the pronoun. The nearer entity wins a tie."""
    nearest: dict[int, Mention] = {}
    for candidate in sorted(candidates, key=lambda m: _distance(pronoun, m)):
        nearest.setdefault(discourse.entity(candidate), candidate)
    salience = {entity: Counter(local(pronoun, mention)) for entity, mention in nearest.items()}
    later = [m for m in nearest.values() if m.span.start > pronoun.span.start]
    for mention in (*discourse.before(pronoun), *later):
        if (weights := salience.get(discourse.entity(mention))) is not None:
            decay = 0.5 ** (pronoun.sentence - mention.sentence)
            weights.update({name: weight * decay for name, weight in lasting(mention).items()})
    for entity in sorted(nearest, key=lambda entity: -salience[entity].total()):
        reasons = (Reason(name, weight) for name, weight in salience[entity].most_common())
        yield Proposal(nearest[entity], tuple(reasons))


def is_existential(mention: Mention) -> bool:
    """As in "there is a printer"."""
    verb = mention.verb
    return mention.role is Role.PREDICATE and verb is not None and verb.child("expl") is not None


def is_embedded(mention: Mention) -> bool:
    """Inside another noun phrase."""
    return any(map(syntax.is_noun, mention.head.ancestors()))


def is_in_fronted_adverbial(mention: Mention) -> bool:
    """As in "In the panel, press the button"."""
    return any(
        token.dep == "prep" and syntax.is_verb(token.head) and token.index < token.head.index
        for token in mention.head.ancestors()
        if token.head is not None
    )


def _distance(pronoun: Mention, candidate: Mention) -> tuple[bool, int]:
    return candidate.span.start > pronoun.span.start, abs(pronoun.head.index - candidate.head.index)
