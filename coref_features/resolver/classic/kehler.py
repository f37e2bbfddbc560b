"""Kehler 1997: a maximum entropy model of pairs, whose probabilities score the ways to form sets.

Evidential reasoning multiplies the probabilities of all pairs. Merging decisions take only each
set's most recent mention.
"""

import json
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.special import expit, softmax

from coref_features.resolver.classic import kameyama
from coref_features.resolver.classic.discourse import Discourse, is_anaphoric_pronoun
from coref_features.resolver.document import Kind, Link, Mention, Reason
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.mentions import modifiers
from coref_features.resolver.mentions.detection import LabelledMentions
from coref_features.resolver.mentions.keys import family_of
from extractors.english.anaphora import DEFINITE_DETERMINERS, INDEFINITE_DETERMINERS

# Where each class of distances in characters gives way to the next.
_DISTANCES = (60, 150, 400, 1000)
_DISTANCE_NAMES = ("very close", "close", "at a middle distance", "far apart", "very far apart")
_NAMESAKES = 4  # earlier mentions with the same head that are candidates, however far back

Features = tuple[str, ...]
Candidates = dict[Mention, Features]


def fit(examples: Sequence[LabelledMentions], service: Service | None, *, merging: bool) -> str:
    seen: Counter[tuple[Features, bool]] = Counter()
    for example in examples:
        discourse = Discourse(example.table.parsed, example.table.mentions, service)
        chains = enumerate(zip(discourse.mentions, example.gold.tolist(), strict=True))
        sets = {mention: chain if chain >= 0 else -1 - row for row, (mention, chain) in chains}
        for anaphor, candidates in _pairs(discourse):
            for members in _by_set(candidates, sets, merging):
                corefer = sets[members[0]] == sets[anaphor]
                seen.update((candidates[member], corefer) for member in members)
                if corefer:
                    discourse.join(anaphor, members[-1])
    return json.dumps(_maximum_entropy(seen))


def resolve(discourse: Discourse, weights: Mapping[str, float], *, merging: bool) -> list[Link]:
    """Each mention in turn takes its likeliest decision."""
    sets = dict(discourse.position)
    links = []
    for anaphor, candidates in _pairs(discourse):
        odds = {m: sum(weights.get(name, 0) for name in names) for m, names in candidates.items()}
        options = _by_set(candidates, sets, merging)
        chances = decisions([[odds[member] for member in members] for members in options])
        if best := int(np.argmax(chances)):
            members = options[best - 1]
            antecedent = max(reversed(members), key=odds.__getitem__)
            reasons = [Reason(name, weights.get(name, 0)) for name in candidates[antecedent]]
            if len(members) > 1:
                others = sum(odds[member] for member in members) - odds[antecedent]
                reasons.append(Reason("the other mentions of its set", others))
            reasons.sort(key=lambda reason: -(reason.weight or 0))
            sets[anaphor] = sets[antecedent]
            discourse.join(anaphor, antecedent)
            links.append(Link(anaphor.span, antecedent.span, chances[best], reasons=tuple(reasons)))
    return links


def decisions(log_odds: Sequence[Sequence[float]]) -> list[float]:
    """The chances of starting a set and of joining each, given the log odds of each set's pairs.

    A decision has the product of p over the pairs that it joins, and of 1 - p over the rest.
    """
    return softmax([0.0, *map(sum, log_odds)]).tolist()


def template(mention: Mention) -> frozenset[str]:
    """The fillers of its slots: its head, the words before that, and those of "in Fairview"."""
    if mention.kind is Kind.PRONOUN:
        return frozenset([family_of(mention)])
    inside = (child for child in mention.head.children if child.index < mention.span.end)
    objects = (child.child("pobj") for child in inside if child.dep == "prep")
    places = [word.lower for word in objects if word]
    return modifiers.modifiers_of(mention).words.union([family_of(mention)], places)


def compatibility(earlier: frozenset[str], later: frozenset[str]) -> str:
    if earlier == later:
        return "identical slot values"
    if later < earlier:
        return "the anaphor is less specific"
    return "the anaphor is more specific" if later > earlier else "otherwise consistent"


def _pairs(discourse: Discourse) -> Iterator[tuple[Mention, Candidates]]:
    """Each mention's consistent predecessors, in the order of the text, with their features."""
    templates = {mention: template(mention) for mention in discourse.mentions}
    offsets = discourse.parsed.document.offsets
    for anaphor, consistent in _consistent(discourse):
        by_rule = kameyama.antecedents(discourse, anaphor)
        verdicts = dict.fromkeys(by_rule, "possible") | dict.fromkeys(by_rule[:1], "preferred")
        candidates = {}
        for other in sorted({*consistent, *by_rule}, key=discourse.position.__getitem__):
            distance = offsets[anaphor.span.start][0] - offsets[other.span.end - 1][1]
            names = [
                compatibility(templates[other], templates[anaphor]),
                f"the anaphor is {_form(anaphor)}",
                _DISTANCE_NAMES[bisect_right(_DISTANCES, distance)],
                f"{verdicts.get(other, 'implausible')} by the rules",
            ]
            if len(templates[other] & templates[anaphor]) > 1:
                names.append("two or more common slot values")
            if other.kind is anaphor.kind is Kind.NAME:
                names.append("the names match")
            candidates[other] = tuple(names)
        if candidates:
            yield anaphor, candidates


def _consistent(discourse: Discourse) -> Iterator[tuple[Mention, list[Mention]]]:
    """By agreement for the third person, by speaker for the others, and by head for nouns."""
    namesakes: dict[object, deque[Mention]] = defaultdict(lambda: deque(maxlen=_NAMESAKES))
    wording = {mention: modifiers.modifiers_of(mention) for mention in discourse.mentions}
    for mention in discourse.mentions:
        if is_anaphoric_pronoun(mention):
            yield mention, discourse.candidates(mention)
        elif mention.person < 3 or mention.kind in (Kind.NAME, Kind.NOMINAL):
            speaker = (mention.speaker, mention.head.quotation) if mention.person < 3 else None
            earlier = namesakes[family_of(mention), mention.number, speaker]
            apart = (m for m in earlier if m.span.end <= mention.span.start)
            yield (
                mention,
                [m for m in apart if not modifiers.contrast(wording[m], wording[mention])],
            )
            earlier.append(mention)


def _form(mention: Mention) -> str:
    if mention.kind is Kind.PRONOUN or mention.determiner in DEFINITE_DETERMINERS:
        return "definite"
    is_indefinite = mention.determiner in INDEFINITE_DETERMINERS
    return "indefinite" if is_indefinite else "neither definite nor indefinite"


def _by_set(
    candidates: Candidates, sets: Mapping[Mention, int], merging: bool
) -> list[list[Mention]]:
    """The candidates that speak for each set, the set with the most recent one first."""
    members = defaultdict(list)
    for candidate in reversed(candidates):
        members[sets[candidate]].append(candidate)
    return [found[:1] if merging else found[::-1] for found in members.values()]


def _maximum_entropy(seen: Counter[tuple[Features, bool]]) -> dict[str, float]:
    """With two outcomes it is a logistic regression. Each weight has a standard normal prior."""
    # Only training needs it, and every classic algorithm and bridging import this module.
    from scipy.optimize import minimize

    names = sorted({name for features, _ in seen for name in features})
    if not names:
        return {}
    matrix = np.array([[name in features for name in names] for features, _ in seen], dtype=float)
    labels, counts = np.array([label for _, label in seen]), np.array(list(seen.values()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ weights
        value = counts @ (np.logaddexp(0, odds) - labels * odds) + weights @ weights / 2
        return value, (counts * (expit(odds) - labels)) @ matrix + weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
