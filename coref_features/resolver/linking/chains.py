"""A pair scorer with its thresholds, which turn its scores into links and chains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coref_features.resolver.document import Chain, Explainer, Link, Reason, chains_from_links
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.learning.boosting import Indices
from coref_features.resolver.linking.clustering import (
    Choice,
    Clustering,
    LinkThresholds,
    best_first,
)
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.linking.copulas import named_subjects
from coref_features.resolver.linking.scorer import PairScorer, Scored
from coref_features.resolver.linking.stated import stated_links
from coref_features.resolver.mentions.features import MentionTable


@dataclass(frozen=True)
class Linker:
    scorer: PairScorer
    thresholds: LinkThresholds

    def links(
        self, table: MentionTable, scored: Scored | None, constraints: Constraints
    ) -> list[Link]:
        return self.explainable_links(table, scored, constraints, None)[0]

    def explainable_links(
        self,
        table: MentionTable,
        scored: Scored | None,
        constraints: Constraints,
        knowledge: DocumentKnowledge | None,
        clustering: Clustering = best_first,
    ) -> tuple[list[Link], Explainer]:
        """The same links, and a way to get the reasons for any of them."""
        if scored is None:
            return [], list
        pairs = named_subjects(table.mentions, scored.second.pairs)
        choices = clustering(table.mentions, pairs, scored.scores, self.thresholds, constraints)
        rows = {_link(table, pairs, choice): choice.row for choice in choices}
        remarks = {choice.row: choice.remark for choice in choices if choice.remark}
        stated = {
            replace(link, reasons=()): link for link in stated_links(table, list(rows), constraints)
        }

        def explain(links: Sequence[Link]) -> list[Link]:
            chosen = [link for link in links if link in rows]
            wanted = [rows[link] for link in chosen]
            reasons = self.scorer.explain(table, knowledge, scored, wanted) if wanted else ()
            explained = dict(stated)
            for link, row, why in zip(chosen, wanted, reasons, strict=True):
                if (scored_as := scored.second.pairs[row, 0]) != pairs[row, 0]:
                    said = (
                        f"the text says that the antecedent is “{table.mentions[scored_as].text}”"
                    )
                    why = (*why, Reason(f"{said}, which the other reasons speak of"))
                if row in remarks:
                    why = (*why, Reason(remarks[row]))
                explained[link] = replace(link, reasons=why)
            return [explained.get(link, link) for link in links]

        return [*rows, *stated], explain


def chains_of(table: MentionTable, links: Sequence[Link], singletons: bool) -> tuple[Chain, ...]:
    """With `singletons`, a likely mention that nothing links to is a chain of its own."""
    chains = chains_from_links(links)
    if not singletons or not len(table):
        return chains
    linked = {span for chain in chains for span in chain}
    likely = np.flatnonzero(table.columns["is_mention"] * table.columns["boundary"] > 0.4)
    alone = [(span,) for row in likely if (span := table.mentions[row].span) not in linked]
    return tuple(sorted([*chains, *alone]))


def _link(table: MentionTable, pairs: Indices, choice: Choice) -> Link:
    antecedent, anaphor = (table.mentions[row].span for row in pairs[choice.row])
    return Link(anaphor, antecedent, choice.chance)
