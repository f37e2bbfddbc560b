"""The spaCy component: `nlp.add_pipe("corefkb")`.

spaCy imports this module whenever it makes a pipeline, so the resolver is imported only on use.
"""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

from coref_features.resolver.document import ResolvedDocument

PREFIX = "coref_clusters"


class CoreferenceComponent:
    """Puts each chain in `doc.spans["coref_clusters_N"]`, as spaCy's own resolver does."""

    def __init__(
        self,
        kb: str | None,
        model: str | None,
        knowledge: bool,
        prefix: str,
        encoder: str | None = None,
    ) -> None:
        from coref_features.resolver.api import Resolver

        self.resolver = Resolver(kb, model=model, knowledge=knowledge, encoder=encoder)
        self.prefix = prefix

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self.resolver.resolve(doc))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """The resolver batches by the length of the texts, and so needs no `batch_size`."""
        ahead, behind = tee(docs)
        return map(self._annotated, behind, self.resolver.resolve_many(ahead))

    def _annotated(self, doc: Doc, resolution: ResolvedDocument) -> Doc:
        for stale in [key for key in doc.spans if key.startswith(f"{self.prefix}_")]:
            del doc.spans[stale]
        for number, chain in enumerate(resolution.chains, 1):
            doc.spans[f"{self.prefix}_{number}"] = [
                doc.char_span(*resolution.document.characters(span)) for span in chain
            ]
        return doc


@Language.factory(
    "corefkb",
    default_config={
        "kb": None,
        "model": None,
        "knowledge": True,
        "prefix": PREFIX,
        "encoder": None,
    },
    requires=["token.tag", "token.dep"],
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    kb: str | None,
    model: str | None,
    knowledge: bool,
    prefix: str,
    encoder: str | None,
) -> CoreferenceComponent:
    return CoreferenceComponent(kb, model, knowledge, prefix, encoder)
