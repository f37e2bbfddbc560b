"""What `Resolver` returns."""

from typing import Any

from coref_features.resolver.document import ResolvedDocument
from coref_features.resolver.output import rewrite, to_dict
from coref_features.resolver.output.chunks import Chunk, chunks_of
from coref_features.resolver.output.records import RecordOptions, to_records
from coref_features.resolver.output.rewriting import Replace, Replacement, Rewriter, check_options


class Resolution(ResolvedDocument):
    """A document's chains and links, and the forms that they can be given in.

    With `replace="all"`, descriptions are replaced as well as pronouns. Whatever is less likely
    than `min_score` to name the right thing is left as it was.
    """

    def to_dict(self) -> dict[str, Any]:
        """What `corefkb resolve` prints as JSON."""
        return to_dict(self, explain=any(link.reasons for link in self.links))

    def to_records(
        self, *, replace: Replace | None = None, min_score: float = 0, chunk_size: int | None = None
    ) -> list[dict[str, Any]]:
        """The JSON lines that it prints with these options: one, or one for each chunk."""
        explain = any(link.reasons for link in self.links)
        return to_records(self, RecordOptions(replace, min_score, chunk_size, explain))

    def rewritten(self, *, replace: Replace = "pronouns", min_score: float = 0) -> str:
        """The text with its pronouns replaced."""
        check_options(replace, min_score)
        return rewrite(self, replace, min_score)

    def replacements(
        self, *, replace: Replace = "pronouns", min_score: float = 0
    ) -> list[Replacement]:
        """What `rewritten` changes, in the order of the text."""
        check_options(replace, min_score)
        return Rewriter(self, min_score).replacements(replace)

    def chunks(
        self, size: int, *, replace: Replace = "pronouns", min_score: float = 0
    ) -> list[Chunk]:
        """The rewritten text, in passages of at most `size` characters that stand alone."""
        check_options(replace, min_score)
        return chunks_of(self, size, replace, min_score)

    def __repr__(self) -> str:
        return f"Resolution({self.texts})"
