"""What is learned from the corpus as a whole, and then used to judge single facts."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from kb.schema.relations import Space
from kb.schema.vectors import encode_vectors
from pipelines.scoring.contexts import Contexts, Traits
from pipelines.scoring.matrices import Embedding, Spaces, pruned
from pipelines.scoring.vocabulary import Vocabulary
from pipelines.steps.task import Results, Task

# Judging a fact needs these whole, however little of them the knowledge base keeps.
_JUDGING_SPACES = (
    Space.THESAURUS,
    Space.ASSOCIATION,
    Space.HYPONYM,
    Space.HYPERNYM,
    Space.PART,
    Space.WHOLE,
)
_MATRICES = ("contexts", "neighbours", "is_a", "part_of")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True)
class Semantics:
    vocabulary: Vocabulary
    spaces: Spaces
    contexts: Contexts
    traits: Traits
    neighbours: sparse.csr_array  # cosines with each term's nearest
    is_a: sparse.csr_array  # the support for each term being a kind or instance of each other
    part_of: sparse.csr_array  # likewise, for being a part or a material

    def save(self, task: Task) -> None:
        task.write("vocabulary", self.vocabulary.table)
        task.note("uses", self.vocabulary.uses)
        save_spaces(task, self.vocabulary, self.spaces)
        contexts = self.contexts
        arrays = {"traits": np.array(self.traits), "slot": contexts.slot, "word": contexts.word}
        matrices = (contexts.counts, self.neighbours, self.is_a, self.part_of)
        for name, matrix in zip(_MATRICES, matrices, strict=True):
            arrays |= {f"{name} {part}": getattr(matrix, part) for part in _SPARSE_PARTS}
        task.save("semantics", arrays)

    @classmethod
    def load(cls, results: Results) -> "Semantics":
        """From the thesaurus's step and the association's."""
        saved = results.arrays("semantics")

        def matrix(name: str) -> sparse.csr_array:
            *entries, shape = (saved[f"{name} {part}"] for part in _SPARSE_PARTS)
            return sparse.csr_array(tuple(entries), shape=tuple(shape))

        counts, *relations = map(matrix, _MATRICES)
        return cls(
            Vocabulary(results.read("vocabulary").combine_chunks(), *results.notes("uses")),
            {s: Embedding(saved[f"{s.name} ids"], saved[s.name]) for s in _JUDGING_SPACES},
            Contexts(counts, saved["slot"], saved["word"]),
            Traits(*saved["traits"]),
            *relations,
        )


def save_spaces(task: Task, vocabulary: Vocabulary, spaces: Spaces) -> None:
    """Leave vectors for judging facts, and stage as much of them as the thresholds keep."""
    whole = {space.name: spaces[space] for space in _JUDGING_SPACES if space in spaces}
    arrays = {name: embedding.matrix for name, embedding in whole.items()}
    task.save("semantics", arrays | {f"{name} ids": whole[name].ids for name in whole})
    thresholds = task.thresholds
    if thresholds.stored_vectors or thresholds.stored_dimensions:
        kept = vocabulary.ids[vocabulary.among_most_frequent(thresholds.stored_vectors)]
        spaces = pruned(spaces, kept, thresholds.stored_dimensions)
    ids = np.concatenate([embedding.ids for embedding in spaces.values()])
    numbers = np.concatenate([np.full(len(e.ids), space) for space, e in spaces.items()])
    blobs = [blob for embedding in spaces.values() for blob in encode_vectors(embedding.matrix)]
    order = np.lexsort((numbers, ids))
    vectors = pa.array(blobs, pa.binary()).take(order)
    task.stage("vectors", {"term": ids[order], "space": numbers[order], "vector": vectors})
