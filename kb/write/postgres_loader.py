"""Loading staged tables into PostgreSQL with binary COPY."""

import secrets
import struct
from typing import Any

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.compute as pc
from psycopg.sql import SQL, Composable, Identifier, Literal
from sqlalchemy import Column, Table, Text
from sqlalchemy.dialects import postgresql

from kb.databases.postgres import MARK, NEXT
from kb.manifest import Manifest
from kb.schema import metadata
from kb.schema.base import manifest as manifest_table
from kb.write.publisher import Progress
from kb.write.staging import Staging

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + struct.pack(">ii", 0, 0)
_COPY_TRAILER = struct.pack(">h", -1)
_ROWS_A_BATCH = 16_384


def load_tables(
    connection: "psycopg.Connection[Any]",
    schema: str,
    staging: Staging,
    manifest: Manifest,
    progress: Progress,
) -> None:
    """Create and fill every table under its `NEXT` name, within the caller's transaction."""
    # An index keeps its name when its table is renamed, so each build's need their own.
    suffix = secrets.token_hex(4)
    target = _create(connection, schema, manifest_table)
    connection.execute(
        SQL("INSERT INTO {} VALUES (%s, %s, %s)").format(target),
        (manifest.format, manifest.build, manifest.to_json()),
    )
    for name, table in metadata.tables.items():
        target = _create(connection, schema, table)
        # FREEZE spares the first readers, and the vacuum, from rewriting every page.
        statement = SQL("COPY {} FROM STDIN (FORMAT binary, FREEZE)").format(target)
        with connection.cursor().copy(statement) as copy:
            copy.write(_COPY_HEADER)
            for part in staging.in_key_order(name):
                for batch in part.to_batches(_ROWS_A_BATCH):
                    copy.write(_encode(batch))
                    progress(name, batch.num_rows)
            copy.write(_COPY_TRAILER)
        _index(connection, target, table, suffix)
        connection.execute(SQL("ANALYZE {}").format(target))


def _create(connection: "psycopg.Connection[Any]", schema: str, table: Table) -> Identifier:
    target = Identifier(schema, NEXT + table.name)
    columns = SQL(", ").join(map(_definition, table.columns))
    connection.execute(SQL("CREATE TABLE {} ({})").format(target, columns))
    connection.execute(SQL("COMMENT ON TABLE {} IS {}").format(target, Literal(MARK)))
    return target


def _definition(column: Column[Any]) -> Composable:
    kind = column.type.compile(postgresql.dialect())
    if isinstance(column.type, Text):
        kind += ' COLLATE "C"'  # the order of SQLite, whatever the server's locale
    return SQL("{} {}").format(
        Identifier(column.name), SQL(kind if column.nullable else f"{kind} NOT NULL")
    )


def _index(
    connection: "psycopg.Connection[Any]", target: Identifier, table: Table, suffix: str
) -> None:
    def listed(columns: Any) -> Composable:
        return SQL(", ").join(Identifier(column.name) for column in columns)

    if table.primary_key.columns:
        connection.execute(
            SQL("ALTER TABLE {} ADD CONSTRAINT {} PRIMARY KEY ({})").format(
                target, Identifier(f"{table.name}_key_{suffix}"), listed(table.primary_key)
            )
        )
    for index in table.indexes:
        connection.execute(
            SQL("CREATE INDEX {} ON {} ({})").format(
                Identifier(f"{index.name}_{suffix}"), target, listed(index.columns)
            )
        )


def _encode(batch: pa.RecordBatch) -> memoryview:
    """COPY's rows: the number of fields, then each one's length (-1 for null) and its bytes."""
    pieces = [pa.scalar(struct.pack(">h", batch.num_columns))]
    for column in batch.columns:
        values = _as_bytes(column)
        lengths = pc.binary_length(values).fill_null(-1)
        pieces += [_as_bytes(lengths), values]
    rows = pc.binary_join_element_wise(*pieces, b"", null_handling="replace")
    _, offsets, data = rows.buffers()
    return memoryview(data).cast("B")[: np.frombuffer(offsets, np.int32)[len(rows)]]


def _as_bytes(column: pa.Array) -> pa.Array:
    if pa.types.is_string(column.type) or pa.types.is_binary(column.type):
        return column.cast(pa.binary())
    if pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
    elif pa.types.is_boolean(column.type):
        column = column.cast(pa.int8())
    numbers = column.fill_null(0).to_numpy()
    big_endian = numbers.astype(numbers.dtype.newbyteorder(">"))
    validity = column.is_valid().buffers()[1] if column.null_count else None
    buffers = [validity, pa.py_buffer(big_endian)]
    return pa.Array.from_buffers(pa.binary(numbers.itemsize), len(column), buffers).cast(
        pa.binary()
    )
