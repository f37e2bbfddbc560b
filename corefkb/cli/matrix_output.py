"""A matrix of features as lines: the text that `print_rows` gives, a block at a time."""

import csv
import io
import json
import sys
from collections.abc import Sequence
from functools import partial

import numpy as np
import orjson
from numpy.typing import NDArray

from corefkb.cli.options import Format
from corefkb.cli.output import json_line, print_rows
from kb.safe_text import inert

_BLOCK = 500  # rows
# Python writes 1.2e-05 where orjson writes 0.000012. So it is given 1.2e-105, which is then mended.
_SMALL = np.array([float(f"{millionths}e-106") for millionths in range(100)])


def print_matrix(
    columns: Sequence[str],
    labels: Sequence[str],
    places: NDArray[np.intp],
    values: NDArray[np.float32],
    output: Format,
) -> None:
    """A line for each row, as JSON, CSV or TSV: the labels at its `places`, then its values."""
    if not values.size:  # some groups have no features of a lone mention
        named = ([labels[place] for place in own] for own in places.tolist())
        print_rows((dict(zip(columns, own, strict=True)) for own in named), columns, output)
        return
    if output is Format.JSON:
        quoted, lines = list(map(json_line, labels)), partial(_json_lines, columns)
    else:
        print_rows((), columns, output)
        delimiter = "," if output is Format.CSV else "\t"
        quoted, lines = _cells(labels, delimiter), partial(_delimited_lines, delimiter)
    label_at = np.array(quoted, dtype=object)
    for start in range(0, len(values), _BLOCK):
        rows = slice(start, start + _BLOCK)
        sys.stdout.write(lines(label_at[places[rows]], _as_json(values[rows])))


def _json_lines(columns: Sequence[str], labels: NDArray[np.object_], numbers: bytes) -> str:
    template = "{" + ", ".join(f"{json.dumps(column)}: %s" for column in columns) + "}\n"
    rows = zip(labels.tolist(), _mended(numbers)[2:-2].split("],["), strict=True)
    return "".join([template % (*own, *row.split(",")) for own, row in rows])


def _cells(labels: Sequence[str], delimiter: str) -> list[str]:
    """Each as a cell, with the delimiter after it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows((inert(label), "") for label in labels)
    return text.getvalue().split("\n")[:-1]


def _delimited_lines(delimiter: str, labels: NDArray[np.object_], numbers: bytes) -> str:
    text = _mended(numbers.translate(bytes.maketrans(b",]", f"{delimiter}\n".encode()), b"null"))
    rows = np.array(text[2:-1].split(f"{delimiter}["), dtype=object)
    return "".join(np.column_stack([labels, rows]).ravel().tolist())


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
