"""A pair scorer with its thresholds, which turn its scores into links and chains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coref_features.resolver.document import Chain, Link, Reason, chains_from_links
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.learning.boosting import Indices
from coref_features.resolver.linking.clustering import Choice, LinkThresholds, best_first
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
        self, table: MentionTable, knowledge: DocumentKnowledge | None, explain: bool = False
    ) -> list[Link]:
        scored = self.scorer.score(table, knowledge)
        if scored is None or not explain:
            return links_of(table, scored, self.thresholds, knowledge)
        pairs = named_subjects(table.mentions, scored.second.pairs)
        constraints = Constraints(table, knowledge)
        choices = best_first(table.mentions, pairs, scored.scores, self.thresholds, constraints)
        reasons = self.scorer.explain(table, knowledge, scored, [row for row, _ in choices])
        links = []
        for choice, why in zip(choices, reasons, strict=True):
            if (scored_as := scored.second.pairs[choice.row, 0]) != pairs[choice.row, 0]:
                said = f"the text says that the antecedent is “{table.mentions[scored_as].text}”"
                why = (*why, Reason(f"{said}, which the other reasons speak of"))
            links.append(replace(_link(table, pairs, choice), reasons=why))
        return links + stated_links(table, links, constraints, explain=True)


def links_of(
    table: MentionTable,
    scored: Scored | None,
    thresholds: LinkThresholds,
    knowledge: DocumentKnowledge | None = None,
) -> list[Link]:
    if scored is None:
        return []
    pairs = named_subjects(table.mentions, scored.second.pairs)
    constraints = Constraints(table, knowledge)
    choices = best_first(table.mentions, pairs, scored.scores, thresholds, constraints)
    links = [_link(table, pairs, choice) for choice in choices]
    return links + stated_links(table, links, constraints)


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
