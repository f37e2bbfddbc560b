"""Reading and writing CoNLL-2012 and CorefUD."""

from coref_features.resolver.formats.alignment import align
from coref_features.resolver.formats.files import detect, parse, read, read_bytes
from coref_features.resolver.formats.records import ConllLines, CorpusDocument

__all__ = ["ConllLines", "CorpusDocument", "align", "detect", "parse", "read", "read_bytes"]
