"""Annotated documents of any format, parsed, with their chains in the parse's tokens."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from coref_features.resolver.document import Chain, ParsedDocument
from coref_features.resolver.formats import characters
from coref_features.resolver.formats.records import CorpusDocument
from coref_features.resolver.parsing import parser

if TYPE_CHECKING:
    from spacy.language import Language


def parsed(nlp: "Language", document: CorpusDocument) -> tuple[ParsedDocument, tuple[Chain, ...]]:
    """Given tokens and sentences are kept. A raw text is parsed as `resolve` would parse it."""
    return next(parsed_many(nlp, [document]))


def parsed_many(
    nlp: "Language", documents: Sequence[CorpusDocument]
) -> Iterator[tuple[ParsedDocument, tuple[Chain, ...]]]:
    """As `parsed`, and faster for short documents."""
    items = ((d.document.id, d.document.text if d.raw else d.document) for d in documents)
    for given, parse in zip(documents, parser.parse_many(nlp, items), strict=True):
        if given.raw:
            marked = characters.in_characters(given.document, given.chains)
            yield parse, characters.grown(parse.document, marked)
        else:
            yield parse, given.chains
