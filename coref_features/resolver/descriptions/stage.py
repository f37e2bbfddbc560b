"""One document through the stage: candidates, both models, and the revised links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from coref_features.resolver.descriptions import explanation
from coref_features.resolver.descriptions.knowledge import DescriptionKnowledge, corrected_odds
from coref_features.resolver.descriptions.links import MayJoin, revise
from coref_features.resolver.descriptions.phrases import Phrases
from coref_features.resolver.descriptions.scoring import (
    PRIOR,
    Combination,
    first_columns,
    informed_candidates,
    pair_chances,
    second_columns,
    shipped_model,
)
from coref_features.resolver.document import Explainer, Link, Span
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Trees
from coref_features.resolver.linking.scorer import Scored
from coref_features.resolver.mentions.features import MentionTable

# Whether two lists of a table's rows may be one chain.
RowTest = Callable[[Sequence[int], Sequence[int]], bool]


@dataclass(frozen=True)
class DescriptionLinker:
    """The stage, as it follows one kind of pair scorer."""

    first: Trees
    combination: Combination

    @classmethod
    def shipped(cls, kind: str) -> "DescriptionLinker":
        model = shipped_model()
        return cls(model.first, model.combinations[kind])

    def links(
        self,
        table: MentionTable,
        scored: Scored | None,
        links: Sequence[Link],
        service: Service,
        may_join: RowTest,
        *,
        adds_mentions: bool = True,
    ) -> tuple[list[Link], Explainer]:
        """The pair scorer's `links`, with those of descriptions revised, and why they were."""
        phrases = Phrases.of(table.parsed, table.mentions, links, adds_mentions)
        if not phrases.descriptions:
            return list(links), list
        knowledge = DescriptionKnowledge(phrases, service)
        candidates = informed_candidates(phrases, knowledge)
        if not len(candidates.chain):
            return list(links), list
        first = first_columns(candidates)
        scores = PRIOR + self.first.score(first) + corrected_odds(first)
        second = second_columns(phrases, candidates, scores, pair_chances(phrases, table, scored))
        scores += self.combination.trees.score(second)
        allows = by_span(table, may_join)
        revision = revise(phrases, links, candidates, scores, self.combination, allows)

        def explain(asked: Sequence[Link]) -> list[Link]:
            made = {link: revision.made[link] for link in asked if link in revision.made}
            if not made:
                return list(asked)
            columns = boosting.select(first | second, np.array(list(made.values())))
            weights = explanation.weights_of((self.first, self.combination.trees), columns)
            explained = {}
            for n, (link, row) in enumerate(made.items()):
                names = [int(candidates.first[row]), int(candidates.latest[row])]
                description = int(candidates.description[row])
                reasons = explanation.reasons(
                    phrases.mentions[names[-1]],
                    phrases.mentions[description],
                    {name: float(values[n]) for name, values in columns.items()},
                    {theme: float(values[n]) for theme, values in weights.items()},
                    knowledge.facts(names, description),
                )
                explained[link] = replace(link, reasons=reasons)
            return [explained.get(link, link) for link in asked]

        return revision.links, explain


def by_span(table: MentionTable, may_join: RowTest) -> MayJoin:
    """The test knows only the table's mentions, so one that the stage added meets no objection."""
    rows = {mention.span: row for row, mention in enumerate(table.mentions)}

    def allows(*sides: Sequence[Span]) -> bool:
        first, second = ([rows[span] for span in side if span in rows] for side in sides)
        return not first or not second or may_join(first, second)

    return allows
