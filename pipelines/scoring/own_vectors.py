"""Vectors in word2vec's formats, used in place of the thesaurus's own."""

import numpy as np

from extractors.base.errors import InputError
from pipelines.scoring.matrices import unit_rows
from pipelines.scoring.vocabulary import Vocabulary
from pipelines.steps.task import Task


def read_own_vectors(path: str, task: Task) -> None:
    vocabulary = Vocabulary.most_frequent(task.counts, task.thresholds.vector_terms)
    task.save("own vectors", {"matrix": unit_rows(_read(path, vocabulary))})


def _read(path: str, vocabulary: Vocabulary) -> np.ndarray:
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
