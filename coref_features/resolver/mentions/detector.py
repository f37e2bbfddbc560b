"""What a mention detector offers. A model's file records which kind it holds."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Protocol, Self

from coref_features.resolver.document import ParsedDocument, Span
from coref_features.resolver.learning.members import Members
from coref_features.resolver.mentions.features import MentionTable


class Detector(Protocol):
    kind: ClassVar[str]

    def find_all(self, documents: Sequence[ParsedDocument]) -> Iterator[MentionTable]:
        """Their likely mentions, with columns `boundary`, `is_mention` and `is_anaphor`."""

    def accept(self, parsed: ParsedDocument, spans: Sequence[Span]) -> MentionTable:
        """The same for the caller's own mentions, none dropped and none changed."""

    def members(self) -> Members: ...

    @classmethod
    def load(cls, members: Members, encoder: str | None = None) -> Self:
        """`encoder` is the folder of a pretrained encoder, for a kind that uses one."""
