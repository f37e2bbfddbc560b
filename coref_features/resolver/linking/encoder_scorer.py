"""The accurate model's pair scorer: the same trees, correcting the network's scores.

None of the fixed odds in `priors` is used.
"""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.learning.boosting import (
    Columns,
    Floats,
    Groups,
    Indices,
    TreeParameters,
)
from coref_features.resolver.learning.counts import Counts
from coref_features.resolver.linking.candidates import crossing
from coref_features.resolver.linking.scorer import Pass, Scored
from coref_features.resolver.linking.tree_scorer import Stages, TreeScorer
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.provisional import ProvisionalChains

_LEAST_CHANCE = 3e-4
_MOST_CANDIDATES = 12
# For a pair that is too far apart for the network, and shares a word or a speaker.
_UNSCORED_ODDS = -3.0


class EncoderScorer(TreeScorer):
    kind: ClassVar[str] = "encoder"
    stages: ClassVar[Stages] = Stages(
        anaphoricity=TreeParameters(40, leaves=10, rate=0.05, column_share=0.3, smallest_leaf=60),
        first=TreeParameters(80, leaves=24, rate=0.1, column_share=0.3, random_splits=True),
        second=TreeParameters(
            150, leaves=24, rate=0.05, column_share=0.25, penalty=15, random_splits=True
        ),
        carried=0.8,
        thinning=1,
    )

    def score(self, table: MentionTable, knowledge: DocumentKnowledge | None) -> Scored | None:
        """A cataphor keeps the network's score, as the trees' corpus may never have linked one."""
        if (scored := super().score(table, knowledge)) is None:
            return None
        pairs, odds = scored.second.pairs, scored.second.columns["encoder_cataphor"]
        scores = np.where(odds > 0, odds, scored.scores)
        # Looking back as well, it could join two people.
        scores[np.isin(pairs[:, 1], pairs[odds > 0, 0])] = -np.inf
        return replace(scored, scores=scores)

    @classmethod
    def candidates(cls, table: MentionTable) -> Indices:
        """The network's best, and those of the fast model's that it has not ruled out."""
        if not len(table) or table.neural is None:
            return np.empty((0, 2), dtype=np.intp)
        size, rows = len(table), table.keys["neural_row"]
        scored = table.neural.places(rows)[table.neural.candidates[rows]]
        anaphors, places = np.nonzero((scored >= 0) & (scored < np.arange(size)[:, None]))
        cataphors, _ = table.neural.cataphors(rows)
        found = [
            np.column_stack([scored[anaphors, places], anaphors]),
            super().candidates(table),
            cataphors,
        ]
        pairs = np.unique(np.concatenate(found), axis=0)
        pairs = pairs[np.lexsort((-pairs[:, 0], pairs[:, 1]))]  # by anaphor, and nearest first
        pairs = pairs[~crossing(table, pairs)]
        chances = table.neural.pair_columns(rows, pairs)["encoder_chance"]
        rank = Groups(pairs[:, 1]).rank(np.nan_to_num(chances))
        is_best = (chances > _LEAST_CHANCE) & (rank < _MOST_CANDIDATES)
        return pairs[is_best | np.isnan(chances) | (_cataphor_odds(table, pairs) > 0)]

    @classmethod
    def first_pass(
        cls,
        table: MentionTable,
        knowledge: DocumentKnowledge | None,
        pairs: Indices,
        counts: Counts,
    ) -> Pass:
        assert table.neural
        plain = super().first_pass(table, knowledge, pairs, counts)
        columns = table.neural.pair_columns(table.keys["neural_row"], pairs)
        columns["encoder_cataphor"] = _cataphor_odds(table, pairs)
        groups, odds = Groups(pairs[:, 1]), columns["encoder_odds"]
        columns["encoder_behind"] = groups.largest(odds) - odds
        for name in table.neural.of_mentions:
            columns[f"antecedent_{name}"] = table.columns[name][pairs[:, 0]]
            columns[f"anaphor_{name}"] = table.columns[name][pairs[:, 1]]
        unscored = np.minimum(plain.offsets, _UNSCORED_ODDS)
        return Pass(pairs, plain.columns | columns, np.where(np.isnan(odds), unscored, odds))

    @classmethod
    def second_pass(
        cls,
        table: MentionTable,
        knowledge: DocumentKnowledge | None,
        first: Pass,
        provisional: ProvisionalChains,
        rows: Indices,
    ) -> Pass:
        second = super().second_pass(table, knowledge, first, provisional, rows)
        chances = np.bincount(provisional.entity, np.nan_to_num(first.columns["encoder_chance"]))
        second.columns["chain_encoder_chance"] = chances[provisional.entity[rows]].astype("f4")
        return second

    @staticmethod
    def always_shortlisted(columns: Columns) -> NDArray[np.bool_]:
        return columns["encoder_cataphor"] > 0

    @staticmethod
    def fixed_odds(columns: Columns) -> Floats:
        return np.zeros(len(columns["encoder_odds"]))


def _cataphor_odds(table: MentionTable, pairs: Indices) -> NDArray[np.float32]:
    """0 for a pair that is not a pronoun and the later mention that it points to."""
    assert table.neural
    cataphors, odds = table.neural.cataphors(table.keys["neural_row"])
    later, of_mention = np.full(len(table), -1), np.zeros(len(table), dtype=np.float32)
    later[cataphors[:, 0]], of_mention[cataphors[:, 0]] = cataphors[:, 1], odds
    return of_mention[pairs[:, 0]] * (later[pairs[:, 0]] == pairs[:, 1])
