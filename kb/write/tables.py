"""Whole tables of a published build, streamed back out as Arrow."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from sqlalchemy import Executable, select

from kb.databases.base import Snapshot
from kb.schema import metadata
from kb.write.staging import Staging, arrow_schema

_ROWS_A_BATCH = 50_000


def stream(snapshot: Snapshot, query: Executable) -> Iterator[Sequence[Any]]:
    """A query's rows in batches, without holding them all on either database."""
    query = query.execution_options(stream_results=True)
    with snapshot.connection.execute(query) as result:
        yield from result.partitions(_ROWS_A_BATCH)


def read_table(
    snapshot: Snapshot, name: str, columns: Sequence[str] | None = None
) -> Iterator[pa.Table]:
    """The table in the order of its primary key, in batches."""
    if not snapshot.manifest.tables.get(name):
        return
    table = snapshot.table(name)
    schema = pa.schema(arrow_schema(name).field(c) for c in columns or table.columns.keys())
    query = select(*(table.c[column] for column in schema.names)).order_by(*table.primary_key)
    for rows in stream(snapshot, query):
        yield to_arrow(rows, schema)


def to_arrow(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    columns = zip(zip(*rows, strict=True), schema.types, strict=True)
    return pa.table([pa.array(values, kind) for values, kind in columns], schema=schema)


def unload(snapshot: Snapshot, staging: Staging) -> None:
    """Stage the build again, as it was before it was published."""
    for name in metadata.tables:
        for part in read_table(snapshot, name):
            staging.write(name, part)
