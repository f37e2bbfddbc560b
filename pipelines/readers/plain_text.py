"""Plain text: a file is a document, or several when it is very long."""

from collections.abc import Iterator

from extractors.base.documents import Document
from extractors.text.prose import cut_point, tidy
from pipelines.readers.options import MAX_DOCUMENT_CHARACTERS, ReadOptions
from pipelines.readers.records import NO_TEXT, Record, part_id
from pipelines.readers.source import Source
from pipelines.readers.tally import Tally


def recognises(source: Source, options: ReadOptions) -> bool:
    return True


def read(source: Source, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    title, part = title_of(source), 0
    for piece in pieces(source):
        if text := tidy(piece):
            part += 1
            encyclopedic = options.encyclopedic and part == 1
            yield Document(part_id(source.file_name, part), title, text, encyclopedic)
    if not part:
        tally.skip(NO_TEXT, source.name)


def title_of(source: Source) -> str:
    return (source.file_name.rpartition(".")[0] or source.file_name).replace("_", " ")


def pieces(source: Source) -> Iterator[str]:
    """The text, cut at good breaks into parts that are each small enough for a document."""
    stream, pending = source.text(), ""
    while more := stream.read(MAX_DOCUMENT_CHARACTERS + 1 - len(pending)):
        pending += more
        if len(pending) > MAX_DOCUMENT_CHARACTERS:
            end = cut_point(pending, MAX_DOCUMENT_CHARACTERS)
            yield pending[:end]
            pending = pending[end:]
    yield pending
