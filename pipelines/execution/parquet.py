"""Parquet files in the work folder, with checksums, whole or by row group."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.execution.files import open_to_read, open_to_write


def partition_of(ids: np.ndarray, partitions: int) -> np.ndarray:
    """By the top bits of a term's id, so partitions in order are sorted. They are a power of 2."""
    return ids >> (64 - partitions.bit_length())


def parquet_writer(file: object, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )


def write_table(table: pa.Table, path: str) -> None:
    with open_to_write(path) as file, parquet_writer(file, table.schema) as writer:
        writer.write_table(table)


def split(table: pa.Table, key: str, partitions: int) -> list[pa.Table]:
    """By the term ids in `key`. Rows keep their order within a partition."""
    owners = partition_of(table[key].to_numpy(), partitions).astype(np.uint16)
    table = table.combine_chunks().take(np.argsort(owners, kind="stable"))
    sizes = np.bincount(owners, minlength=partitions)
    return list(map(table.slice, np.cumsum(sizes) - sizes, sizes))


def write_row_groups(groups: Sequence[pa.Table], path: str) -> None:
    with open_to_write(path) as file, parquet_writer(file, groups[0].schema) as writer:
        for group in groups:
            writer.write_table(group, row_group_size=max(group.num_rows, 1))


@contextmanager
def open_parquet(path: str) -> Iterator[pq.ParquetFile]:
    with open_to_read(path) as file:
        yield pq.ParquetFile(file, page_checksum_verification=True)


def read_table(
    path: str, row_groups: Iterable[int] | None = None, columns: Sequence[str] | None = None
) -> pa.Table:
    with open_parquet(path) as parquet:
        if row_groups is None:
            return parquet.read(columns, use_threads=False)
        return parquet.read_row_groups(list(row_groups), columns, use_threads=False)
