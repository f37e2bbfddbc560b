"""What a pair scorer offers. A model's file records which kind it holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

from coref_features.resolver.document import Reason
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.learning.boosting import Columns, Floats, Groups, Indices, Trees
from coref_features.resolver.learning.members import Members
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.provisional import ProvisionalChains


@dataclass(frozen=True)
class Pass:
    """The pairs that a pass scores, with their features and the scores that it starts from."""

    pairs: Indices
    columns: Columns
    offsets: Floats

    def scores(self, trees: Trees) -> Floats:
        return trees.score_with_early_exit(self.columns, self.offsets, Groups(self.pairs[:, 1]))


@dataclass(frozen=True)
class Scored:
    """The log odds of `second.pairs`, each against its anaphor's having no antecedent."""

    provisional: ProvisionalChains
    second: Pass
    scores: Floats


class PairScorer(Protocol):
    kind: ClassVar[str]

    def score(self, table: MentionTable, knowledge: DocumentKnowledge | None) -> Scored | None:
        """None if no mention has a candidate."""

    def explain(
        self,
        table: MentionTable,
        knowledge: DocumentKnowledge | None,
        scored: Scored,
        rows: Sequence[int],
    ) -> Iterator[tuple[Reason, ...]]:
        """The reasons for each of the scored pairs' `rows`, weightiest first."""

    def members(self, folder: str) -> Members: ...

    @classmethod
    def load(cls, members: Members, folder: str) -> Self: ...
