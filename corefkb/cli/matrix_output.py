"""A matrix of features as lines: the same text as `print_rows` gives, without Python for each cell."""

import csv
import io
import json
import re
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
_SMALL, _LARGE = 1e-4, 1e6  # beyond these, Python and orjson write a number differently
_UNUSUAL = re.compile(r"-?(?:0\.0000\d+|[\d.]+e[-+]?\d+)")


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
    return lambda labels, values: [
        template % (*map(quoted, label), *row.split(","))
        for label, row in zip(labels, _numbers(values, bytes), strict=True)
    ]


def _delimited_lines(delimiter: str) -> _Lines:
    table = bytes.maketrans(b",", delimiter.encode())

    @cache
    def quoted(label: str) -> str:
        """With the delimiter after it."""
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter, lineterminator="").writerow([inert(label), ""])
        return line.getvalue()

    return lambda labels, values: [
        f"{''.join(map(quoted, label))}{row}\n"
        for label, row in zip(
            labels, _numbers(values, lambda text: text.translate(table, b"nul")), strict=True
        )
    ]


def _numbers(values: NDArray[np.float32], change: Callable[[bytes], bytes]) -> list[str]:
    """Each row's numbers, as JSON writes them and then changed, without the brackets."""
    rounded, unusual = _rounded(values)
    text = change(orjson.dumps(rounded, option=orjson.OPT_SERIALIZE_NUMPY))
    rows = text[2:-1].decode().split("[")
    rows = [row[: row.rindex("]")] for row in rows]
    for row in unusual:
        rows[row] = _UNUSUAL.sub(lambda number: repr(float(number[0])), rows[row])
    return rows


def _rounded(values: NDArray[np.float32]) -> tuple[NDArray[np.float64], list[int]]:
    """To six decimals and six digits, and the rows that have a very small or large number."""
    rounded = values.astype(np.float64, order="C").round(6)
    cells = rounded.ravel()
    size = np.abs(cells)
    long = np.flatnonzero(size > 1)
    millionths = np.rint(cells[long] * 1e6)
    # A last digit of 5 goes up or down as its binary value has it, which only formatting tells.
    with np.errstate(invalid="ignore"):
        hard = long[(size[long] >= 10) | (millionths % 10 == 5)]
    formatted = [float(f"{cell:.6g}") for cell in cells[hard].tolist()]
    cells[long] = np.rint(millionths / 10) / 1e5
    cells[hard] = formatted
    unusual = np.flatnonzero((size < _SMALL) & (size > 0) | (size >= _LARGE))
    return rounded, np.unique(unusual // values.shape[1]).tolist()
