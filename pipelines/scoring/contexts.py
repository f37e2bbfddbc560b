"""Count matrices with a row for each frequent term, and the traits that they show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from extractors.english.seeds import TRAIT_CONTEXTS
from extractors.miners.contexts import PREPOSITIONS
from pipelines.mining.counts import MergedCounts
from pipelines.scoring.matrices import (
    Entries,
    cells,
    count_matrix,
    most_frequent,
    positions,
    ppmi,
    unit_rows,
)
from pipelines.scoring.pairs import reliabilities, support
from pipelines.scoring.vocabulary import Vocabulary

# A context is a slot and a word. In a slot's label, _ is the term and {} the word.
# (relation, pattern) -> the slot in which the term sees the other, and the other sees the term.
_SLOTS: dict[tuple[str, str], tuple[str, str | None]] = {
    ("subject", "active"): ("_ {}", None),
    ("subject", "passive"): ("_ {}", None),
    ("object", "active"): ("to {} _", None),
    ("object", "passive"): ("to {} _", None),
    ("possessor", "genitive"): ("_'s {}", "{}'s _"),
    ("context", "adjective"): ("{} _", "_ ({})"),
    ("context", "participle"): ("({}) _", None),
    ("context", "compound"): ("{}-_", "_-{}"),
    ("context", "and"): ("_ and {}", "_ and {}"),
    **{("context", p): (f"{{}} {p} _", f"_ {p} {{}}") for p in PREPOSITIONS},
    **{("context", f"verb {p}"): (f"to {{}} {p} _", None) for p in PREPOSITIONS},
}
LABELS = sorted({label for labels in _SLOTS.values() for label in labels if label})
_MOST_CONTEXTS = 80_000
_USES_PER_FLOOR = 60_000_000
_MOST_PAIRS = 10_000_000  # in one matrix, however a corpus repeats itself


@dataclass(frozen=True)
class Contexts:
    counts: sparse.csr_array
    slot: np.ndarray  # of each column, in `LABELS`
    word: np.ndarray  # of each column, in the vocabulary

    def between(self, label: str, terms: np.ndarray, words: np.ndarray) -> np.ndarray:
        """How often each term was in the slot with its word. Both are rows, or -1."""
        columns = np.flatnonzero(self.slot == LABELS.index(label))
        found = np.append(columns, -1)[positions(self.word[columns], words)]
        return cells(self.counts, terms, found)

    def describe(self, vocabulary: Vocabulary) -> list[str]:
        """Each column as people read it: "to play _"."""
        return [
            LABELS[slot].format(vocabulary.spellings[word])
            for slot, word in zip(self.slot.tolist(), self.word.tolist(), strict=True)
        ]


def grammatical_contexts(counts: MergedCounts, vocabulary: Vocabulary) -> Contexts:
    """The columns are the contexts that the most terms share."""
    size = len(vocabulary)

    def entries() -> Iterator[Entries]:
        for relation in ("subject", "object", "possessor", "context"):
            for part in _frequent_parts(counts, relation, vocabulary):
                term, other = vocabulary.rows(part["term"]), vocabulary.rows(part["other"])
                known = (term >= 0) & (other >= 0)
                term, other, seen = term[known], other[known], part["count"].to_numpy()[known]
                patterns = part["pattern"].combine_chunks()
                slots = np.array(
                    [_slot_numbers(relation, name) for name in patterns.dictionary.to_pylist()]
                ).reshape(-1, 2)[patterns.indices.to_numpy()[known]]
                yield term, slots[:, 0] * size + other, seen
                yield other, slots[:, 1] * size + term, seen

    matrix = count_matrix(most_frequent(entries(), 2 * _MOST_PAIRS), (size, len(LABELS) * size))
    sharers = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = np.sort(np.argsort(-sharers, kind="stable")[:_MOST_CONTEXTS])
    columns = columns[sharers[columns] >= 2]
    return Contexts(matrix[:, columns], *np.divmod(columns, max(size, 1)))


def relation_matrix(
    counts: MergedCounts, relation: str, vocabulary: Vocabulary
) -> sparse.csr_array:
    """Terms by others, over all patterns and sources."""
    entries = (
        (vocabulary.rows(part["term"]), vocabulary.rows(part["other"]), part["count"].to_numpy())
        for part in _frequent_parts(counts, relation, vocabulary)
    )
    return count_matrix(most_frequent(entries, _MOST_PAIRS), (len(vocabulary), len(vocabulary)))


def support_matrix(
    counts: MergedCounts, relations: tuple[str, ...], vocabulary: Vocabulary
) -> sparse.csr_array:
    """Terms by others, with each pattern weighed by its reliability."""

    def entries() -> Iterator[Entries]:
        for part in (part for relation in relations for part in counts.parts(relation)):
            if part.num_rows:
                patterns = part["pattern"].combine_chunks()
                trust = reliabilities(patterns.dictionary.to_pylist())[patterns.indices.to_numpy()]
                weights = support(trust, part["count"].to_numpy())
                yield vocabulary.rows(part["term"]), vocabulary.rows(part["other"]), weights

    return count_matrix(entries(), (len(vocabulary), len(vocabulary)))


def _slot_numbers(relation: str, pattern: str) -> list[int]:
    labels = _SLOTS.get((relation, pattern), (None, None))
    return [LABELS.index(label) if label else -1 for label in labels]


def _frequent_parts(
    counts: MergedCounts, relation: str, vocabulary: Vocabulary
) -> Iterator[pa.Table]:
    """The floor rises with the corpus, in which ever more pairs meet by chance."""
    floor = 1 + vocabulary.uses // _USES_PER_FLOOR
    for part in counts.parts(relation):
        yield part.filter(pc.field("count") >= floor) if floor > 1 else part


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
    """What sort of thing a noun names, judged by how near it lies to the nouns of a few contexts.

    Only verbs and adjectives are listed for it. The nouns come from the corpus.
    """
    weights, common = ppmi(contexts.counts, 0.75), ~vocabulary.is_name
    mean = common @ vectors / max(common.sum(), 1)
    directions = []
    for label, words in map(TRAIT_CONTEXTS.__getitem__, Traits._fields):
        columns = contexts.slot == LABELS.index(label)
        columns &= np.isin(contexts.word, vocabulary.rows_of_words(words.split()))
        nouns = (weights @ columns.astype(np.float32)) * common
        directions.append(nouns @ vectors - nouns.sum() * mean)
    return Traits(*(unit_rows(np.array(directions, dtype=np.float32)) @ vectors.T))
