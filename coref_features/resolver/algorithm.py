"""What every algorithm is given, and the default one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from coref_features.resolver.document import Link, Mention, ParsedDocument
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
    """The pair scorer's links, and then, with knowledge, the description stage's."""
    table, linker, knowledge = given.table, given.linker, given.knowledge
    scored = linker.scorer.score(table, knowledge)
    constraints = Constraints(table, knowledge)
    if given.explain:
        links = linker.explained_links(table, scored, constraints, knowledge)
    else:
        links = linker.links(table, scored, constraints)
    if given.service is None or given.model.descriptions is None:
        return links
    return given.model.descriptions.links(
        table,
        scored,
        links,
        given.service,
        constraints.may_join,
        adds_mentions=given.adds_mentions,
        explain=given.explain,
    )
