"""Users' small tables: pairs to score, lists of terms, corrections."""

import csv
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from extractors.base.errors import InputError
from extractors.text.prose import one_line
from pipelines.readers.input_file import open_file

_MAX_TITLE_ROWS = 10
_JSON_LINE = re.compile(r'\s*(?:\{\s*"|\[\s*".*\]\s*$)')
# Commas that separate nothing: in quotes, in a decimal number, and in "2,4-D".
_QUOTED_OR_DECIMAL = re.compile(r'"[^"]*"|(?<=;)-?\d+,\d+|\b\d+,\d+(?=-)')

Lines = dict[int, str]  # by their numbers


class TableRow(NamedTuple):
    cells: tuple[str, ...]
    file: str
    line: int

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


def read_table(
    path: str | os.PathLike[str],
    *,
    columns: int,
    header: Sequence[str] = (),
    encoding: str | None = None,
) -> list[TableRow]:
    """The rows of a file, or of standard input for `-`. Each has at least `columns` cells.

    Cells are separated by tabs, or by semicolons or commas in a file with no tab. A list
    (`columns=1`) without a header is split at tabs only, so "Paris, Texas" stays whole.

    If a row near the top holds the first `columns` names of `header`, in any case and order,
    it and the titles above it are dropped, and cells come in the order of `header`.
    JSON lines are lists of cells, or objects with those names.
    """
    with open_file(os.fspath(path), encoding) as file:
        file.require_text()
        every = enumerate(file.text().read().rstrip("\x1a").split("\n"), 1)
    lines = {n: line for n, line in every if line.strip() and not line.startswith("# ")}
    names = [name.casefold() for name in header]
    if _JSON_LINE.match(next(iter(lines.values()), "")):
        rows = [_json_row(file.name, number, line, names) for number, line in lines.items()]
    else:
        rows = list(_rows(file.name, lines, _delimiter(file.name, lines, names, columns)))
        rows = _below_header(_without_row_names(rows, lines), names, columns)
    for row in rows:
        if len(row.cells) < columns or not all(row.cells[:columns]):
            expected = f" ({', '.join(header[:columns])})" if header else ""
            raise InputError(
                f"{row.place}: expected {columns} value{'s' * (columns > 1)}{expected} separated "
                f"by tabs, but found {lines[row.line].strip()[:80]!r}."
            )
    return rows


def _json_row(file: str, number: int, line: str, names: list[str]) -> TableRow:
    with suppress(ValueError, RecursionError):
        cells = json.loads(line)
        if isinstance(cells, dict):
            by_name = {name.casefold(): value for name, value in cells.items()}
            cells = [by_name.get(name) for name in names]
        if isinstance(cells, list) and not any(isinstance(cell, list | dict) for cell in cells):
            texts = ("" if cell is None else one_line(str(cell)) for cell in cells)
            return TableRow(tuple(texts), file, number)
    raise InputError(
        f"{file}, line {number}: expected a JSON list of strings, or an object with "
        f"{', '.join(names)}. Write one on each line."
    )


def _delimiter(file: str, lines: Lines, names: list[str], columns: int) -> str:
    if any("\t" in line.strip() for line in lines.values()):
        return "\t"
    top = list(lines.values())[:_MAX_TITLE_ROWS] if names else []
    for line in top:
        for mark in ";,|":
            cells = [one_line(cell).casefold() for cell in split_line(line, mark)]
            if len(cells) > 1 and set(names[:columns]) <= set(cells):
                return mark
    bare = [_QUOTED_OR_DECIMAL.sub("", line) for line in lines.values()]
    # A mark with a space after it is more likely punctuation.
    tight = [mark for mark in ";,|" if all(re.search(rf"\{mark}(?! )", line) for line in bare)]
    if columns == 1:
        if tight and len(bare) > 1:
            raise InputError(
                f"{file} has {tight[0]!r} on every line, so it may be a table or a list. Put a "
                f"header with the column {names[0] if names else 'term'!r} above it, or quote "
                "each line."
            )
        return "\t"
    fitting = {mark: sum(line.count(mark) >= columns - 1 for line in bare) for mark in ";,|"}
    best = [mark for mark, count in fitting.items() if count == max(fitting.values())]
    if len(likely := [mark for mark in best if mark in tight]) > 1 and bare:
        raise InputError(
            f"{file} can be split at {likely[0]!r} or at {likely[1]!r}. Separate its cells with "
            "tabs, or put a header above them."
        )
    return (likely or best)[0]


def _rows(file: str, lines: Lines, delimiter: str) -> Iterator[TableRow]:
    # As R writes them: quotes around every cell that is no number.
    bare = (re.sub(r'"[^"]*"|\bNA\b|TRUE|FALSE|\d[eE]', "", line) for line in lines.values())
    quotes_all = not any(char.isalpha() for line in bare for char in line)
    split, hint = split_line if quotes_all else split_names, f"sep={delimiter}"
    plain = cache(one_line)  # a file of pairs repeats its cells
    for number, line in lines.items():
        cells = tuple(map(plain, split(line, delimiter)))
        if any(cells) and line.strip().lower() != hint:
            yield TableRow(cells, file, number)


def split_line(line: str, delimiter: str) -> list[str]:
    """Undo a spreadsheet's quoting, but keep the quotes in `"Weird Al" Yankovic`."""
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True))
    return line.rstrip("\n").split(delimiter)


def split_names(line: str, delimiter: str) -> list[str]:
    """As `split_line`, but quotes that one cell has and does not need are kept: `"Heroes"`."""
    has_one_quoted = delimiter == "\t" and "\t" in line and line.count('"') == 2
    if has_one_quoted and not {",", "\t"} & set(line.split('"')[1]):
        return line.split("\t")
    return split_line(line, delimiter)


def _without_row_names(rows: list[TableRow], lines: Lines) -> list[TableRow]:
    """R numbers its rows, and gives that column no place in the header."""

    def is_numbered(number: int, row: TableRow) -> bool:
        is_quoted = row.cells[0].isdecimal() and lines[row.line].startswith('"')
        return len(row.cells) == len(rows[0].cells) + 1 and (
            is_quoted or row.cells[0] == str(number)
        )

    if len(rows) < 2 or not all(is_numbered(*each) for each in enumerate(rows[1:], 1)):
        return rows
    return [rows[0], *(row._replace(cells=row.cells[1:]) for row in rows[1:])]


def _below_header(rows: list[TableRow], names: list[str], columns: int) -> list[TableRow]:
    for index, candidate in enumerate(rows[:_MAX_TITLE_ROWS] if names else []):
        found = [cell.casefold() for cell in candidate.cells]
        if not set(names[:columns]) <= set(found):
            continue
        # Straight after other rows, "term" is just another term. A title may have a date beside it.
        full = [row for row in rows[:index] if sum(map(bool, row.cells)) >= columns]
        data = [
            row
            for row in full
            if columns == 1 or not re.search(r"[\d:]", "".join(row.cells[:columns]))
        ]
        set_apart = not data or rows[index - 1].line < candidate.line - 1
        if not set_apart and len(data) == 1 < columns:
            raise InputError(
                f"{candidate.place} may be the header, or a row. Leave a blank line above it if it "
                "is the header, or put a header on the first line if it is not."
            )
        if set_apart:
            return [
                TableRow(tuple(cells.get(name, "") for name in names), row.file, row.line)
                for row in rows[index + 1 :]
                for cells in [dict(zip(found, row.cells, strict=False))]
            ]
    return rows
