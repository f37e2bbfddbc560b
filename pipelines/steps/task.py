"""A step as it is declared, one of its tasks, and what finished tasks left."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from extractors.base.terms import term_id
from kb.manifest import SourceInfo
from kb.schema import metadata
from kb.schema.relations import Relation
from kb.write.staging import arrow_schema, write_part
from pipelines.config.model import Thresholds
from pipelines.execution import files
from pipelines.execution.cache import CacheEntry
from pipelines.execution.parquet import read_table, split, write_table
from pipelines.execution.shuffle import read_share, read_shares, write_shares
from pipelines.mining.corpus import Corpus

Loaded = TypeVar("Loaded")
_SHUFFLED = "arrow"  # the extension of what `Task.distribute` writes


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
        for path in self.paths(name, task):
            if path.endswith(_SHUFFLED):
                table = read_shares(path)
                yield table.select(columns) if columns else table
            else:
                yield read_table(path, columns=columns)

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
        return [read_share(path, number) for path in self.paths(name)]

    def arrays(self, name: str, task: int | None = None) -> dict[str, np.ndarray]:
        """Everything that `Task.save` wrote under a name."""
        found: dict[str, np.ndarray] = {}
        for path in self.paths(name, task):
            found.update(np.load(io.BytesIO(files.read_bytes(path))))
        return found


@dataclass(frozen=True, eq=False)
class Step:
    """It is run again when the corpus, thresholds, code, `key` or a step that it needs changes."""

    name: str
    function: Callable[["Task"], None]  # sent to the workers, so a module's own, or a partial
    needs: Sequence["Step"] = ()  # whose results its tasks read
    tables: Sequence[str] = ()  # of the knowledge base, that its tasks stage
    tasks: int = 1
    key: Any = None  # whatever else decides its results, as JSON
    seconds: float = 0  # a guess at the CPU time of all its tasks, to tell if workers would pay
    on_driver: bool = False  # it reads files that workers may not have
    alone: bool = False  # it needs too much memory to run beside another step


@dataclass(frozen=True)
class StepInputs:
    """What all the tasks of a step work from. Each worker has its own copy."""

    corpus: Corpus
    thresholds: Thresholds
    results: Results
    tables: Sequence[str]
    loaded: dict[Any, Any] = field(default_factory=dict)


class Task:
    """Reads the corpus and earlier results, and writes files that count only once it commits."""

    def __init__(self, inputs: StepInputs, number: int, entry: CacheEntry) -> None:
        self.number = number  # the partition, in a step that has a task for each
        self.corpus, self.counts = inputs.corpus, inputs.corpus.counts
        self.thresholds, self.earlier = inputs.thresholds, inputs.results
        self._inputs, self._entry = inputs, entry
        self._files: list[tuple[str, str]] = []
        self._notes: list[tuple[str, Any]] = []

    def shared(self, load: Callable[["Task"], Loaded]) -> Loaded:
        """What all the step's tasks need, loaded once in each worker."""
        if load not in self._inputs.loaded:
            self._inputs.loaded[load] = load(self)
        return self._inputs.loaded[load]

    def stage(self, table: str, rows: pa.Table | Mapping[str, Any]) -> None:
        """Add rows to a table of the knowledge base."""
        if table not in self._inputs.tables:
            raise ValueError(f"{table} is not among the step's `tables`, and may be loaded already")
        given = rows if isinstance(rows, pa.Table) else pa.table(dict(rows))
        if given.num_rows:
            with files.open_to_write(self._new_file(table, "parquet")) as file:
                write_part(table, given, file)

    def claim(
        self,
        relation: Relation,
        origin: tuple[str, str],
        terms: np.ndarray,
        others: np.ndarray,
        confidence: float | np.ndarray,
        by_sense: bool = False,
    ) -> None:
        """State facts outright, to be combined with the mined ones.

        `origin` is the source and the pattern, and `confidence` how often such a claim is right.
        One `by_sense` is true of one of the term's senses, which the corpus may not use.
        """
        size = len(terms)
        constant = {"source": origin[0], "pattern": origin[1], "by_sense": by_sense}
        columns = {
            "relation": np.full(size, relation, np.int16),
            "term": terms,
            "other": others,
            "confidence": np.full(size, confidence, np.float32),
        }
        columns |= {name: pa.repeat(value, size) for name, value in constant.items()}
        self.distribute("claims", pa.table(columns), "term")
        self.note("origins", origin)

    def add_terms(self, spellings: Sequence[str], is_name: bool | Sequence[bool]) -> np.ndarray:
        """The ids of terms that may not be in the corpus, whose spellings are now known."""
        flags = np.broadcast_to(np.asarray(is_name, dtype=bool), len(spellings))
        ids = np.fromiter(map(term_id, spellings, flags.tolist()), np.int64, len(spellings))
        columns = {"id": ids, "spelling": pa.array(spellings, pa.string()), "is_name": flags}
        self.add_spellings(pa.table(columns))
        return ids

    def add_spellings(self, terms: pa.Table) -> None:
        """The same for terms whose ids are known: columns id, spelling and is_name."""
        self.distribute("spellings", terms.append_column("count", pa.repeat(0, len(terms))), "id")

    def credit(self, source: SourceInfo) -> None:
        """List a source in the manifest."""
        self.note("credits", asdict(source))

    def warn(self, message: str) -> None:
        """Shown by every build that uses this task's results."""
        self.note("warnings", message)

    def write(self, name: str, table: pa.Table) -> None:
        """Leave a table for later steps."""
        write_table(table, self._new_file(name, "parquet"))

    def distribute(self, name: str, table: pa.Table, key: str) -> None:
        """Leave a table of which each later task reads only its partition of the ids in `key`."""
        if table.num_rows:
            write_shares(split(table, key, self.counts.partitions), self._new_file(name, _SHUFFLED))

    def save(self, name: str, arrays: Mapping[str, Any]) -> None:
        """Leave NumPy arrays for later steps, in one file: a bucket is slow to open many."""
        content = io.BytesIO()
        np.savez(content, **arrays)
        files.write_bytes(self._new_file(name, "npz"), content.getvalue())

    def note(self, kind: str, note: Any) -> None:
        """Leave a small JSON value for later steps."""
        self._notes.append((kind, note))

    def commit(self) -> None:
        record = {"task": self.number, "files": self._files, "notes": self._notes}
        self._entry.commit(record, [file for file, _ in self._files])

    def _new_file(self, name: str, extension: str) -> str:
        file = f"{self.number:02}-{len(self._files):02}-{name.replace(' ', '-')}.{extension}"
        self._files.append((file, name))
        return f"{self._entry.folder}/{file}"
