"""Writing staged tables into a new SQLite file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import pyarrow as pa
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable

from kb.databases.sqlite import APPLICATION_ID
from kb.manifest import Manifest
from kb.schema import metadata
from kb.schema.base import manifest as manifest_table
from kb.write.publisher import Progress
from kb.write.staging import Staging

_DIALECT = sqlite.dialect()
_PRAGMAS = f"""
    PRAGMA page_size = 8192;
    PRAGMA journal_mode = OFF;  -- a failed load is thrown away, not rolled back
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -131072;
    PRAGMA threads = 2;
    PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
"""
# After each statement the thread must win Python's lock back, which takes long beside scoring.
_ROWS_A_STATEMENT = 1024
_ROWS_A_BATCH = 16 * _ROWS_A_STATEMENT
_STEPS_BETWEEN_CHECKS = 1_000_000  # of SQLite's virtual machine


class Loader(ExitStack):
    """Loads tables on a thread as they are handed over. Closing it abandons the load."""

    def __init__(self, path: Path, staging: Staging) -> None:
        super().__init__()
        self._staging, self._path = staging, path
        self._database: sqlite3.Connection | None = None
        self._abandoned = False
        self._added: set[str] = set()
        self._loaded: SimpleQueue[tuple[str, int] | None] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1)
        self.callback(self._abandon)
        self._loads = [self._thread.submit(self._create)]

    def add(self, tables: Iterable[str]) -> None:
        """Nothing more may be staged for these tables."""
        for table in tables:
            if table not in self._added:
                self._added.add(table)
                self._loads.append(self._thread.submit(self._load, table, self._loads[-1]))

    def finish(self, manifest: Manifest, progress: Progress) -> None:
        """Load the other tables too, and leave a whole knowledge base on the disk."""
        self.add(metadata.tables)
        rows = dict.fromkeys(metadata.tables, 0)
        for load in self._loads:
            load.add_done_callback(lambda _: self._loaded.put(None))
            for table, count in iter(self._loaded.get, None):
                rows[table] += count
                progress(table, count)
            database = load.result()
        if late := [table for table in rows if rows[table] != self._staging.count(table)]:
            raise RuntimeError(f"Rows were staged for {late[0]} after it was declared finished.")
        database.execute(f"PRAGMA user_version = {manifest.format}")
        database.execute(
            "INSERT INTO manifest VALUES (?, ?, ?)",
            (manifest.format, manifest.build, manifest.to_json()),
        )
        database.execute("COMMIT")
        self.close()
        _sync(self._path)

    def _create(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        self._database = database
        # Making an index is one long statement, which this breaks off.
        database.set_progress_handler(lambda: self._abandoned, _STEPS_BETWEEN_CHECKS)
        database.executescript(f"{_PRAGMAS} BEGIN;")
        for table in (manifest_table, *metadata.tables.values()):
            database.execute(str(CreateTable(table).compile(dialect=_DIALECT)))
        return database

    def _load(self, table: str, earlier: Future[sqlite3.Connection]) -> sqlite3.Connection:
        database = earlier.result()  # after a failure, nothing more is loaded
        for part in _read_ahead(self._staging.in_key_order(table)):
            for batch in part.to_batches(_ROWS_A_BATCH):
                if self._abandoned:
                    return database
                _insert(database, table, batch)
                self._loaded.put((table, batch.num_rows))
        for index in sorted(metadata.tables[table].indexes, key=lambda index: str(index.name)):
            database.execute(str(CreateIndex(index).compile(dialect=_DIALECT)))
        return database

    def _abandon(self) -> None:
        self._abandoned = True
        self._thread.shutdown(cancel_futures=True)
        if self._database:
            self._database.close()


def _read_ahead(parts: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Reads and sorts the next part while the caller inserts this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, parts, None)
        while (part := coming.result()) is not None:
            coming = reader.submit(next, parts, None)
            yield part


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _insert(database: sqlite3.Connection, table: str, batch: pa.RecordBatch) -> None:
    """Many rows a statement, which spares most of the cost of running one."""
    width = batch.num_columns
    values: list[Any] = [None] * (batch.num_rows * width)
    for position, column in enumerate(batch.columns):
        values[position::width] = _to_python(column)
    row = f"({','.join('?' * width)})"
    most = min(_ROWS_A_STATEMENT, database.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // width)
    done = 0
    # Only a few sizes of statement, since each must be compiled.
    for rows in (most, min(most, 32), 1):
        step = rows * width
        starts = range(done, len(values) - step + 1, step)
        if starts:
            database.executemany(
                f'INSERT INTO "{table}" VALUES {",".join([row] * rows)}',
                (values[start : start + step] for start in starts),
            )
            done = starts[-1] + step


def _to_python(column: pa.Array) -> list[Any]:
    if pa.types.is_boolean(column.type):
        column = column.cast(pa.int8())  # sqlite3 binds an int faster than a bool
    if pa.types.is_integer(column.type) and column.null_count:
        values = column.fill_null(0).to_numpy().astype(object)
        values[column.is_null().to_numpy(zero_copy_only=False)] = None
        return values.tolist()
    # A null float becomes NaN here, which SQLite stores as NULL.
    return column.to_numpy(zero_copy_only=False).tolist()
