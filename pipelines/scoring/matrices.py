"""The linear algebra that the scoring steps share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kb.schema.relations import Space

# Up to this size an exact SVD takes less time than importing gensim.
_EXACT_CELLS = 250_000

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns, counts


def positions(known: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Where each id stands among the `known` ones, or -1."""
    found = pc.index_in(pa.array(ids, pa.int64()), pa.array(known, pa.int64()))
    return found.fill_null(-1).to_numpy()


@dataclass(frozen=True)
class Embedding:
    ids: np.ndarray  # sorted
    matrix: np.ndarray

    def of(self, ids: np.ndarray) -> np.ndarray:
        """A row for each id: zeros for an unknown one."""
        rows = positions(self.ids, ids)
        vectors = np.zeros((len(ids), self.matrix.shape[1]), dtype=np.float32)
        vectors[rows >= 0] = self.matrix[rows[rows >= 0]]
        return vectors

    def dot(self, ids: np.ndarray, other: "Embedding", other_ids: np.ndarray) -> np.ndarray:
        """The product for each pair, or NaN where a vector is missing."""
        mine, theirs = positions(self.ids, ids), positions(other.ids, other_ids)
        products = np.full(len(ids), np.nan, dtype=np.float32)
        known = np.flatnonzero((mine >= 0) & (theirs >= 0))
        for block in np.array_split(known, len(known) // 20_000 + 1):
            left, right = self.matrix[mine[block]], other.matrix[theirs[block]]
            products[block] = np.einsum("ij,ij->i", left, right)
        return products

    def without_zeros(self) -> "Embedding":
        keep = np.abs(self.matrix).max(axis=1, initial=0) > 1e-6
        return Embedding(self.ids[keep], self.matrix[keep])


Spaces = dict[Space, Embedding]


def pruned(spaces: Spaces, ids: np.ndarray, dimensions: int) -> Spaces:
    """The vectors of some terms, on their strongest axes: half as many outside the thesaurus."""
    kept = {}
    for space, embedding in spaces.items():
        rows = positions(ids, embedding.ids) >= 0
        length = dimensions if space is Space.THESAURUS else (dimensions + 1) // 2
        matrix = embedding.matrix[rows, : length or None]
        if space in (Space.THESAURUS, Space.ASSOCIATION):
            matrix = unit_rows(matrix)
        kept[space] = Embedding(embedding.ids[rows], matrix).without_zeros()
    return kept


def count_matrix(entries: Iterable[Entries], shape: tuple[int, int]) -> sparse.csr_array:
    """Sums (rows, columns, counts), passing over entries whose row or column is negative."""
    kept = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))]
    kept += map(_known, entries)
    rows, columns, counts = (np.concatenate(part) for part in zip(*kept, strict=True))
    del kept
    return sparse.csr_array((counts, (rows, columns)), shape=shape)


def most_frequent(entries: Iterable[Entries], limit: int) -> Iterator[Entries]:
    """Those with the lowest floor on their counts that leaves at most `limit`, in any order."""
    held: list[Entries] = []
    floor = 0.0
    for part in map(_known, entries):
        held.append(_where(part, part[2] > floor))
        while sum(len(counts) for *_, counts in held) > limit:
            floor = min(counts.min(initial=np.inf) for *_, counts in held)
            held = [_where(each, each[2] > floor) for each in held]
    while held:
        yield held.pop(0)


def _known(entries: Entries) -> Entries:
    rows, columns, counts = _where(entries, (entries[0] >= 0) & (entries[1] >= 0))
    return rows.astype(np.int32), columns.astype(np.int32), counts.astype(np.float32)


def _where(entries: Entries, keep: np.ndarray) -> Entries:
    rows, columns, counts = entries
    return rows[keep], columns[keep], counts[keep]


def cells(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The value at each row and column, or 0 where either is negative."""
    values = np.zeros(len(rows), dtype=np.float32)
    if (known := (rows >= 0) & (columns >= 0)).any():
        values[known] = matrix[rows[known], columns[known]]
    return values


def row_of_entries(matrix: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same entries with other values, less those that are zero."""
    parts = values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()
    result = sparse.csr_array(parts, shape=matrix.shape)
    result.eliminate_zeros()
    return result


def ppmi(counts: sparse.csr_array, smoothing: float = 1.0) -> sparse.csr_array:
    """Positive pointwise mutual information. `smoothing` below 1 discounts rare columns."""
    rows = counts.sum(axis=1, dtype=np.float64).astype(np.float32)
    columns = counts.sum(axis=0, dtype=np.float64) ** smoothing
    chance = (columns / max(columns.sum(), 1)).astype(np.float32)
    values = counts.data / np.repeat(rows, np.diff(counts.indptr))
    values /= chance[counts.indices]
    return with_values(counts, np.log(np.maximum(values, 1)))


def principal_axes(matrix: sparse.csr_array, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors and singular values, from gensim's seeded randomised SVD."""
    rank = min(rank, *matrix.shape)
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], 1), np.float32), np.zeros(1, np.float32)
    if matrix.shape[0] * matrix.shape[1] <= _EXACT_CELLS:
        vectors, values, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
        rank = min(rank, int((values > 1e-4).sum()))
        return vectors[:, :rank], values[:rank]
    from gensim.models.lsimodel import stochastic_svd

    vectors, values = stochastic_svd(
        sparse.csc_matrix(matrix),
        rank,
        num_terms=matrix.shape[0],
        extra_dims=max(10, rank // 5),
        power_iters=1,
        dtype=np.float32,
        random_seed=0,
    )
    return np.ascontiguousarray(vectors, dtype=np.float32), values.astype(np.float32)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-6)


def scale_rows(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def rank_within(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each entry's rank in its group, from 0 for the highest score. `groups` is sorted.

    Scores are not negative. Ties keep their order, so that the result is the same everywhere.
    """
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    sizes = np.diff(starts, append=len(groups))
    # The bits of non-negative floats sort as the floats do, so one integer key does for both.
    bits = scores.astype(np.float32).view(np.int32)
    order = np.argsort((np.repeat(np.arange(len(starts)), sizes) << 32) - bits, kind="stable")
    ranks = np.empty(len(groups), dtype=np.int32)
    ranks[order] = np.arange(len(groups)) - np.repeat(starts, sizes)
    return ranks


def strongest_per_row(matrix: sparse.csr_array, limit: int) -> sparse.csr_array:
    return with_values(
        matrix, matrix.data * (rank_within(row_of_entries(matrix), matrix.data) < limit)
    )
