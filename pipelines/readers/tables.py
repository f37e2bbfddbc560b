"""Users' small tables: pairs to score, lists of terms, corrections."""

import csv
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from extractors.base.errors import InputError
from extractors.text.prose import one_line
from pipelines.readers.input_file import display_name, open_file

_MAX_TITLE_ROWS = 10


@dataclass(frozen=True, slots=True)
class TableRow:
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
    (`columns=1`) is split at tabs only, so "Paris, Texas" stays whole.

    If a row near the top holds the first `columns` names of `header`, in any case and order,
    it and the titles above it are dropped, and cells come in the order of `header`.
    """
    path = os.fspath(path)
    with open_file(path, encoding) as file:
        file.require_text()
        lines = file.text().read().rstrip("\x1a").split("\n")
    delimiter = _delimiter(lines, columns)
    rows = list(_rows(display_name(path), lines, delimiter))
    rows = _below_header(rows, [name.casefold() for name in header], columns)
    for row in rows:
        if len(row.cells) < columns or not all(row.cells[:columns]):
            expected = f" ({', '.join(header[:columns])})" if header else ""
            raise InputError(
                f"{row.place}: expected {columns} value{'s' * (columns > 1)}{expected} separated "
                f"by tabs, but found {lines[row.line - 1].strip()[:80]!r}."
            )
    return rows


def _delimiter(lines: list[str], columns: int) -> str:
    if columns == 1 or any("\t" in line.strip() for line in lines):
        return "\t"
    return max(";,|", key=lambda mark: sum(line.count(mark) >= columns - 1 for line in lines))


def _rows(file: str, lines: list[str], delimiter: str) -> Iterator[TableRow]:
    for number, line in enumerate(lines, 1):
        if line.startswith("# ") or line.strip().lower() == f"sep={delimiter}":
            continue
        cells = tuple(map(one_line, split_names(line, delimiter)))
        if any(cells):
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


def _below_header(rows: list[TableRow], names: list[str], columns: int) -> list[TableRow]:
    for index, candidate in enumerate(rows[:_MAX_TITLE_ROWS] if names else []):
        found = [cell.casefold() for cell in candidate.cells]
        # In the middle of a list, "term" is just another term.
        set_apart = columns > 1 or index == 0 or rows[index - 1].line < candidate.line - 1
        if set_apart and set(names[:columns]) <= set(found):
            return [
                TableRow(tuple(cells.get(name, "") for name in names), row.file, row.line)
                for row in rows[index + 1 :]
                for cells in [dict(zip(found, row.cells, strict=False))]
            ]
    return rows
