"""What every algorithm is given, and the default one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from coref_features.resolver.document import Explainer, Link, Mention, ParsedDocument
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.linking.chains import Linker
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.model import Model


@dataclass(frozen=True)
class AlgorithmInput:
    table: MentionTable
    model: Model
    service: Service | None = None
    # Whether links should carry their reasons, where those cost something.
    explain: bool = False
    # Whether links may have other mentions than the table's. Not if the caller chose those.
    adds_mentions: bool = False

    @property
    def parsed(self) -> ParsedDocument:
        return self.table.parsed

    @property
    def mentions(self) -> list[Mention]:
        return self.table.mentions

    @property
    def linker(self) -> Linker:
        return (self.service and self.model.informed) or self.model.plain

    @cached_property
    def knowledge(self) -> DocumentKnowledge | None:
        """None unless there are mentions and a service, and the model was trained with one."""
        if self.service is None or self.model.informed is None or not self.mentions:
            return None
        return DocumentKnowledge(self.table, self.service, self.model.features)


Algorithm = Callable[[AlgorithmInput], list[Link]]


def mention_pair(given: AlgorithmInput) -> list[Link]:
    links, explain = explainable_links(given)
    return explain(links) if given.explain else links


def explainable_links(given: AlgorithmInput) -> tuple[list[Link], Explainer]:
    """The pair scorer's links, and then, with knowledge, the description stage's."""
    table, linker, knowledge = given.table, given.linker, given.knowledge
    scored = linker.scorer.score(table, knowledge)
    constraints = Constraints(table, knowledge)
    links, of_pairs = linker.explainable_links(table, scored, constraints, knowledge)
    if given.service is None or given.model.descriptions is None:
        return links, of_pairs
    links, of_descriptions = given.model.descriptions.links(
        table, scored, links, given.service, constraints.may_join, adds_mentions=given.adds_mentions
    )
    return links, lambda asked: of_descriptions(of_pairs(asked))
