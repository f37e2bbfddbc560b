"""Reading one input: the table of formats, and the check on how much of it was bad."""

from collections.abc import Iterator
from typing import Protocol

from extractors.base.documents import Document, Link, WikidataItem
from extractors.base.errors import InputError
from extractors.text.wikitext.cleaning import clean_page, is_about_its_title
from extractors.text.wikitext.page import ARTICLE_NAMESPACE, WikiPage
from extractors.text.wikitext.templates import MAX_DEPTH, TooDeeplyNestedError
from pipelines.readers import (
    category_tables,
    delimited,
    epub,
    json_lines,
    mail,
    markdown,
    mediawiki_sql,
    mediawiki_xml,
    parquet,
    pdf,
    plain_text,
    web_pages,
    wikidata,
    wikiextractor,
    word,
)
from pipelines.readers.input_file import InputFile, open_file
from pipelines.readers.inputs import Input
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, documents
from pipelines.readers.tally import Tally


class InputFormat(Protocol):
    """A module with these two functions. One that reads no text sets `BINARY = True`."""

    def recognises(self, file: InputFile, options: ReadOptions) -> bool: ...

    def read(self, file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]: ...


# The first that recognises a file reads it.
FORMATS: dict[str, InputFormat] = {
    "parquet": parquet,
    "pdf": pdf,
    "docx": word,
    "epub": epub,
    "markdown": markdown,
    "email": mail,
    "sql": mediawiki_sql,
    "wikiextractor": wikiextractor,
    "html": web_pages,
    "xml": mediawiki_xml,
    "wikidata": wikidata,
    "jsonl": json_lines,
    "categories": category_tables,
    "csv": delimited,
    "text": plain_text,
}
_SYNONYMS = {"tsv": "csv", "json": "jsonl", "txt": "text", "md": "markdown", "mediawiki": "xml"}
_SYNONYMS |= {"htm": "html", "eml": "email", "mbox": "email"}
# A shorter file may have as many bad records as one of this length.
_FEWEST_RECORDS_JUDGED = 50


def read_records(input: Input, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    """Stream an input. It is sound only if the stream ends without an `InputError`."""
    own = Tally()
    if len(input.paths) > 1:
        records = mediawiki_sql.read_together(input.paths, options, own)
        yield from _checked(records, input.name, options, own, tally)
        return
    with open_file(input.paths[0], options.encoding) as file:
        yield from read_file(file, options, tally)


def read_file(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    """The same, for a file that is open."""
    reader, own = format_of(file, options), Tally()
    if not getattr(reader, "BINARY", False):
        file.require_text()
    return _checked(reader.read(file, options, own), file.name, options, own, tally)


def _checked(
    stream: Iterator[Record], name: str, options: ReadOptions, own: Tally, tally: Tally
) -> Iterator[Record]:
    records = 0
    try:
        for record in stream:
            records += 1
            yield record
    finally:
        tally.merge(own)
    total, share = records + own.dropped.total(), options.max_bad_share
    if own.malformed > min(share * max(total, _FEWEST_RECORDS_JUDGED), max(share, 0.5) * total):
        raise InputError(
            f"{name}: too many bad records, {own.malformed:,} of {total:,}. Repair them, "
            f"name the format with --input-format, or raise --max-bad-share from {share:g}.\n  "
            + "\n  ".join(own.describe())
        )


def format_of(file: InputFile, options: ReadOptions) -> InputFormat:
    if options.format is not None:
        name = options.format.lower()
        if (reader := FORMATS.get(_SYNONYMS.get(name, name))) is None:
            raise InputError(f"The format {options.format!r} is not one of {', '.join(FORMATS)}.")
        return reader
    reader = next(found for found in FORMATS.values() if found.recognises(file, options))
    # These two then say what is wrong with the file. As prose it would be mined in silence.
    if reader is plain_text and file.suffix in ("jsonl", "ndjson", "json"):
        return json_lines
    if reader is plain_text and delimited.is_some_table(file, options):
        return delimited
    return reader


def clean(record: Record, tally: Tally) -> Iterator[Document | Link | WikidataItem]:
    """The prose and links of a wiki page. Any other record passes as it is."""
    if not isinstance(record, WikiPage):
        yield record
        return
    place = f"the page {record.title!r}"
    try:
        page = clean_page(record)
    except TooDeeplyNestedError:
        tally.reject(f"templates nested more than {MAX_DEPTH} deep", place)
        return
    if record.namespace == ARTICLE_NAMESPACE and not page.disambiguates:
        about_title = record.encyclopedic and is_about_its_title(record.title)
        yield from documents(record.id, record.title, page.prose, about_title, tally, place)
    if record.encyclopedic:
        yield from page.links
