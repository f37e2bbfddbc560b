"""Two models over each description's candidates, both with a softmax that may abstain.

The first weighs knowledge against salience, and knows nothing of the pair scorer, so it can learn
from much text. The second is small: it combines the first with one kind of pair scorer, and with
what the first made of the text's other uses of the noun.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref_features.resolver.descriptions.candidates import Candidates, candidates_of
from coref_features.resolver.descriptions.knowledge import (
    DescriptionKnowledge,
    among_rivals,
    worth_scoring,
)
from coref_features.resolver.descriptions.phrases import Phrases, name_of
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Floats, Groups, Trees, logit
from coref_features.resolver.linking.copulas import named_subjects
from coref_features.resolver.linking.scorer import Scored
from coref_features.resolver.mentions.features import MentionTable

SHIPPED = Path(__file__).with_name("english.json.gz")
PRIOR = -3.0  # the log odds that the first model starts from
_NEIGHBOURS = 4  # uses of the noun on either side
_LEAST_CHANCE = 1e-3

# For each description, the pair scorer's chance for each of the phrases' mentions.
PairChances = Mapping[int, Mapping[int, float]]


class Combination(NamedTuple):
    """The second model for one kind of pair scorer, and the chances that decide."""

    trees: Trees
    link: float  # from this, a description joins the chain
    unlink: float  # below this, the pair scorer's link to a name is dropped


@dataclass(frozen=True)
class DescriptionModel:
    first: Trees
    combinations: dict[str, Combination]  # by the pair scorer's kind

    def save(self, path: Path) -> None:
        stored = {kind: [c.trees.text, c.link, c.unlink] for kind, c in self.combinations.items()}
        text = json.dumps({"first": self.first.text, "combinations": stored})
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "DescriptionModel":
        stored = json.loads(gzip.decompress(path.read_bytes()))
        combinations = {
            kind: Combination(Trees(text), link, unlink)
            for kind, (text, link, unlink) in stored["combinations"].items()
        }
        return cls(Trees(stored["first"]), combinations)


@cache
def shipped_model() -> DescriptionModel:
    return DescriptionModel.load(SHIPPED)


def informed_candidates(phrases: Phrases, knowledge: DescriptionKnowledge) -> Candidates:
    candidates = candidates_of(phrases)
    if not len(candidates.chain):
        return candidates
    candidates.columns.update(knowledge.columns(candidates))
    return candidates.keeping(worth_scoring(candidates.columns))


def first_columns(candidates: Candidates) -> Columns:
    return candidates.columns | among_rivals(candidates.columns, Groups(candidates.description))


def pair_chances(phrases: Phrases, table: MentionTable, scored: Scored | None) -> PairChances:
    chances: dict[int, dict[int, float]] = {row: defaultdict(float) for row in phrases.descriptions}
    if scored is None:
        return chances
    pairs = named_subjects(table.mentions, scored.second.pairs)
    of_pairs = Groups(pairs[:, 1]).softmax(scored.scores, may_abstain=True)
    rows = np.array([phrases.rows[mention.span] for mention in table.mentions])[pairs]
    wanted = np.isin(rows[:, 1], phrases.descriptions) & (of_pairs > _LEAST_CHANCE)
    for (antecedent, anaphor), chance in zip(rows[wanted].tolist(), of_pairs[wanted], strict=True):
        chances[anaphor][antecedent] += chance
    return chances


def second_columns(
    phrases: Phrases, candidates: Candidates, scores: Floats, of_pairs: PairChances
) -> Columns:
    """`scores` are the first model's."""
    chances = Groups(candidates.description).softmax(scores, may_abstain=True)
    keys = list(zip(candidates.description.tolist(), candidates.chain.tolist(), strict=True))
    first = dict(zip(keys, chances.tolist(), strict=True))
    before, after = _other_uses(phrases)
    named = {phrases.chain[row] for row, mention in enumerate(phrases.mentions) if name_of(mention)}

    def mean(rows: list[int], chain: int) -> float:
        known = [first[row, chain] for row in rows if (row, chain) in first]
        return sum(known) / len(known) if known else np.nan

    def row(description: int, chain: int) -> dict[str, float]:
        direct = indirect = elsewhere = 0.0
        for other, chance in of_pairs[description].items():
            if phrases.chain[other] == chain:
                direct += chance
            elif other in of_pairs:
                indirect += chance * first.get((other, chain), 0)
            elif phrases.chain[other] not in named:
                elsewhere += chance
        return {
            "pairs_direct": direct,
            "pairs_with_indirect": direct + indirect,
            "pairs_elsewhere": elsewhere,
            "pairs_total": sum(of_pairs[description].values()),
            "uses_last": mean(before[description][-1:], chain),
            "uses_before": mean(before[description], chain),
            "uses_after": mean(after[description], chain),
        }

    columns = boosting.from_rows(row(*key) for key in keys)
    return columns | {"own_odds": logit(chances), "is_named": candidates.columns["is_named"]}


def _other_uses(phrases: Phrases) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """For each description, the nearest ones with its noun before it, and those after it."""
    by_noun = defaultdict(list)
    for row in phrases.descriptions:
        by_noun[phrases.mentions[row].head.lower].append(row)
    before, after = {}, {}
    for rows in by_noun.values():
        for n, row in enumerate(rows):
            before[row] = rows[max(n - _NEIGHBOURS, 0) : n]
            after[row] = rows[n + 1 : n + 1 + _NEIGHBOURS]
    return before, after
