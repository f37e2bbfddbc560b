"""From scored pairs to links: best-first, so long as the chain stays consistent."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from coref_features.resolver.document import Gender, Kind, Mention
from coref_features.resolver.learning.boosting import Floats, Groups, Indices, sigmoid
from coref_features.resolver.mentions.personal_names import given_name, may_be_one_name, name_stems

# The least chance at which a chain of pronouns alone is joined to one with a noun.
_ATTACHMENT = 0.2


class LinkThresholds(NamedTuple):
    """The least chance that a chain must have for an anaphor to join it."""

    pronoun: float = 0.3
    other: float = 0.3


class Choice(NamedTuple):
    row: int  # among the pairs
    chance: float


@dataclass(eq=False)
class _Entity:
    """What a chain's own words have settled. Knowledge never rules a link out."""

    gender: Gender = Gender.UNKNOWN
    given_names: dict[str, str] = field(default_factory=dict)  # by surname
    has_noun: bool = False
    name_stems: set[str] = field(default_factory=set)

    def admits_gender(self, gender: Gender) -> bool:
        return not (self.gender and gender and self.gender is not gender)

    def admits(self, mention: Mention, antecedent: Mention) -> bool:
        # Were a new name to join through a pronoun, one doubtful "he" would merge two people.
        if antecedent.kind is Kind.PRONOUN and self.name_stems:
            stems = name_stems(mention)
            if stems and stems.isdisjoint(self.name_stems):
                return False
        if known := self.given_names.get(mention.head.lower):
            given = given_name(mention)
            if given and not may_be_one_name(given, known):
                return False
        return self.admits_gender(mention.gender)

    def add(self, mention: Mention) -> None:
        self.gender = self.gender or mention.gender
        self.name_stems |= name_stems(mention)
        self.has_noun |= mention.kind is not Kind.PRONOUN
        if given := given_name(mention):
            self.given_names.setdefault(mention.head.lower, given)


def best_first(
    mentions: list[Mention], pairs: Indices, scores: Floats, thresholds: LinkThresholds
) -> list[Choice]:
    """Each anaphor joins the chain whose members together are likeliest, by its best member."""
    groups = Groups(pairs[:, 1])
    chances = groups.softmax(scores, may_abstain=True)
    likely = np.flatnonzero((groups.total(chances) >= min(thresholds)) & (chances > 1e-3))
    candidates = defaultdict(list)
    for row, (antecedent, anaphor), chance in zip(
        likely.tolist(), pairs[likely].tolist(), chances[likely].tolist(), strict=True
    ):
        candidates[anaphor].append((chance, row, antecedent))
    entities: list[_Entity] = []
    choices = []
    for number, mention in enumerate(mentions):
        by_entity = defaultdict(list)
        excluded = 0.0
        for chance, row, antecedent in candidates.get(number, ()):
            if entities[antecedent].admits(mention, mentions[antecedent]):
                by_entity[entities[antecedent]].append((chance, row))
            else:
                excluded += chance
        totals = {entity: sum(chance for chance, _ in rows) for entity, rows in by_entity.items()}
        entity = max(totals, key=totals.__getitem__, default=_Entity())
        chance = totals.get(entity, 0.0) / max(1 - excluded, 0.1)
        least = thresholds.pronoun if mention.kind is Kind.PRONOUN else thresholds.other
        if by_entity and chance >= least:
            choices.append(Choice(max(by_entity[entity])[1], min(chance, 1.0)))
        else:
            entity = _Entity()
        entity.add(mention)
        entities.append(entity)
    return sorted(choices + _attach_pronoun_chains(mentions, entities, pairs, scores))


def _attach_pronoun_chains(
    mentions: list[Mention], entities: list[_Entity], pairs: Indices, scores: Floats
) -> list[Choice]:
    """Pronouns that only follow each other vote again, among the chains that have a noun.

    In "He was tired. Bach went home, and he slept", the second "he" is surest of the first.
    """
    has_noun = np.array([entity.has_noun for entity in entities])
    is_unattached = ~has_noun & np.array([mention.person == 3 for mention in mentions])
    back = np.flatnonzero(has_noun[pairs[:, 0]] & is_unattached[pairs[:, 1]])
    forward = np.flatnonzero(is_unattached[pairs[:, 0]] & has_noun[pairs[:, 1]] & (scores > 0))
    directions = [
        (back, pairs[back, ::-1], Groups(pairs[back, 1]).softmax(scores[back], may_abstain=True)),
        (forward, pairs[forward], sigmoid(scores[forward])),
    ]
    votes: dict[_Entity, dict[_Entity, list[Choice]]] = defaultdict(lambda: defaultdict(list))
    for rows, ends, chances in directions:
        for row, (pronoun, target), chance in zip(
            rows.tolist(), ends, chances.tolist(), strict=True
        ):
            votes[entities[pronoun]][entities[target]].append(Choice(row, chance))
    attachments = []
    for pronouns, by_target in votes.items():
        targets = [target for target in by_target if target.admits_gender(pronouns.gender)]
        totals = {target: sum(vote.chance for vote in by_target[target]) for target in targets}
        if target := max(totals, key=totals.__getitem__, default=None):
            best = max(by_target[target], key=lambda vote: vote.chance)
            if best.chance >= _ATTACHMENT:
                target.gender = target.gender or pronouns.gender
                attachments.append(best)
    return attachments
