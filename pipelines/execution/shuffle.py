"""Files in which one task leaves rows for each of many others.

Every reader opens every writer's file, a million times over with 1,024 partitions. So they are in
Arrow's own format: Parquet's footer, which grows with the partitions, would be parsed each time.
"""

from collections.abc import Sequence

import pyarrow as pa

from pipelines.execution.files import open_to_read, open_to_write

_WRITING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)


def write_shares(shares: Sequence[pa.Table], path: str) -> None:
    schema = shares[0].schema
    with open_to_write(path) as file, pa.ipc.new_file(file, schema, options=_WRITING) as writer:
        for share in shares:
            columns = [column.combine_chunks() for column in share.columns]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def read_share(path: str, number: int) -> pa.Table:
    with open_to_read(path) as file:
        return pa.table(pa.ipc.open_file(file, options=_READING).get_batch(number))


def read_shares(path: str) -> pa.Table:
    with open_to_read(path) as file:
        return pa.ipc.open_file(file, options=_READING).read_all()
