"""What every algorithm is given, and the default one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from coref_features.resolver.document import Link, Mention, ParsedDocument
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.linking.chains import Linker
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.model import Model


@dataclass(frozen=True)
class AlgorithmInput:
    table: MentionTable
    model: Model
    service: Service | None = None
    # Whether links should carry their reasons, where those cost something.
    explain: bool = False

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
        """None unless there is a service, and the model was trained with one."""
        if self.service is None or self.model.informed is None:
            return None
        return DocumentKnowledge(self.table, self.service, self.model.features)


Algorithm = Callable[[AlgorithmInput], list[Link]]


def mention_pair(given: AlgorithmInput) -> list[Link]:
    if not given.mentions:
        return []
    return given.linker.links(given.table, given.knowledge, given.explain)
