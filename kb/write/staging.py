"""A build's tables as Parquet files on the local disk, waiting to be published."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from sqlalchemy import BigInteger, Boolean, Float, Integer, LargeBinary, SmallInteger, Text

from kb.schema import metadata
from kb.write.sorting import sorted_slices

# Subclasses come before their bases.
_ARROW_TYPES = (
    (BigInteger, pa.int64()),
    (SmallInteger, pa.int16()),
    (Integer, pa.int32()),
    (Float, pa.float32()),
    (Boolean, pa.bool_()),
    (Text, pa.string()),
    (LargeBinary, pa.binary()),
)
_LONGEST_INDEXED = 2_600  # bytes. An entry of a PostgreSQL index holds 2,704
# Small row groups, so that a range of keys can be read out of a sorted part.
_PARQUET = {"use_dictionary": False, "row_group_size": 32_768}


def arrow_schema(table: str) -> pa.Schema:
    return pa.schema(
        (column.name, next(arrow for sql, arrow in _ARROW_TYPES if isinstance(column.type, sql)))
        for column in metadata.tables[table].columns
    )


def term_columns(table: str) -> list[str]:
    return [column.name for column in metadata.tables[table].columns if column.info.get("term")]


def write_part(table: str, rows: pa.Table, file: Path | BinaryIO) -> None:
    """Columns are cast to the table's types; missing ones, and NaN, are null."""
    schema = arrow_schema(table)
    columns = [
        _storable(rows[field.name].cast(field.type))
        if field.name in rows.column_names
        else pa.nulls(rows.num_rows, field.type)
        for field in schema
    ]
    pq.write_table(_indexable(table, pa.table(columns, schema=schema)), file, **_PARQUET)


def _indexable(table: str, rows: pa.Table) -> pa.Table:
    """Text too long for an index is cut short. Where it is part of the key, its row is left out.

    Both databases get the same rows. A term is found by the hash of its whole spelling.
    """
    described = metadata.tables[table]
    indexed = {column for index in described.indexes for column in index.columns}
    for column in described.columns:
        if isinstance(column.type, Text) and (column.primary_key or column in indexed):
            values = rows[column.name]
            is_long = pc.fill_null(pc.greater(pc.binary_length(values), _LONGEST_INDEXED), False)
            if not pc.any(is_long).as_py():
                continue
            if column.primary_key:
                rows = rows.filter(pc.invert(is_long))
            else:
                cut = pc.if_else(is_long, pc.utf8_slice_codeunits(values, 0, 600), values)
                rows = rows.set_column(rows.column_names.index(column.name), column.name, cut)
    return rows


class Staging:
    """Each table is a folder of parts, so that neither writer nor loader holds it whole."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def tables(self) -> list[str]:
        return list(metadata.tables)

    def write(self, table: str, rows: pa.Table | Mapping[str, Any]) -> None:
        given = rows if isinstance(rows, pa.Table) else pa.table(dict(rows))
        if given.num_rows:
            write_part(table, given, self.next_part(table))

    def next_part(self, table: str) -> Path:
        """Where to put a file that `write_part` made."""
        (self.folder / table).mkdir(parents=True, exist_ok=True)
        return self.folder / table / f"{len(self._paths(table)):06}.parquet"

    def parts(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        for path in self._paths(table):
            yield pq.ParquetFile(path).read(columns=columns)

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        empty = arrow_schema(table).empty_table()
        empty = empty.select(columns) if columns else empty
        return pa.concat_tables([empty, *self.parts(table, columns)])

    def count(self, table: str) -> int:
        return sum(pq.read_metadata(path).num_rows for path in self._paths(table))

    def in_key_order(
        self, table: str, columns: Sequence[str] | None = None, *, max_bytes: int = 64 << 20
    ) -> Iterator[pa.Table]:
        """The rows by primary key, about `max_bytes` at a time. `columns` must include the key.

        Rows that share the key's first column come together. Parts in any order will do.
        """
        key = [column.name for column in metadata.tables[table].primary_key]
        if not key:
            return self.parts(table, columns)
        return sorted_slices(self._paths(table), key, columns, max_bytes)

    def _paths(self, table: str) -> list[Path]:
        return sorted((self.folder / table).glob("*.parquet"))


def _storable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without what only one of the databases would keep: NaN, and NUL in text."""
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_string(column.type) and any(map(_may_hold_nul, column.chunks)):
        return pc.replace_substring(column, "\0", "\ufffd")
    return column


def _may_hold_nul(strings: pa.Array) -> bool:
    return not np.frombuffer(strings.buffers()[2] or b"", np.uint8).all()
