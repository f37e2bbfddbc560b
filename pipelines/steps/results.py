"""What finished tasks left in the work folder, by name."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from kb.schema import metadata
from kb.write.staging import arrow_schema
from pipelines.execution import files
from pipelines.execution.cache import CacheEntry
from pipelines.execution.parquet import read_table


class Results:
    """Holds only paths and notes, so it is cheap to send to a worker."""

    def __init__(self, entries: Iterable[CacheEntry] = ()) -> None:
        self._paths: dict[str, list[tuple[int, str]]] = {}
        self._notes: dict[str, list[Any]] = {}
        for entry in entries:
            record = entry.require_notes()
            for file, name in record["files"]:
                path = f"{entry.folder}/{file}"
                self._paths.setdefault(name, []).append((record["task"], path))
            for kind, note in record["notes"]:
                self._notes.setdefault(kind, []).append(note)

    def notes(self, kind: str) -> list[Any]:
        return self._notes.get(kind, [])

    def paths(self, name: str, task: int | None = None) -> list[str]:
        """The files written under a name, in order: by every task, or by those of one number."""
        return [path for number, path in self._paths.get(name, ()) if task in (None, number)]

    def parts(
        self, name: str, columns: Sequence[str] | None = None, task: int | None = None
    ) -> Iterator[pa.Table]:
        return (read_table(path, columns=columns) for path in self.paths(name, task))

    def read(
        self, name: str, columns: Sequence[str] | None = None, task: int | None = None
    ) -> pa.Table:
        """A table of the knowledge base is empty if nothing was staged. Any other must be there."""
        parts = list(self.parts(name, columns, task))
        if not parts and name in metadata.tables:
            empty = arrow_schema(name).empty_table()
            return empty.select(columns) if columns else empty
        return pa.concat_tables(parts)

    def partition(self, name: str, number: int) -> list[pa.Table]:
        """One partition's share of everything that `Task.distribute` wrote under a name."""
        return [read_table(path, [number]) for path in self.paths(name)]

    def arrays(self, name: str, task: int | None = None) -> dict[str, np.ndarray]:
        """Everything that `Task.save` wrote under a name."""
        found: dict[str, np.ndarray] = {}
        for path in self.paths(name, task):
            found.update(np.load(io.BytesIO(files.read_bytes(path))))
        return found
