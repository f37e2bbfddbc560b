"""From scored pairs to links: best-first, so long as the chain stays consistent."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coref_features.resolver.document import Kind, Mention
from coref_features.resolver.learning.boosting import Floats, Groups, Indices, sigmoid
from coref_features.resolver.linking.constraints import (
    Constraints,
    conflict,
    genders_differ,
    given_names_differ,
)
from coref_features.resolver.linking.partition import Partition
from coref_features.resolver.linking.profiles import Profile

# The least chance at which a chain of pronouns alone is joined to one with a noun.
_ATTACHMENT = 0.2
# What the excluded chains leave is shared out as if it were at least this much. A model knows of
# gender and names, so little is left only if it is confused. It knows nothing of the constraints.
_LEAST_LEFT = 0.1
_LEAST_LEFT_BY_CONSTRAINTS = 0.01


class LinkThresholds(NamedTuple):
    """The least chance that a chain must have for an anaphor to join it."""

    pronoun: float = 0.3
    other: float = 0.3

    def of(self, anaphor: Mention) -> float:
        return self.pronoun if anaphor.kind is Kind.PRONOUN else self.other


class Choice(NamedTuple):
    row: int  # among the pairs
    chance: float
    remark: str = ""  # why it was made, where the pair's score does not account for that


class Candidate(NamedTuple):
    chance: float
    row: int
    antecedent: int


# From the mentions, their pairs and the pairs' scores to the pairs that are linked.
Clustering = Callable[[list[Mention], Indices, Floats, LinkThresholds, Constraints], list[Choice]]


def best_first(
    mentions: list[Mention],
    pairs: Indices,
    scores: Floats,
    thresholds: LinkThresholds,
    constraints: Constraints | None = None,
) -> list[Choice]:
    """Each anaphor joins the chain whose members together are likeliest, by its best member.

    Without `constraints`, only gender and names keep chains apart.
    """
    candidates = likely_candidates(pairs, scores, thresholds)
    chains = Partition(mentions, constraints)
    choices = []
    claims = _claims_of_later_names(mentions, candidates) if constraints else {}
    sureness = {anaphor: max(found).chance for anaphor, found in candidates.items()}
    for anaphor in constraints.order(sureness) if constraints else range(len(mentions)):
        if anaphor in candidates:
            best = best_chain(mentions, chains, anaphor, candidates[anaphor])
            if best and _is_outbid(chains, best, claims.get(anaphor)):
                continue
            if best and best.chance >= thresholds.of(mentions[anaphor]):
                choices.append(Choice(best.row, min(best.chance, 1.0)))
                chains.join(best.antecedent, anaphor)
    return sorted(choices + attach_pronoun_chains(mentions, chains, pairs, scores))


def likely_candidates(
    pairs: Indices, scores: Floats, thresholds: LinkThresholds
) -> dict[int, list[Candidate]]:
    """Those of each mention that may have an antecedent."""
    groups = Groups(pairs[:, 1])
    chances = groups.softmax(scores, may_abstain=True)
    likely = np.flatnonzero((groups.total(chances) >= min(thresholds)) & (chances > 1e-3))
    candidates = defaultdict(list)
    for row, (antecedent, anaphor), chance in zip(
        likely.tolist(), pairs[likely].tolist(), chances[likely].tolist(), strict=True
    ):
        candidates[anaphor].append(Candidate(chance, row, antecedent))
    return candidates


def _claims_of_later_names(
    mentions: list[Mention], candidates: dict[int, list[Candidate]]
) -> dict[int, tuple[float, int]]:
    """For a pronoun, the chance and the row of a name in its sentence whose best link is to it."""
    claims: dict[int, tuple[float, int]] = {}
    for name, found in candidates.items():
        chance, _, row = max(found)
        pronoun, later = mentions[row], mentions[name]
        is_cataphor = pronoun.kind is Kind.PRONOUN and pronoun.sentence == later.sentence
        if is_cataphor and later.kind is Kind.NAME:
            claims[row] = max(claims.get(row, (0, 0)), (chance, name))
    return claims


def _is_outbid(chains: Partition, best: Candidate, claim: tuple[float, int] | None) -> bool:
    """ "In his youth, Bach" cannot also mean Handel, so the surer of the two links is made."""
    if claim is None or claim[0] <= best.chance:
        return False
    earlier, later = (chains.profile(row).name_stems for row in (best.antecedent, claim[1]))
    return bool(earlier and later) and earlier.isdisjoint(later)


def best_chain(
    mentions: list[Mention], chains: Partition, anaphor: int, candidates: list[Candidate]
) -> Candidate | None:
    """The best member of the likeliest chain that is allowed, with the whole chain's chance."""
    own = chains.profile(anaphor)
    by_chain = defaultdict(list)
    left, least_left = 1.0, _LEAST_LEFT
    for candidate in candidates:
        chain = chains.profile(candidate.antecedent)
        if agrees(own, chain, mentions[candidate.antecedent]):
            by_chain[chain].append(candidate)
        else:
            left -= candidate.chance
    totals = {chain: sum(each.chance for each in found) for chain, found in by_chain.items()}
    for chain in sorted(totals, key=totals.__getitem__, reverse=True):
        if conflict(own, chain) is None:
            return max(by_chain[chain])._replace(chance=totals[chain] / max(left, least_left))
        left, least_left = left - totals[chain], _LEAST_LEFT_BY_CONSTRAINTS
    return None


def agrees(own: Profile, chain: Profile, antecedent: Mention) -> bool:
    # Were a new name to join through a pronoun, one doubtful "he" would merge two people.
    are_named = own.name_stems and chain.name_stems
    are_named_apart = are_named and own.name_stems.isdisjoint(chain.name_stems)
    if antecedent.kind is Kind.PRONOUN and are_named_apart:
        return False
    return not genders_differ(own, chain) and not given_names_differ(own, chain)


def attach_pronoun_chains(
    mentions: list[Mention], chains: Partition, pairs: Indices, scores: Floats
) -> list[Choice]:
    """Pronouns that only follow each other vote again, among the chains that have a noun.

    In "He was tired. Bach went home, and he slept", the second "he" is surest of the first.
    """
    roots = np.array([chains.find(row) for row in range(len(mentions))], dtype=np.intp)
    has_noun = np.isin(roots, roots[[mention.kind is not Kind.PRONOUN for mention in mentions]])
    is_unattached = ~has_noun & np.array([mention.person == 3 for mention in mentions])
    back = np.flatnonzero(has_noun[pairs[:, 0]] & is_unattached[pairs[:, 1]])
    forward = np.flatnonzero(is_unattached[pairs[:, 0]] & has_noun[pairs[:, 1]] & (scores > 0))
    directions = [
        (back, pairs[back, ::-1], Groups(pairs[back, 1]).softmax(scores[back], may_abstain=True)),
        (forward, pairs[forward], sigmoid(scores[forward])),
    ]
    votes: dict[int, dict[int, list[Choice]]] = defaultdict(lambda: defaultdict(list))
    for rows, ends, chances in directions:
        for row, (pronouns, target), chance in zip(
            rows.tolist(), roots[ends].tolist(), chances.tolist(), strict=True
        ):
            votes[pronouns][target].append(Choice(row, chance))
    attachments = []
    for pronouns, by_target in votes.items():
        own = chains.profile(pronouns)
        totals = {target: sum(vote.chance for vote in by_target[target]) for target in by_target}
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)
        target = next((each for each in ranked if not conflict(own, chains.profile(each))), None)
        if target is not None:
            best = max(by_target[target], key=lambda vote: vote.chance)
            if best.chance >= _ATTACHMENT:
                chains.join(target, pronouns)
                attachments.append(best)
    return attachments
