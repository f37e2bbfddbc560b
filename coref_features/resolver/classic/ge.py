"""Ge, Hale and Charniak 1998: the entity with the highest product of four counted probabilities.

They are of its Hobbs distance, of the pronoun given its word, of its word given the pronoun's
verb, and of its being the antecedent given how often it has been mentioned.
"""

import json
import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from coref_features.resolver.classic import agreement, dagan_itai, hobbs
from coref_features.resolver.classic.discourse import Discourse, Proposal, is_anaphoric_pronoun
from coref_features.resolver.document import Link, Mention, Reason
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.mentions.detection import LabelledMentions

_CANDIDATES = 15
# Where each class of mention counts, and of sentence numbers, gives way to the next.
_MENTIONS = (2, 3, 5, 9)
_SENTENCES = (4, 12)
_CELLS = (len(_MENTIONS) + 1) * (len(_SENTENCES) + 1)
# A word's profile counts as so many pronouns of the training data.
_PROFILE_WEIGHT = 2


class _Candidate(NamedTuple):
    mention: Mention
    mentions: int  # of its entity, within reach
    cell: int  # in the table of mention counts by sentence numbers


@dataclass(frozen=True)
class Statistics:
    # Antecedents at each Hobbs distance.
    distances: list[int]
    # Candidates in each cell, and those of them that were the antecedent.
    candidates: list[int]
    antecedents: list[int]
    # For an antecedent's head, how often it became "he", "she", "it" and "they".
    pronouns: dict[str, list[int]]

    def rank(self, discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
        """The weights are logarithms. Counts are smoothed by adding one."""
        proposals = []
        for distance, (mention, count, cell) in enumerate(_candidates(discourse, pronoun)):
            at_distance = (self.distances[distance] + 1) / (sum(self.distances) + _CANDIDATES)
            by_count = (self.antecedents[cell] + 1) / (self.candidates[cell] + 2)
            as_pronoun = self._pronoun_chance(discourse, mention, agreement.form_of(pronoun))
            reasons = [
                Reason(f"Hobbs distance {distance + 1}", math.log(at_distance)),
                Reason(f"“{pronoun.text}” for “{mention.head.text}”", math.log(as_pronoun)),
                Reason(f"{count} recent mention{'s' * (count > 1)}", math.log(by_count)),
            ]
            if (association := dagan_itai.verb_fit(discourse, pronoun, mention)) > 0:
                reasons.append(Reason("the corpus has it in the pronoun's place", association))
            proposals.append(Proposal(mention, tuple(reasons)))
        yield from sorted(proposals, key=lambda each: -sum(r.weight or 0 for r in each.reasons))

    def _pronoun_chance(self, discourse: Discourse, mention: Mention, form: int) -> float:
        profile, seen = discourse.profiles[mention], self.pronouns.get(mention.head.lower, [0] * 4)
        expected = _PROFILE_WEIGHT * profile[form] / sum(profile)
        return (seen[form] + expected) / (sum(seen) + _PROFILE_WEIGHT)


def fit(examples: Sequence[LabelledMentions], service: Service | None) -> str:
    """Each pronoun is counted, and then linked rightly for the sake of those that follow."""
    counts = Statistics([0] * _CANDIDATES, [0] * _CELLS, [0] * _CELLS, {})
    pronouns: dict[str, list[int]] = defaultdict(lambda: [0] * 4)
    for example in examples:
        discourse = Discourse(example.table.parsed, example.table.mentions, service)
        gold = dict(zip(discourse.mentions, example.gold.tolist(), strict=True))
        for pronoun in filter(is_anaphoric_pronoun, discourse.mentions):
            found = _candidates(discourse, pronoun) if gold[pronoun] >= 0 else []
            right = [gold[each.mention] == gold[pronoun] for each in found]
            if not any(right):
                continue
            for candidate, is_right in zip(found, right, strict=True):
                counts.candidates[candidate.cell] += 1
                counts.antecedents[candidate.cell] += is_right
            antecedent = found[right.index(True)].mention
            counts.distances[right.index(True)] += 1
            pronouns[antecedent.head.lower][agreement.form_of(pronoun)] += 1
            discourse.join(pronoun, antecedent)
    counts.pronouns.update(sorted(pronouns.items()))
    return json.dumps(asdict(counts))


def resolve(discourse: Discourse, parameters: dict[str, Any]) -> list[Link]:
    return discourse.resolve(Statistics(**parameters).rank)


def _candidates(discourse: Discourse, pronoun: Mention) -> list[_Candidate]:
    """Each entity once, where Hobbs's search first meets it."""
    first: dict[int, Mention] = {}
    for mention, _ in hobbs.rank(discourse, pronoun):
        first.setdefault(discourse.entity(mention), mention)
        if len(first) == _CANDIDATES:
            break
    counts = Counter(map(discourse.entity, discourse.before(pronoun)))
    row = bisect_right(_SENTENCES, pronoun.sentence) * (len(_MENTIONS) + 1)
    return [
        _Candidate(mention, max(counts[entity], 1), row + bisect_right(_MENTIONS, counts[entity]))
        for entity, mention in first.items()
    ]
