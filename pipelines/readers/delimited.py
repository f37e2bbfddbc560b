"""CSV and TSV files with a text column."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from extractors.base.errors import InputError
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import MAX_RECORD_CHARACTERS, ReadOptions
from pipelines.readers.records import Fields, Record, no_text_column, text_column
from pipelines.readers.tables import split_line
from pipelines.readers.tally import Tally

_DELIMITERS = "\t,;|"
_MAX_TITLE_LINES = 20
_SUFFIXES = ("csv", "tsv", "tab")
_COLUMN_NAME = re.compile(r"(?:\S{1,40}(?: \S{1,40}){0,3}(?<![.!?]))?")
_LONG_CELL = re.compile(r"(?: [^\s,;|]++){6}")
_WRITTEN_TITLE = re.compile(r"[,;|] \w")
_IDENTIFIER = re.compile(r"[^\W\d][\w.-]{0,40}")


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]


def find_header(
    file: InputFile, options: ReadOptions, accepts: Callable[[list[str]], object]
) -> Header | None:
    """The first acceptable row, below any titles. One of several cells beats one of a single."""
    lines = file.head.split("\n", _MAX_TITLE_LINES)[:_MAX_TITLE_LINES]
    if not (file.suffix in _SUFFIXES or options.format or options.text_column):
        # Most files are prose, and there can be 100,000 of them, so rule lines out cheaply.
        lines = ["" if _LONG_CELL.search(line) else line for line in lines]
    headers = [
        Header(number, delimiter, names)
        for number, line in enumerate(lines, 1)
        if line
        for delimiter in options.delimiter or _DELIMITERS
        if (names := trimmed(split_line(line, delimiter))) and accepts(names)
    ]
    return max(headers, key=lambda header: len(header.names) > 1, default=None)


def trimmed(cells: list[str]) -> list[str]:
    """Without the padding and the empty last columns that spreadsheets add."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def recognises(file: InputFile, options: ReadOptions) -> bool:
    header = _text_header(file, options)
    if header is None:
        return False
    if file.suffix in _SUFFIXES or options.text_column:
        return True
    if len(header.names) == 1:  # "Contents" or "Abstract" may well head a plain text.
        return header.line == 1 and header.names[0].lower() == "text" and file.suffix != "txt"
    return all(map(_COLUMN_NAME.fullmatch, header.names)) and _rows_agree(file, header)


def is_some_table(file: InputFile, options: ReadOptions) -> bool:
    """Whether reading the file as prose would be a mistake, though it has no known column."""
    if file.suffix in _SUFFIXES:
        return bool(file.head.strip())
    header = _any_header(file, options)
    return header is not None and header.line == 1 and _rows_agree(file, header)


def _text_header(file: InputFile, options: ReadOptions) -> Header | None:
    return find_header(file, options, lambda names: text_column(names, options))


def _any_header(file: InputFile, options: ReadOptions) -> Header | None:
    return find_header(
        file, options, lambda names: len(names) > 1 and all(map(_IDENTIFIER.fullmatch, names))
    )


def _rows_agree(file: InputFile, header: Header) -> bool:
    first, *lines = [f"{line}\n" for line in file.head.split("\n")[header.line - 1 :]]
    # A title such as "Provo, Utah" may head paragraphs that happen to have one comma each.
    is_known = text_column(header.names, ReadOptions()) and lines[:1] != ["\n"]
    if _WRITTEN_TITLE.search(first) and not is_known:
        return False
    rows = islice((row for _, row in _rows(iter(lines), header, None) if trimmed(row)), 20)
    fits = [len(trimmed(row)) <= len(header.names) <= len(row) for row in rows]
    return 2 * sum(fits) >= len(fits) > 0


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    header = _text_header(file, options)
    if header is None:
        first = file.head.strip().partition("\n")[0]
        guess = _any_header(file, options)
        names = guess.names if guess else split_line(first, max(_DELIMITERS, key=first.count))
        raise no_text_column(file, names, options)
    fields = Fields(file, header.names, options)
    width, needed = len(header.names), header.names.index(fields.text or "") + 1
    lines = islice(file.lines(tally), header.line, None)
    number = 0
    for line, row in _rows(lines, header, file):
        cells = trimmed(row)
        if not cells or cells == header.names:
            continue
        number += 1
        if width == 1:
            cells = [header.delimiter.join(cells)]
        if len(cells) > width or len(row) < needed:
            tally.reject("not as many cells as the header", file.place(line))
        else:
            named = dict(reversed(list(zip(header.names, cells, strict=False))))
            yield from fields.documents(named, number, line, tally, file.place(line))


def _are_rows(lines: list[str], header: Header) -> bool:
    """Whether what reads as one cell of several lines is rows between two stray quotes."""
    if len(lines) < 2 or len(header.names) < 2:
        return False
    rows = [line.split(header.delimiter) for line in lines if line.strip()]
    # Prose has commas, so those alone show nothing.
    is_telling = header.delimiter == "\t" or all(row[0].isdecimal() for row in rows)
    return is_telling and all(len(row) == len(header.names) for row in rows)


def _rows(
    lines: Iterator[str], header: Header, file: InputFile | None
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line. A stray quote does not swallow the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    taken: list[str] = []
    put_back: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while size < MAX_RECORD_CHARACTERS and (
            line := put_back.pop() if put_back else next(lines, "")
        ):
            size = len(line) + (size if taken else 0)
            taken.append(line)
            yield line

    number = header.line + 1
    while True:
        try:
            for row in csv.reader(
                feed(), delimiter=header.delimiter, strict=True, skipinitialspace=True
            ):
                if _are_rows(taken, header):
                    rows = (split_line(line, header.delimiter) for line in taken)
                    yield from enumerate(rows, number)
                else:
                    yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            unfinished = "end of data" in str(error) and not taken[-1].endswith("\n")
            if file and unfinished and header.delimiter != "\t":
                raise InputError(
                    f"{file.name} is truncated: a quote in the row at line {number} is never "
                    "closed. Copy the file again, or close the quote."
                ) from None
        if len(taken) > 1:  # The last line may start a sound row of several lines.
            put_back.append(taken.pop())
        for line in taken:
            yield number, split_line(line, header.delimiter)
            number += 1
        taken.clear()
