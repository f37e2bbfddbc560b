"""Low-rank models of the relations, which give unseen pairs a score too.

Is-a and part-of follow Roller et al. (2018): PPMI, then a truncated SVD. Before the SVD each
term borrows the facts of its thesaurus neighbours, which makes up for a small corpus.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from kb.schema.relations import BORROWED, Space
from pipelines.mining.counts import MergedCounts
from pipelines.scoring.contexts import relation_matrix
from pipelines.scoring.matrices import ppmi, principal_axes, scale_rows
from pipelines.scoring.semantics import Semantics

_RIDGE = 5.0
_WELL_ATTESTED = 20
_PART_SCALE = 0.1  # brings part-of scores to about the range of is-a scores, 0 to 1


def smooth(
    counts: MergedCounts, semantics: Semantics, vectors: np.ndarray, rank: int
) -> Iterator[tuple[Space, np.ndarray]]:
    """`vectors` are the thesaurus's. They and the results have a row for each frequent term."""
    vocabulary = semantics.vocabulary
    classes = ppmi(semantics.is_a)
    classes = scale_rows(classes, 1 / np.maximum(np.sqrt((classes * classes).sum(axis=1)), 1e-6))
    hyponyms, hypernyms = _factorise(classes, semantics, rank)
    yield Space.HYPONYM, hyponyms
    yield Space.HYPERNYM, hypernyms

    parts = ppmi(semantics.part_of)
    parts = scale_rows(parts, semantics.traits.partlike * _PART_SCALE).T.tocsr()
    wholes, components = _factorise(parts, semantics, rank)
    # Names have parts too, but hardly any that their kind does not have.
    yield Space.WHOLE, wholes * ~vocabulary.is_name[:, None]
    yield Space.PART, components

    nouns = vectors[:, : 2 * rank]
    yield Space.ARGUMENT, nouns
    for space in (Space.SUBJECT_OF, Space.OBJECT_OF, Space.POSSESSOR_OF):
        relation = space.name.lower().removesuffix("_of")
        yield space, _preferences(relation_matrix(counts, relation, vocabulary), nouns)


def _factorise(
    matrix: sparse.csr_array, semantics: Semantics, rank: int
) -> tuple[np.ndarray, np.ndarray]:
    near = semantics.neighbours
    borrowing = scale_rows(near, BORROWED / np.maximum(near.sum(axis=1), 1))
    smoothed = (matrix + borrowing @ matrix).astype(np.float32)
    used = np.flatnonzero(np.bincount(smoothed.indices, minlength=smoothed.shape[1]))
    axes, _ = principal_axes(smoothed[:, used].T.tocsr(), rank)
    columns = np.zeros((smoothed.shape[1], axes.shape[1]), dtype=np.float32)
    columns[used] = axes
    return smoothed @ columns, columns


def _preferences(seen: sparse.csr_array, nouns: np.ndarray) -> np.ndarray:
    """For each verb, the ridge regression that predicts a noun's PPMI with it."""
    attested = nouns * (seen.sum(axis=1) >= min(_WELL_ATTESTED, seen.sum() / 1000))[:, None]
    spread = attested.T @ attested + _RIDGE * np.eye(nouns.shape[1], dtype=np.float32)
    return (ppmi(seen).T @ attested) @ np.linalg.inv(spread)
