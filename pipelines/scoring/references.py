"""The last steps: a row for every term and sentence that another table refers to."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import fold
from kb.schema import metadata
from kb.write.staging import term_columns
from pipelines.mining.counts import usual_spellings
from pipelines.steps.task import Results, Task

_PENDING_IDS = 4_000_000
_PART_BYTES = 128 << 20


def add_terms(task: Task) -> None:
    counts = task.counts
    used = _distinct(_values(task.earlier, {name: term_columns(name) for name in metadata.tables}))
    owners = counts.partition_of(used)
    for partition in range(counts.partitions):
        outside = task.earlier.partition("spellings", partition)
        terms = pa.concat_tables([counts.term_partition(partition), *outside])
        terms = terms.filter(pc.is_in(terms["id"], pa.array(used[owners == partition])))
        if terms.num_rows:
            terms = usual_spellings(terms)
            lemmas = pa.array(map(fold, terms["spelling"].to_pylist()), pa.string())
            task.stage("terms", terms.append_column("lemma", lemmas))


def add_sentences(task: Task) -> None:
    citing = {
        name: ["sentence"] for name, table in metadata.tables.items() if "sentence" in table.c
    }
    wanted = _distinct(_values(task.earlier, citing))
    if not len(wanted):
        return
    missing = np.ones(len(wanted), dtype=bool)
    found: list[pa.Table] = []
    for sentences in task.counts.sentences():
        ids = sentences["id"].to_numpy()
        rows = np.minimum(np.searchsorted(wanted, ids), len(wanted) - 1)
        keep = (wanted[rows] == ids) & missing[rows]
        missing[rows[keep]] = False
        found.append(sentences.filter(keep))
        # The loader reads a range of ids at a time, which is cheap in a few large sorted parts.
        if sum(table.nbytes for table in found) > _PART_BYTES or not missing.any():
            task.stage("sentences", pa.concat_tables(found).sort_by("id"))
            found = []


def _values(results: Results, columns: dict[str, list[str]]) -> Iterator[np.ndarray]:
    for table, names in columns.items():
        for part in results.parts(table, names) if names else ():
            yield from (pc.unique(column).drop_null().to_numpy() for column in part.columns)


def _distinct(arrays: Iterable[np.ndarray]) -> np.ndarray:
    held = [np.empty(0, np.int64)]
    for array in arrays:
        held.append(array)
        if sum(map(len, held[1:])) > max(_PENDING_IDS, len(held[0])):
            held = [_sorted_set(held)]
    return _sorted_set(held)


def _sorted_set(arrays: list[np.ndarray]) -> np.ndarray:
    ids = np.sort(np.concatenate(arrays))
    return ids[np.diff(ids, prepend=-1) != 0]
