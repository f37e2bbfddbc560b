"""A file to resolve, as documents. Unlike text for mining it is not tidied, so offsets hold."""

import codecs
from dataclasses import dataclass

from coref_features.resolver.document import Document
from coref_features.resolver.formats import files, json_layouts, json_records
from coref_features.resolver.formats.records import STANDARD_INPUT, CorpusDocument, SourceLines
from extractors.base.decoding import decode
from extractors.base.errors import InputError


@dataclass(frozen=True)
class Text:
    id: str
    content: str | Document
    # The lines to write back, for CoNLL-2012 and CorefUD.
    source: SourceLines | None = None
    # As `Resolver.resolve` takes them: in characters of a string, or in tokens of a `Document`.
    mentions: tuple[tuple[int, int], ...] = ()


def texts_of(
    data: bytes, path: str, encoding: str | None, is_annotated: bool, given_mentions: bool
) -> list[Text]:
    """A plain text is one document, and a corpus has several.

    With `given_mentions`, a document that marks no chains, not even an empty list, is refused.
    """
    name = STANDARD_INPUT if path == "-" else path
    text = decode(data, encoding)
    format = files.detect(text) if is_annotated else None
    if format == "json":
        records = json_records.parse(text, name)
        if given_mentions:
            return [_marked(json_layouts.annotated(record)) for record in records]
        return [Text(json_layouts.id_of(each), json_layouts.unannotated(each)) for each in records]
    if format:
        return [_marked(document) for document in files.parse(text, name)]
    if given_mentions:
        raise InputError(
            "--given-mentions needs CoNLL-2012 or CorefUD, or JSON lines with chains, "
            f"and {name} is none of them."
        )
    # The mark counts as a character, as it does for a program that reads the file as UTF-8.
    marked = data.startswith(codecs.BOM_UTF8) and not text.startswith("\ufeff")
    return [Text(path, "\ufeff" * marked + text)]


def _marked(annotated: CorpusDocument) -> Text:
    document = annotated.document
    spans = tuple(span for chain in annotated.chains for span in chain)
    if annotated.raw:
        return Text(document.id, document.text, None, tuple(map(document.characters, spans)))
    return Text(document.id, document, annotated.source, spans)
