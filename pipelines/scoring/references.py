"""The last step: a row for every term and sentence that another table refers to."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import fold
from kb.schema import metadata
from kb.write.staging import Staging, term_columns
from pipelines.mining.counts import usual_spellings
from pipelines.scoring.assembly import Assembly

_PENDING_IDS = 4_000_000
_PART_BYTES = 128 << 20


def add_terms(assembly: Assembly) -> None:
    counts, staging = assembly.counts, assembly.staging
    columns = {table: term_columns(table) for table in staging.tables}
    used = _distinct(_values(staging, columns))
    outside = pa.concat_tables(
        [counts.term_partition(0).slice(0, 0)]
        + [t.append_column("count", pa.repeat(0, t.num_rows)) for t in assembly.outside_terms]
    )
    outside_owners, used_owners = (
        counts.partition_of(ids) for ids in (outside["id"].to_numpy(), used)
    )
    for partition in range(counts.partitions):
        known = [counts.term_partition(partition), outside.filter(outside_owners == partition)]
        terms = pa.concat_tables(known)
        terms = terms.filter(pc.is_in(terms["id"], pa.array(used[used_owners == partition])))
        if terms.num_rows:
            terms = usual_spellings(terms)
            lemmas = pa.array(map(fold, terms["spelling"].to_pylist()), pa.string())
            staging.write("terms", terms.append_column("lemma", lemmas))


def add_sentences(assembly: Assembly) -> None:
    citing = {
        name: ["sentence"] for name, table in metadata.tables.items() if "sentence" in table.c
    }
    wanted = _distinct(_values(assembly.staging, citing))
    if not len(wanted):
        return
    missing = np.ones(len(wanted), dtype=bool)
    found: list[pa.Table] = []
    for sentences in assembly.counts.sentences():
        ids = sentences["id"].to_numpy()
        rows = np.minimum(np.searchsorted(wanted, ids), len(wanted) - 1)
        keep = (wanted[rows] == ids) & missing[rows]
        missing[rows[keep]] = False
        found.append(sentences.filter(keep))
        # The loader reads a range of ids at a time, which is cheap in a few large sorted parts.
        if sum(table.nbytes for table in found) > _PART_BYTES or not missing.any():
            assembly.staging.write("sentences", pa.concat_tables(found).sort_by("id"))
            found = []


def _values(staging: Staging, columns: dict[str, list[str]]) -> Iterator[np.ndarray]:
    for table, names in columns.items():
        for part in staging.parts(table, names) if names else ():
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
