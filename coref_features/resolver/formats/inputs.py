"""A file to resolve, as documents. Unlike text for mining it is not tidied, so offsets hold."""

import codecs
import re
from dataclasses import dataclass

from coref_features.resolver.document import Document
from coref_features.resolver.formats import files, json_layouts, json_records
from coref_features.resolver.formats.records import STANDARD_INPUT, CorpusDocument, SourceLines
from extractors.base.decoding import decode
from extractors.base.errors import InputError

_TABLE_NAME = re.compile(r"\.(csv|tsv|parquet)(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_WIKI_DUMP = re.compile(r'\s*(<\?xml[^>]*>\s*)?<(mediawiki|doc id=")')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.02


@dataclass(frozen=True)
class Text:
    id: str
    content: str | Document
    # The lines to write back, for CoNLL-2012 and CorefUD.
    source: SourceLines | None = None
    # As `Resolver.resolve` takes them: in characters of a string, or in tokens of a `Document`.
    mentions: tuple[tuple[int, int], ...] = ()


def read_input(
    path: str, encoding: str | None = None, *, given_mentions: bool = False
) -> list[Text]:
    """Plain text is one document, and JSON lines have one each.

    With `given_mentions`, a document that marks no chains, not even an empty list, is refused.
    """
    name = STANDARD_INPUT if path == "-" else path
    data = files.read_bytes(path)
    text = decode(data, encoding)
    format = files.detect(text)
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
    if _TABLE_NAME.search(path) or _WIKI_DUMP.match(text):
        raise InputError(
            f"{name} is a table or a wiki dump, which would be resolved as one text. Take its "
            f"documents out first: `corefkb text {path} | corefkb resolve -`."
        )
    controls = len(_CONTROL.findall(text[:4096]))
    if text.startswith(("%PDF-", "PK\x03\x04")) or controls > 2 + _MOST_CONTROLS * len(text[:4096]):
        raise InputError(f"{name} is not text. Convert it to plain text, or name its --encoding.")
    # The mark counts as a character, as it does for a program that reads the file as UTF-8.
    marked = data.startswith(codecs.BOM_UTF8) and not text.startswith("\ufeff")
    return [Text(path, "\ufeff" * marked + text)]


def _marked(annotated: CorpusDocument) -> Text:
    document = annotated.document
    spans = tuple(span for chain in annotated.chains for span in chain)
    if annotated.raw:
        return Text(document.id, document.text, None, tuple(map(document.characters, spans)))
    return Text(document.id, document, annotated.source, spans)
