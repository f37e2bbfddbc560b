"""What sort of thing a noun names, judged by how near it lies to the nouns of a few contexts.

Only verbs and adjectives are listed for it. The nouns come from the corpus.
"""

from typing import NamedTuple

import numpy as np

from extractors.english.seeds import TRAIT_CONTEXTS
from pipelines.scoring.contexts import LABELS, Contexts
from pipelines.scoring.matrices import ppmi, unit_rows
from pipelines.scoring.vocabulary import Vocabulary


class Traits(NamedTuple):
    """Cosines, one for each term of the vocabulary. 0 where there is nothing to go by."""

    physical: np.ndarray
    positioned: np.ndarray
    personal: np.ndarray
    measurable: np.ndarray

    @property
    def partlike(self) -> np.ndarray:
        return np.clip(self.physical + self.positioned, 0.02, 1)


def find_traits(contexts: Contexts, vocabulary: Vocabulary, vectors: np.ndarray) -> Traits:
    weights, common = ppmi(contexts.counts, 0.75), ~vocabulary.is_name
    mean = common @ vectors / max(common.sum(), 1)
    directions = []
    for label, words in map(TRAIT_CONTEXTS.__getitem__, Traits._fields):
        columns = contexts.slot == LABELS.index(label)
        columns &= np.isin(contexts.word, vocabulary.rows_of_words(words.split()))
        nouns = (weights @ columns.astype(np.float32)) * common
        directions.append(nouns @ vectors - nouns.sum() * mean)
    return Traits(*(unit_rows(np.array(directions, dtype=np.float32)) @ vectors.T))
