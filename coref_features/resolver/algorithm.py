"""What every algorithm is given, and those that link by the model's own pair scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from coref_features.resolver.document import Explainer, Link, Mention, ParsedDocument
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.linking import bell_tree, integer_programme
from coref_features.resolver.linking.chains import Linker
from coref_features.resolver.linking.clustering import Clustering, best_first
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.linking.scorer import Scored
from coref_features.resolver.linking.windows import in_windows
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

DEFAULT_ALGORITHM = "mention-pair"
# The ways from pair scores to chains, by the name of the algorithm.
CLUSTERINGS: dict[str, Clustering] = {
    DEFAULT_ALGORITHM: best_first,
    "bell-tree": partial(in_windows, bell_tree.search),
    "ilp": partial(in_windows, integer_programme.search),
}


def mention_pair(given: AlgorithmInput, clustering: Clustering = best_first) -> list[Link]:
    links, explain = explainable_links(given, clustering)
    return explain(links) if given.explain else links


def explainable_links(
    given: AlgorithmInput, clustering: Clustering = best_first
) -> tuple[list[Link], Explainer]:
    return links_from(given.linker.scorer.score(given.table, given.knowledge), given, clustering)


def links_from(
    scored: Scored | None, given: AlgorithmInput, clustering: Clustering
) -> tuple[list[Link], Explainer]:
    """The pair scorer's links, and then, with knowledge, the description stage's."""
    table, linker, knowledge = given.table, given.linker, given.knowledge
    constraints = Constraints(table, knowledge)
    links, of_pairs = linker.explainable_links(table, scored, constraints, knowledge, clustering)
    if given.service is None or given.model.descriptions is None:
        return links, of_pairs
    links, of_descriptions = given.model.descriptions.links(
        table, scored, links, given.service, constraints.may_join, adds_mentions=given.adds_mentions
    )
    return links, lambda asked: of_descriptions(of_pairs(asked))
