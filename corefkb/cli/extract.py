"""`corefkb extract`: the facts that a text states."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from corefkb.cli import read_options as flags
from corefkb.cli.output import note, print_json
from extractors.base.documents import Document

_BATCH_CHARACTERS = 2_000_000


def extract(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Anything that `build` reads; - is standard input."),
    ],
    input_format: flags.InputFormatOption = None,
    encoding: flags.EncodingOption = None,
    delimiter: flags.DelimiterOption = None,
    text_column: flags.TextColumnOption = None,
    encyclopedic: flags.EncyclopedicOption = None,
    allow_other_languages: flags.AllowOtherLanguagesOption = None,
    max_bad_share: flags.MaxBadShareOption = None,
) -> None:
    """Print the is-a and part-of facts in a text as JSON lines, before any scoring.

    Example: `echo "They grow fruits such as apples." | corefkb extract -`
    """
    from extractors.statements import find_statements
    from pipelines.readers import ReadOptions, Tally, clean, find_inputs, read_records

    options = ReadOptions(
        format=input_format,
        encoding=encoding,
        delimiter=delimiter,
        text_column=text_column,
        encyclopedic=bool(encyclopedic),
        allow_other_languages=bool(allow_other_languages),
        max_bad_share=ReadOptions.max_bad_share if max_bad_share is None else max_bad_share,
    )
    tally = Tally()
    documents = (
        item
        for input in find_inputs(inputs, streams=True)
        for record in read_records(input, options, tally)
        for item in clean(record, tally)
        if isinstance(item, Document)
    )
    for batch in _batches(documents):
        for statement in find_statements(batch):
            print_json(statement._asdict())
    for line in tally.describe():
        note(line)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
