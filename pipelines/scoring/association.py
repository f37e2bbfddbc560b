"""Window association: vectors of the words near a term, and its strongest associates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kb.schema.relations import Space
from pipelines.scoring.contexts import relation_matrix
from pipelines.scoring.matrices import Embedding, rank_within, row_of_entries
from pipelines.scoring.semantics import save_spaces
from pipelines.scoring.thesaurus import embed
from pipelines.scoring.vocabulary import Vocabulary
from pipelines.steps.task import Task

_ASSOCIATIONS_PER_TERM = 10


def find_associations(task: Task) -> None:
    thresholds = task.thresholds
    vocabulary = Vocabulary.most_frequent(task.counts, thresholds.vector_terms)
    window = relation_matrix(task.counts, "associated", vocabulary)
    window = (window + window.T).tocsr()
    totals = window.sum(axis=1, dtype=np.float64)
    task.save("totals", {"associated ids": vocabulary.ids, "associated sums": totals})
    chosen = _strongest_cells(window, min(_ASSOCIATIONS_PER_TERM, thresholds.facts_per_term))
    task.distribute("associations", _evidence(task, vocabulary, pa.array(chosen)), "term")
    vectors = Embedding(vocabulary.ids, embed(window, vocabulary, thresholds.dimensions * 3 // 2))
    save_spaces(task, vocabulary, {Space.ASSOCIATION: vectors.without_zeros()})


def _strongest_cells(window: sparse.csr_array, limit: int) -> np.ndarray:
    """By the squared count over the other's total, which is exact and so the same everywhere."""
    rows = row_of_entries(window)
    strength = window.data**2 / window.sum(axis=0, dtype=np.float64)[window.indices]
    keep = rank_within(rows, strength) < limit
    return rows[keep].astype(np.int64) * window.shape[0] + window.indices[keep]


def _evidence(task: Task, vocabulary: Vocabulary, chosen: pa.Array) -> pa.Table:
    """Pairs are counted in text order, so both orders are evidence for a chosen pair."""
    found = []
    for part in task.counts.parts("associated"):
        earlier, later = vocabulary.rows(part["term"]), vocabulary.rows(part["other"])
        known = (earlier >= 0) & (later >= 0)
        swapped = part.rename_columns({"term": "other", "other": "term"}).select(part.column_names)
        for rows, term, other in ((part, earlier, later), (swapped, later, earlier)):
            cells = np.where(known, term.astype(np.int64) * len(vocabulary) + other, -1)
            found.append(rows.filter(pc.is_in(pa.array(cells), chosen)))
    return pa.concat_tables(found).sort_by([("term", "ascending"), ("other", "ascending")])
