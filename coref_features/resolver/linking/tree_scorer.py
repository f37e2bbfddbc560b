"""The mention-pair model. It scores each anaphor's candidates against having no antecedent.

Three stages each correct the one before: anaphoricity, a first pass over all candidates, and a
second over a shortlist, which sees the first's chains.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Reason
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.learning.boosting import (
    Columns,
    Floats,
    Indices,
    TreeParameters,
    Trees,
    logit,
    sigmoid,
)
from coref_features.resolver.learning.counts import Counts
from coref_features.resolver.learning.members import Members
from coref_features.resolver.linking.candidates import candidate_pairs
from coref_features.resolver.linking.chain_features import chain_features, shortlist
from coref_features.resolver.linking.explanation import explain
from coref_features.resolver.linking.pairs import counted_keys, pair_features
from coref_features.resolver.linking.priors import points_forward, prior_odds
from coref_features.resolver.linking.scorer import Pass, Scored
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.provisional import ProvisionalChains

_LEAST_ANAPHORICITY = 0.04
_TREES = ("is_mention", "is_anaphor", "first", "second")


class Stages(NamedTuple):
    anaphoricity: TreeParameters
    first: TreeParameters
    second: TreeParameters
    # The second pass starts from this share of the first's score, which leaves it room to differ.
    carried: float
    # In training, one in so many of the first pass's unlikely wrong candidates stands for the rest.
    thinning: int


@dataclass(frozen=True)
class TreeScorer:
    kind: ClassVar[str] = "trees"
    stages: ClassVar[Stages] = Stages(
        anaphoricity=TreeParameters(80, leaves=15, rate=0.05, column_share=0.3, smallest_leaf=60),
        first=TreeParameters(220, leaves=40, rate=0.12, column_share=0.3, random_splits=True),
        second=TreeParameters(
            300, leaves=40, rate=0.05, column_share=0.25, penalty=15, random_splits=True
        ),
        carried=0.7,
        thinning=4,
    )

    is_mention: Trees
    is_anaphor: Trees
    counts: Counts
    first: Trees
    second: Trees

    def score(self, table: MentionTable, knowledge: DocumentKnowledge | None) -> Scored | None:
        pairs = self.candidates(table)
        if not len(pairs):
            return None
        table = rescored(table, knowledge, self.is_mention, self.is_anaphor)
        first = self.first_pass(table, knowledge, pairs, self.counts)
        provisional = ProvisionalChains.of(len(table), pairs, first.scores(self.first))
        rows = shortlist(table, provisional, self.always_shortlisted(first.columns))
        if not len(rows):
            return None
        second = self.second_pass(table, knowledge, first, provisional, rows)
        scores = second.scores(self.second) + self.fixed_odds(second.columns)
        return Scored(provisional, second, scores)

    @classmethod
    def candidates(cls, table: MentionTable) -> Indices:
        if not len(table):
            return np.empty((0, 2), dtype=np.intp)
        likely = table.columns["is_anaphor"] > _LEAST_ANAPHORICITY
        has_cue = table.columns["follows_cataphor"] + table.columns["spelled_out_before"] > 0
        speakers_at = table.keys["quoted_at"][table.columns["person"] == 1]
        has_said_i = np.isin(table.keys["head_index"] + 1, speakers_at)
        return candidate_pairs(table, likely | has_cue | has_said_i)

    @classmethod
    def first_pass(
        cls,
        table: MentionTable,
        knowledge: DocumentKnowledge | None,
        pairs: Indices,
        counts: Counts,
    ) -> Pass:
        columns = pair_features(table, pairs) | counts.rates(counted_keys(table, pairs))
        if knowledge:
            columns |= knowledge.of_candidates(pairs)
        # The odds of having an antecedent, shared among some twenty candidates.
        return Pass(pairs, columns, logit(columns["anaphor_is_anaphor"]) - 3)

    @classmethod
    def second_pass(
        cls,
        table: MentionTable,
        knowledge: DocumentKnowledge | None,
        first: Pass,
        provisional: ProvisionalChains,
        rows: Indices,
    ) -> Pass:
        pairs = first.pairs[rows]
        columns = chain_features(table, provisional, first.columns, rows)
        if knowledge:
            columns |= knowledge.of_shortlist(provisional, pairs, columns)
        return Pass(pairs, columns, cls.stages.carried * provisional.scores[rows])

    @staticmethod
    def always_shortlisted(columns: Columns) -> NDArray[np.bool_]:
        return points_forward(columns)

    @staticmethod
    def fixed_odds(columns: Columns) -> Floats:
        return prior_odds(columns)

    def explain(
        self,
        table: MentionTable,
        knowledge: DocumentKnowledge | None,
        scored: Scored,
        rows: Sequence[int],
    ) -> Iterator[tuple[Reason, ...]]:
        return explain((self.first, self.second), table.mentions, knowledge, scored, rows)

    def members(self, folder: str) -> Members:
        # A model's scorers all count the same pairs.
        trees = {f"{folder}/{part}": getattr(self, part) for part in _TREES}
        return Members.of({"pair_counts": self.counts} | trees)

    @classmethod
    def load(cls, members: Members, folder: str) -> Self:
        trees = {part: members.trees(f"{folder}/{part}") for part in _TREES}
        return cls(counts=members.counts("pair_counts"), **trees)


def mention_columns(table: MentionTable, knowledge: DocumentKnowledge | None) -> Columns:
    return table.columns | (knowledge.of_mentions if knowledge else {})


def rescored(
    table: MentionTable, knowledge: DocumentKnowledge | None, is_mention: Trees, is_anaphor: Trees
) -> MentionTable:
    columns = mention_columns(table, knowledge)
    return table.adding(
        {
            name: sigmoid(logit(columns[name]) + trees.score(columns)).astype(np.float32)
            for name, trees in [("is_mention", is_mention), ("is_anaphor", is_anaphor)]
        }
    )
