"""A fingerprint of the knowledge itself: equal for equal knowledge, however it was built.

Each row is hashed and the hashes are summed, so neither row order nor the boundaries of
parts matter. Nulls and empty tables add nothing, so neither does extending the schema.
It guards against accidents, not against forgery.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sqlalchemy import Float, Table

from extractors.base.terms import stable_hash
from kb.schema import metadata
from kb.write.staging import Staging

Hashes = NDArray[np.uint64]

# These name where knowledge was found, and may come from a file's path.
_LABELS = {"origins.source", "sentences.document"}
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_TAIL_MASKS = np.array([2 ** (8 * n) - 1 for n in range(9)], dtype=np.uint64)
_BATCH = 32_768  # rows, so that the arrays stay in the processor's cache


def digest(staging: Staging, settings: Mapping[str, Any]) -> str:
    return digest_of_tables(staging.parts, settings)


def digest_of_tables(
    read: Callable[[str, list[str]], Iterable[pa.Table]], settings: Mapping[str, Any]
) -> str:
    """`read` gives some columns of a table, in parts."""
    # The thresholds stand in for the vectors and neighbours, which are left out.
    summary = {"": settings.get("thresholds")}
    for name, table in metadata.tables.items():
        columns = digested_columns(table)
        rows = first = second = 0
        for part in read(name, columns) if columns else ():
            for batch in part.to_batches(_BATCH):
                hashes = _hash_rows(batch)
                rows += len(hashes)
                first += int(hashes.sum())
                second += int(_mix(hashes + _GOLDEN).sum())
        if rows:
            summary[name] = (rows, first % 2**64, second % 2**64)
    return blake2b(json.dumps(summary, sort_keys=True).encode(), digest_size=16).hexdigest()


def digested_columns(table: Table) -> list[str]:
    return [
        column.name
        for column in table.columns
        if table.info.get("digest", True)
        and column.info.get("digest", True)
        and not isinstance(column.type, Float)
        and f"{table.name}.{column.name}" not in _LABELS
    ]


def _hash_rows(batch: pa.RecordBatch) -> Hashes:
    total = np.zeros(batch.num_rows, np.uint64)
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        if pa.types.is_string(column.type) or pa.types.is_binary(column.type):
            values = _hash_bytes(column)
        else:
            values = column.cast(pa.int64()).fill_null(0).to_numpy().view(np.uint64)
        hashes = _mix(values + np.uint64(stable_hash(name)))
        if column.null_count:
            hashes *= column.is_valid().to_numpy(zero_copy_only=False)
        total += hashes
    return _mix(total)


def _hash_bytes(column: pa.Array) -> Hashes:
    """Hash every eight bytes together with their place in the value, and sum by value."""
    _, offset_buffer, data = column.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(column) + 1, 4 * column.offset)
    padded = bytes(memoryview(data or b"")[offsets[0] : offsets[-1]]) + bytes(8)
    word_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    lengths = np.diff(offsets).astype(np.int64)
    counts = lengths // 8 + 1
    firsts = np.cumsum(counts) - counts
    places = np.arange(counts.sum()) - np.repeat(firsts, counts)
    words = word_at[np.repeat(offsets[:-1] - offsets[0], counts) + 8 * places]
    words[firsts + counts - 1] &= _TAIL_MASKS[lengths % 8]
    hashes = _mix(words + (places.view(np.uint64) + np.uint64(1)) * _GOLDEN)
    return np.add.reduceat(hashes, firsts) + lengths.view(np.uint64)


def _mix(values: Hashes) -> Hashes:
    """SplitMix64's finaliser: every bit in changes about half of the bits out."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
