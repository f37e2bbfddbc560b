"""Plain text: a file is a document, or several when it is very long."""

from collections.abc import Iterator

from extractors.base.documents import Document
from extractors.text.prose import cut_point, tidy
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import MAX_DOCUMENT_CHARACTERS, ReadOptions
from pipelines.readers.records import NO_TEXT, Record, part_id, title_of
from pipelines.readers.tally import Tally


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return True


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    title, part = title_of(file), 0
    for piece in pieces(file):
        if text := tidy(piece):
            part += 1
            encyclopedic = options.encyclopedic and part == 1
            yield Document(part_id(file.file_name, part), title, text, encyclopedic)
    if not part:
        tally.skip(NO_TEXT, file.name)


def pieces(file: InputFile) -> Iterator[str]:
    """The text, cut at good breaks into parts that are each small enough for a document."""
    stream, pending = file.text(), ""
    while more := stream.read(MAX_DOCUMENT_CHARACTERS + 1 - len(pending)):
        pending += more
        if len(pending) > MAX_DOCUMENT_CHARACTERS:
            end = cut_point(pending, MAX_DOCUMENT_CHARACTERS)
            yield pending[:end]
            pending = pending[end:]
    yield pending
