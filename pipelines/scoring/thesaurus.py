"""The distributional thesaurus (Lin 1998; Gasperin and Vieira 2004)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from extractors.base.errors import InputError
from kb.schema.relations import Space
from pipelines.scoring import matrices
from pipelines.scoring.contexts import Contexts, find_traits, grammatical_contexts, support_matrix
from pipelines.scoring.matrices import Embedding, ppmi, principal_axes, unit_rows
from pipelines.scoring.neighbours import nearest
from pipelines.scoring.semantics import Semantics
from pipelines.scoring.smoothing import smooth
from pipelines.scoring.vocabulary import Vocabulary
from pipelines.steps.task import Task

_CONTEXT_SMOOTHING = 0.75  # Levy, Goldberg and Dagan 2015
_FITTED_TERMS = 11_000
_TERMS_AN_AXIS = 8
_SMOOTHING_NEIGHBOURS = 20
_LEAST_SIMILARITY = 0.2
_LEAST_CONTEXTS_PER_USE = 0.05
_FAMILIARITY_BONUS = 0.035
_CONTEXTS_COMPARED = 60
_CONTEXTS_SHOWN = 3
_EXPLAINED_NEIGHBOURS = 10


def build_thesaurus(task: Task) -> None:
    counts, dimensions = task.counts, task.thresholds.dimensions
    vocabulary = Vocabulary.most_frequent(counts, task.thresholds.vector_terms)
    contexts = grammatical_contexts(counts, vocabulary)
    own = task.earlier.arrays("own vectors")
    vectors = own["matrix"] if own else embed(contexts.counts, vocabulary, dimensions)
    semantics = Semantics(
        vocabulary=vocabulary,
        spaces={Space.THESAURUS: Embedding(vocabulary.ids, vectors).without_zeros()},
        contexts=contexts,
        neighbours=_add_neighbours(task, vocabulary, vectors, contexts),
        traits=find_traits(contexts, vocabulary, vectors),
        is_a=support_matrix(counts, ("hypernym", "instance"), vocabulary),
        part_of=support_matrix(counts, ("part", "material"), vocabulary),
    )
    for space, matrix in smooth(counts, semantics, vectors, max(dimensions // 3, 1)):
        semantics.spaces[space] = Embedding(vocabulary.ids, matrix.astype("f4")).without_zeros()
    semantics.save(task)


def embed(counts: sparse.csr_array, vocabulary: Vocabulary, dimensions: int) -> np.ndarray:
    """The axes are fitted to frequent words, which is quicker and better, and serve for all."""
    trust = matrices.with_values(counts, counts.data / (counts.data + 1))  # Pantel and Lin 2002
    weights = ppmi(counts, _CONTEXT_SMOOTHING).multiply(trust).tocsr()
    standing = (
        vocabulary.counts / np.where(vocabulary.is_name, 3, 1) * (np.diff(weights.indptr) > 0)
    )
    fitted = weights[np.sort(np.argsort(-standing, kind="stable")[:_FITTED_TERMS])]
    axes, values = principal_axes(fitted, dimensions)
    # Evening out the axes helps only while all of them are strong ones.
    power = 1.75 if np.count_nonzero(standing) >= _TERMS_AN_AXIS * dimensions else 1.0
    return unit_rows(weights @ (fitted.T @ (axes / np.maximum(values, 1e-6) ** power)))


def _add_neighbours(
    task: Task, vocabulary: Vocabulary, vectors: np.ndarray, contexts: Contexts
) -> sparse.csr_array:
    """Names are compared with names, and common words with common words."""
    thresholds = task.thresholds
    wanted = max(thresholds.neighbours, _SMOOTHING_NEIGHBOURS) + 10
    # What is almost always a verb has too few noun contexts to be anyone's neighbour.
    listed = contexts.counts.sum(axis=1) >= _LEAST_CONTEXTS_PER_USE * vocabulary.counts
    found = []
    for is_name in (False, True):
        rows = np.flatnonzero((vocabulary.is_name == is_name) & vectors.any(axis=1) & listed)
        # Rare words have noisy vectors, and would otherwise crowd every list.
        bonus = _FAMILIARITY_BONUS * np.log1p(np.diff(contexts.counts.indptr)[rows])
        others, cosines = nearest(vectors[rows], wanted, bonus)
        found.append((np.repeat(rows, others.shape[1]), rows[others].ravel(), cosines.ravel()))
    term, other, cosine = (np.concatenate(column) for column in zip(*found, strict=True))
    # "sports car" is a kind of car, not a neighbour.
    keep = np.flatnonzero((cosine >= _LEAST_SIMILARITY) & (vocabulary.heads[other] != term))
    keep = keep[np.argsort(term[keep], kind="stable")]
    term, other, cosine = term[keep], other[keep], np.minimum(cosine[keep], 1)
    rank = np.arange(len(term)) - np.searchsorted(term, term)

    is_stored = vocabulary.among_most_frequent(thresholds.stored_vectors)
    kept = (rank < thresholds.neighbours) & is_stored[term]
    columns = {
        "term": vocabulary.ids[term[kept]],
        "rank": rank[kept] + 1,
        "other": vocabulary.ids[other[kept]],
        "similarity": cosine[kept].round(3),
    }
    if thresholds.sentences and kept.any():
        explained = rank[kept] < _EXPLAINED_NEIGHBOURS
        shared = _shared_contexts(
            contexts, vocabulary, term[kept][explained], other[kept][explained]
        )
        columns["contexts"] = shared.take(pa.array(np.cumsum(explained) - 1, mask=~explained))
    task.stage("neighbours", columns)
    near = rank < _SMOOTHING_NEIGHBOURS
    return matrices.count_matrix([(term[near], other[near], cosine[near])], (len(vocabulary),) * 2)


def _shared_contexts(
    contexts: Contexts, vocabulary: Vocabulary, terms: np.ndarray, others: np.ndarray
) -> pa.Array:
    typical = ppmi(contexts.counts).multiply(contexts.counts.log1p()).tocsr()
    typical = matrices.strongest_per_row(typical, _CONTEXTS_COMPARED)
    names = pa.array(contexts.describe(vocabulary), pa.string())
    blocks = []
    for block in np.array_split(np.arange(len(terms)), len(terms) // 100_000 + 1):
        shared = typical[terms[block]].multiply(typical[others[block]]).tocsr()
        shared = matrices.strongest_per_row(shared, _CONTEXTS_SHOWN)
        lists = pa.ListArray.from_arrays(shared.indptr.astype(np.int32), names.take(shared.indices))
        blocks.append(pc.binary_join(lists, "; "))
    return pa.concat_arrays(blocks)


def read_own_vectors(path: str, task: Task) -> None:
    """Vectors in word2vec's formats, used in place of the thesaurus's own."""
    vocabulary = Vocabulary.most_frequent(task.counts, task.thresholds.vector_terms)
    task.save("own vectors", {"matrix": unit_rows(_read_word2vec(path, vocabulary))})


def _read_word2vec(path: str, vocabulary: Vocabulary) -> np.ndarray:
    """A row for each term of the vocabulary: zeros for one that the file lacks."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    try:
        with open_compressed(path, "rb") as file:
            first, second = file.readline(1 << 16), file.readline(1 << 16)
        has_header = len(first.split()) == 2 and all(field.isdigit() for field in first.split())
        is_text = not has_header or len(second.split()) == int(first.split()[1]) + 1
        vectors = KeyedVectors.load_word2vec_format(
            path, binary=not is_text, no_header=not has_header, unicode_errors="replace"
        )
    except (OSError, EOFError, ValueError, TypeError) as error:
        raise InputError(
            f"{path}: cannot be read as word vectors ({error}). "
            "Give a file in word2vec's text or binary format, or GloVe's."
        ) from error
    matrix = np.zeros((len(vocabulary), vectors.vector_size), dtype=np.float32)
    for row, spelling in enumerate(vocabulary.spellings):
        joined = spelling.replace(" ", "_")
        if key := next((k for k in (joined, joined.lower()) if k in vectors), None):
            matrix[row] = vectors[key]
    if len(vocabulary) and not matrix.any():
        raise InputError(f"{path}: has a vector for no term of the corpus. Is it for English?")
    return np.nan_to_num(matrix, posinf=0, neginf=0)
