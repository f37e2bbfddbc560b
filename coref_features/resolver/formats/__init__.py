"""Reading and writing annotated documents: CoNLL-2012, CorefUD and JSON lines."""

from coref_features.resolver.formats.alignment import Comparison, align, compare
from coref_features.resolver.formats.files import detect, parse, read, read_bytes
from coref_features.resolver.formats.parses import parsed, parsed_many
from coref_features.resolver.formats.records import CorpusDocument, SourceLines

__all__ = [
    "Comparison",
    "CorpusDocument",
    "SourceLines",
    "align",
    "compare",
    "detect",
    "parse",
    "parsed",
    "parsed_many",
    "read",
    "read_bytes",
]
