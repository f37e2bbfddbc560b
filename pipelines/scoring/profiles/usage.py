"""The tables of definiteness and of empty "it", which are plain counts."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.miners.definiteness import CONTEXT_MARK, IT_RELATION, OTHERS_ONE_IN, RELATION
from kb.schema.profiles import USES
from pipelines.scoring.matrices import positions
from pipelines.steps.task import Task

_FEWEST_USES = 5  # a rarer noun's articles are chance, unless the corpus is tiny
_SMALL_CORPUS = 10_000  # distinct terms


def add_usage(task: Task) -> None:
    counts, thresholds, partition = task.counts, task.thresholds, task.number
    terms = counts.term_partition(partition)
    is_small = terms.num_rows * counts.partitions < _SMALL_CORPUS
    floor = max(thresholds.min_term_count, 1 if is_small else _FEWEST_USES)

    ids, sums = _sums(counts.read_partition(RELATION, partition))
    frequent = sums("first") + sums("later") >= floor
    tables = []
    for number in ("singular", "plural"):
        columns = {name: sums(number, name) for name in (*USES, "recurs")}
        columns["first_definite"] = sums(number, "first", "definite")
        columns["first_uses"] = sums(number, "first")
        columns["uses"] = columns["first_uses"] + sums(number, "later")
        table = pa.table({"term": ids, "plural": np.full(len(ids), number == "plural")} | columns)
        tables.append(table.filter(frequent & (columns["uses"] > 0)))
    task.stage("definiteness", pa.concat_tables(tables).sort_by("term"))

    ids, sums = _sums(counts.read_partition(IT_RELATION, partition))
    keys = terms["spelling"].take(positions(terms["id"].to_numpy(), ids))
    contexts = pc.utf8_slice_codeunits(keys, len(CONTEXT_MARK))
    it, others = sums("it"), sums("other")
    table = pa.table({"context": contexts, "it": it, "others": others * OTHERS_ONE_IN})
    task.stage("it_contexts", table.filter((it + others >= floor) & (it > 0)))


def _sums(rows: pa.Table) -> tuple[np.ndarray, Callable[..., np.ndarray]]:
    """The terms, and a function for their counts in the patterns whose name has given words."""
    ids, row = np.unique(rows["term"].to_numpy(), return_inverse=True)
    patterns, counts = rows["pattern"].combine_chunks(), rows["count"].to_numpy()
    names = [set(name.split()) for name in patterns.dictionary.to_pylist()]
    pattern = patterns.indices.to_numpy()

    def sums(*words: str) -> np.ndarray:
        matching = np.array([name.issuperset(words) for name in names], bool)[pattern]
        return np.bincount(row, counts * matching, len(ids)).astype(np.int64)

    return ids, sums
