"""What `Resolver` returns."""

from typing import Any

from coref_features.resolver.document import ResolvedDocument
from coref_features.resolver.output import rewrite, to_dict


class Resolution(ResolvedDocument):
    """A document's chains and links, and the forms that they can be given in."""

    def to_dict(self) -> dict[str, Any]:
        """What `corefkb resolve` prints as JSON."""
        return to_dict(self, explain=any(link.reasons for link in self.links))

    def rewritten(self) -> str:
        """The text with its pronouns replaced."""
        return rewrite(self)

    def __repr__(self) -> str:
        return f"Resolution({self.texts})"
