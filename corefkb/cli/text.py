"""`corefkb text` and `corefkb extract`: what a build would read, and the facts stated there."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

import typer

from corefkb.cli import read_options as flags
from corefkb.cli.output import note, print_json
from corefkb.cli.reading import Reading
from extractors.base.documents import Document, Link
from extractors.base.errors import InputError

_BATCH_CHARACTERS = 2_000_000


def text(
    context: typer.Context,
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Files, folders or globs; - is standard input."),
    ],
    links: Annotated[
        bool,
        typer.Option("--links", help="Print categories, redirects and other links instead."),
    ] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many lines.")] = None,
    exclude: flags.ExcludeOption = None,
    input_format: flags.InputFormatOption = None,
    encoding: flags.EncodingOption = None,
    delimiter: flags.DelimiterOption = None,
    text_column: flags.TextColumnOption = None,
    encyclopedic: flags.EncyclopedicOption = None,
    allow_other_languages: flags.AllowOtherLanguagesOption = None,
    max_bad_share: flags.MaxBadShareOption = None,
) -> None:
    """Print the cleaned documents as JSON lines, as a build would read them.

    What was skipped, and where, goes to standard error. The output is itself a valid input.

    Example: `corefkb text simplewiki-latest-pages-articles.xml.bz2 --limit 3`
    """
    from pipelines.readers import ReadOptions

    reading = Reading(inputs, exclude, ReadOptions(**flags.given(context)))
    seen: set[type] = set()

    def rows() -> Iterator[dict[str, Any]]:
        for item in reading.records():
            seen.add(type(item))
            if isinstance(item, Link) == links:
                yield asdict(item) if isinstance(item, Document) else item._asdict()

    for row in islice(rows(), limit):
        print_json(row)
    reading.report()
    if not seen:
        raise InputError("The inputs hold no text at all.")
    if links and Link not in seen:
        note("The inputs hold no links.")
    if not links and seen == {Link}:
        note("The inputs hold links but no prose. Give --links to see them.")


def extract(
    context: typer.Context,
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Anything that `build` reads; - is standard input."),
    ],
    exclude: flags.ExcludeOption = None,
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
    from pipelines.readers import ReadOptions

    reading = Reading(inputs, exclude, ReadOptions(**flags.given(context)))
    documents = (item for item in reading.records() if isinstance(item, Document))
    for batch in _batches(documents):
        for statement in find_statements(batch):
            print_json(statement._asdict())
    reading.report()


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
