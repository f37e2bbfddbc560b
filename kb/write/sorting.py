"""Reading Parquet parts in key order, in bounded memory, however many there are."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

# Beyond this many readings of each row, it is cheaper to write the rows again, sorted.
_MAX_READINGS = 4


class _RowGroup(NamedTuple):
    path: Path
    footer: pq.FileMetaData
    number: int
    size: int  # bytes in memory
    least: Any  # of the key's first column; None when Parquet did not record it
    most: Any

    def read(self, columns: Sequence[str] | None) -> pa.Table:
        file = pq.ParquetFile(self.path, metadata=self.footer)
        return file.read_row_group(self.number, columns, use_threads=False)

    def slices(self, cuts: Sequence[Any]) -> range:
        """The slices that may have rows in this group."""
        if self.least is None:
            return range(len(cuts) + 1)
        return range(bisect_right(cuts, self.least), bisect_right(cuts, self.most) + 1)


def sorted_slices(
    paths: Sequence[Path], key: Sequence[str], columns: Sequence[str] | None, max_bytes: int
) -> Iterator[pa.Table]:
    """Cut the range of the key's first column into slices, and sort one slice at a time."""
    groups = [group for path in paths for group in _row_groups(path, key[0])]
    total = sum(group.size for group in groups)
    cuts = _cuts(groups, key[0], -(-total // max_bytes)) if total > max_bytes else []
    if sum(group.size * len(group.slices(cuts)) for group in groups) <= _MAX_READINGS * total:
        yield from _read_slices(groups, key, columns, cuts)
        return
    with tempfile.TemporaryDirectory(dir=paths[0].parent) as folder:
        runs = _write_runs(groups, key[0], columns, cuts, max_bytes, Path(folder))
        groups = [group for path in runs for group in _row_groups(path, key[0])]
        yield from _read_slices(groups, key, columns, cuts)


def _row_groups(path: Path, column: str) -> Iterator[_RowGroup]:
    footer = pq.read_metadata(path)
    position = footer.schema.names.index(column)
    for number in range(footer.num_row_groups):
        group = footer.row_group(number)
        known = group.column(position).statistics
        bounds = (known.min, known.max) if known and known.has_min_max else (None, None)
        yield _RowGroup(path, footer, number, group.total_byte_size, *bounds)


def _cuts(groups: Sequence[_RowGroup], column: str, slices: int) -> list[Any]:
    """Values of a column that divide the rows about evenly."""
    rows = sum(group.footer.row_group(group.number).num_rows for group in groups)
    stride, seen, sample = max(1, rows // (slices * 256)), 0, []
    for group in groups:
        values = group.read([column])[column]
        sample += values.take(np.arange(-seen % stride, len(values), stride)).to_pylist()
        seen += len(values)
    sample.sort()
    return sorted({sample[len(sample) * n // slices] for n in range(1, slices)})


def _read_slices(
    groups: Sequence[_RowGroup], key: Sequence[str], columns: Sequence[str] | None, cuts: list[Any]
) -> Iterator[pa.Table]:
    needed: list[list[_RowGroup]] = [[] for _ in range(len(cuts) + 1)]
    for group in groups:
        for number in group.slices(cuts):
            needed[number].append(group)
    for sources, (low, high) in zip(needed, pairwise([None, *cuts, None]), strict=True):
        if pieces := [_between(group.read(columns), key[0], low, high) for group in sources]:
            yield _sorted(pa.concat_tables(pieces).combine_chunks(), key)


def _write_runs(
    groups: Sequence[_RowGroup],
    column: str,
    columns: Sequence[str] | None,
    cuts: list[Any],
    max_bytes: int,
    folder: Path,
) -> Iterator[Path]:
    """The same rows in files of about `max_bytes`, each with a row group for each slice."""
    waiting, size = [], 0
    for number, group in enumerate(groups, 1):
        waiting.append(group.read(columns))
        size += group.size
        if size < max_bytes and number < len(groups):
            continue
        rows, path = pa.concat_tables(waiting).sort_by(column), folder / f"{number}.parquet"
        ends = [0, *np.searchsorted(rows[column].to_numpy(), cuts).tolist(), rows.num_rows]
        with pq.ParquetWriter(path, rows.schema, use_dictionary=False) as writer:
            for start, end in pairwise(dict.fromkeys(ends)):
                writer.write_table(rows.slice(start, end - start))
        yield path
        waiting, size = [], 0


def _between(rows: pa.Table, column: str, low: Any, high: Any) -> pa.Table:
    if low is not None:
        rows = rows.filter(pc.greater_equal(rows[column], low))
    if high is not None:
        rows = rows.filter(pc.less(rows[column], high))
    return rows


def _sorted(rows: pa.Table, key: Sequence[str]) -> pa.Table:
    """Sort, unless a much quicker look shows that there is no need."""
    before, after = rows.slice(0, max(0, rows.num_rows - 1)), rows.slice(1)
    ordered = pc.less_equal(before[key[-1]], after[key[-1]])
    for column in reversed(key[:-1]):
        tie = pc.and_(pc.equal(before[column], after[column]), ordered)
        ordered = pc.or_(pc.less(before[column], after[column]), tie)
    if pc.all(ordered, min_count=0).as_py():
        return rows
    return rows.sort_by([(column, "ascending") for column in key])
