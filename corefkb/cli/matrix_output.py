"""A matrix of features as lines: the text that `print_rows` gives, a block at a time."""

import csv
import io
import json
import sys
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import orjson
from numpy.typing import NDArray

from corefkb.cli.options import Format
from corefkb.cli.output import json_line, print_rows
from kb.safe_text import inert

_BLOCK = 2000  # rows
# Python writes 1.2e-05 where orjson writes 0.000012. So it is given 1.2e-105, which is then mended.
_SMALL = np.array([float(f"{millionths}e-106") for millionths in range(100)])


def print_matrix(
    labels: Sequence[Sequence[str]],
    columns: Sequence[str],
    values: NDArray[np.float32],
    output: Format,
) -> None:
    """A line for each row, as JSON, CSV or TSV. `columns` name its labels, and then its values."""
    if output is Format.JSON:
        lines = _json_lines(columns)
    else:
        print_rows((), columns, output)
        lines = _delimited_lines("," if output is Format.CSV else "\t")
    for start in range(0, len(labels), _BLOCK):
        rows = slice(start, start + _BLOCK)
        sys.stdout.write("".join(lines(labels[rows], values[rows])))


_Lines = Callable[[Sequence[Sequence[str]], NDArray[np.float32]], list[str]]


def _json_lines(columns: Sequence[str]) -> _Lines:
    keys = (json.dumps(column).replace("%", "%%") for column in columns)
    template, quoted = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n", cache(json_line)

    def lines(labels: Sequence[Sequence[str]], values: NDArray[np.float32]) -> list[str]:
        rows = zip(labels, _mended(_as_json(values))[2:-2].split("],["), strict=True)
        return [template % (*map(quoted, label), *row.split(",")) for label, row in rows]

    return lines


def _delimited_lines(delimiter: str) -> _Lines:
    table = bytes.maketrans(b",]", f"{delimiter}\n".encode())

    @cache
    def quoted(label: str) -> str:
        """With the delimiter after it."""
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter, lineterminator="").writerow([inert(label), ""])
        return line.getvalue()

    def lines(labels: Sequence[Sequence[str]], values: NDArray[np.float32]) -> list[str]:
        rows = _mended(_as_json(values).translate(table, b"null"))[2:].split("[")
        # Each row ends in a line break, and then a delimiter or a second one.
        return ["".join(map(quoted, own)) + row[:-1] for own, row in zip(labels, rows, strict=True)]

    return lines


def _as_json(values: NDArray[np.float32]) -> bytes:
    """A list of rows, yet to be `_mended`, to six decimals and six digits. Unknown is null."""
    rounded = values.astype(np.float64, order="C").round(6)
    cells = rounded.ravel()
    size = np.abs(cells)
    long = np.flatnonzero(size > 1)
    tens = np.rint(cells[long] * 1e6) / 10
    # Half way, a number goes up or down as its binary value has it, which only formatting tells.
    hard = long[(size[long] >= 10) | (np.modf(np.abs(tens))[0] == 0.5)]
    formatted = [float(f"{cell:.6g}") for cell in cells[hard].tolist()]
    cells[long], cells[hard] = np.rint(tens) / 1e5, formatted
    small = np.flatnonzero((size < 1e-4) & (size > 0))
    cells[small] = np.copysign(_SMALL[np.rint(size[small] * 1e6).astype(np.intp)], cells[small])
    return orjson.dumps(rounded, option=orjson.OPT_SERIALIZE_NUMPY)


def _mended(text: bytes) -> str:
    return "e-".join(text.decode().split("e-1"))
