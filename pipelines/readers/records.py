"""What readers yield, and how a document is made from a text or from named fields."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from extractors.base.decoding import decode
from extractors.base.documents import Document, Link, WikidataItem
from extractors.base.errors import InputError
from extractors.english.column_names import TEXT_COLUMNS
from extractors.text.prose import cut_point, looks_wrapped, one_line, tidy
from extractors.text.wikitext.cleaning import is_about_its_title
from extractors.text.wikitext.extracts import prose_of_extract
from extractors.text.wikitext.inline import decode_entities
from extractors.text.wikitext.page import WikiPage
from pipelines.readers.anchors import without_anchors
from pipelines.readers.input_file import STANDARD_INPUT, InputFile
from pipelines.readers.languages import require_english_address
from pipelines.readers.options import MAX_DOCUMENT_CHARACTERS, ReadOptions
from pipelines.readers.tally import Tally
from pipelines.readers.wiki_projects import is_encyclopedia

Record = Document | WikiPage | Link | WikidataItem

NO_TEXT = "no text"
SECTION_REDIRECT = "a redirect to a section"
NO_ENCYCLOPEDIA = "a category or redirect of a wiki that is no encyclopedia"
MAX_TITLE_CHARACTERS = 500
_WIKI_ADDRESS = re.compile(r"[?&]curid=|\.wik(?:ipedia|inews)\.org/wiki/")


def documents(
    id: str, title: str, text: str, encyclopedic: bool, tally: Tally, place: str
) -> Iterator[Document]:
    """The document for a tidied text, in several parts if it is very long."""
    if not text:
        tally.skip(NO_TEXT, place)
    id, title = one_line(id[:MAX_TITLE_CHARACTERS]), one_line(title[:MAX_TITLE_CHARACTERS])
    start, part = 0, 1
    while start < len(text):
        end = len(text)
        if end - start > MAX_DOCUMENT_CHARACTERS:
            end = cut_point(text, MAX_DOCUMENT_CHARACTERS, start)
        # Only the first part opens with the sentence that defines the title.
        about_title = encyclopedic and bool(title) and part == 1
        yield Document(part_id(id, part), title, text[start:end].strip(), about_title)
        start, part = end, part + 1


def title_of(file: InputFile) -> str:
    return (file.file_name.rpartition(".")[0] or file.file_name).replace("_", " ")


def file_documents(
    file: InputFile, title: str, paragraphs: Iterable[str], options: ReadOptions, tally: Tally
) -> Iterator[Document]:
    """The document that a whole file is. Without a title of its own, it takes the file's name."""
    tidied = filter(None, (tidy(" ".join(each.split())) for each in paragraphs))
    title = one_line(title) or title_of(file)
    if not options.verbatim:
        text = "\n".join(tidied)
        yield from documents(file.file_name, title, text, options.encyclopedic, tally, file.name)
    elif text := "\n\n".join(tidied):
        yield Document(file.name, title, text)
    else:
        tally.skip(NO_TEXT, file.name)


def part_id(id: str, part: int) -> str:
    return id if part == 1 else f"{id}#{part}"


def extract_documents(
    id: str, title: str, text: str, encyclopedic: bool, tally: Tally, place: str
) -> Iterator[Document | Link]:
    """The document for a wiki's page that another tool has made into plain text, and its links.

    Only an `encyclopedic` wiki's links lead to pages about what they name.
    """
    text, anchors = without_anchors(text)
    prose = prose_of_extract(one_line(title), tidy(text, may_be_wrapped=looks_wrapped(text)))
    yield from documents(id, title, prose, encyclopedic and is_about_its_title(title), tally, place)
    if encyclopedic:
        yield from anchors


def column_key(name: str) -> str:
    return one_line(name).casefold()


def text_column(names: Sequence[str], options: ReadOptions) -> str | None:
    """Which of the names holds the text, in whatever case it is written."""
    return next(iter(_text_columns(names, options)), None)


def _text_columns(names: Sequence[str], options: ReadOptions) -> list[str]:
    """Those that may, the likeliest first."""
    if options.text_column and options.text_column in names:
        return [options.text_column]
    by_key = {column_key(name): name for name in reversed(names)}
    wanted = [column_key(options.text_column)] if options.text_column else TEXT_COLUMNS
    return (
        [by_key["text"]]
        if "text" in wanted and "text" in by_key
        else [by_key[key] for key in wanted if key in by_key]
    )


def no_text_column(file: InputFile, names: Sequence[str], options: ReadOptions) -> InputError:
    listed = ", ".join(repr(name[:40]) for name in names[:20])
    return InputError(
        f"{file.name} has no column or field named {options.text_column or 'text'!r}. "
        f"It has {listed or 'none'}. Name the one that holds the text with --text-column, "
        "or give --input-format text if it is no table."
    )


class Fields:
    """Which fields of a row or JSON object hold the text, the title and the id."""

    def __init__(self, file: InputFile, names: Sequence[str], options: ReadOptions) -> None:
        by_key = {column_key(name): name for name in reversed(names)}
        self._file, self._options = file, options
        self._candidates = _text_columns(names, options)
        self.text = next(iter(self._candidates), None)
        self._id, self._title, self._url, self._encyclopedic = (
            by_key.get(key) for key in ("id", "title", "url", "encyclopedic")
        )
        used = (*self._candidates, self._id, self._title, self._url, self._encyclopedic)
        self.used = list(dict.fromkeys(name for name in used if name is not None))

    def documents(
        self, row: Mapping[Any, Any], number: int, line: int, tally: Tally, place: str
    ) -> Iterator[Document | Link]:
        """The document in the `number`th record of the file, and any links in its text."""
        if len(self._candidates) > 1:
            self._settle(row)
        text = row.get(self.text)
        if isinstance(text, bytes):
            text = decode(text, self._options.encoding)
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if self.text is None or not isinstance(text, str | None):
            tally.reject(
                "no text field" if self.text is None else "the text is not a string", place
            )
            return iter(())
        id, title, url = (_as_text(row.get(name)) for name in (self._id, self._title, self._url))
        if self._options.verbatim:
            path = self._file.path if self._file.path == STANDARD_INPUT else self._file.name
            return iter([Document(id or f"{path}:{line}", title, text or "")])
        id = id or f"{self._file.file_name}:{number}"
        flag = _as_text(row.get(self._encyclopedic)).lower()
        encyclopedic = flag in ("true", "1", "yes") or self._options.encyclopedic
        if title and _WIKI_ADDRESS.search(url):
            require_english_address(self._file, url, self._options)
            encyclopedic |= flag not in ("false", "0", "no") and is_encyclopedia(url)
            title = decode_entities(title)  # WikiExtractor escapes it even in JSON
            return extract_documents(id, title, text or "", encyclopedic, tally, place)
        return documents(id, title, tidy(text or ""), encyclopedic, tally, place)

    def _settle(self, row: Mapping[Any, Any]) -> None:
        """A "document" beside a "sentence" may be its id. The text is the first with a space."""
        for name in self._candidates:
            value = row.get(name)
            if isinstance(value, list) or " " in _as_text(value):
                self.text, self._candidates = name, [name]
                return


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace").strip()
    return "" if value is None or isinstance(value, list | dict) else str(value).strip()
