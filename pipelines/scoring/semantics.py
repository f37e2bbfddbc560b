"""What is learned from the corpus as a whole, and then used to judge single facts."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from kb.schema.relations import Space
from kb.schema.vectors import encode_vectors
from pipelines.scoring.contexts import Contexts
from pipelines.scoring.matrices import Embedding, Spaces, pruned
from pipelines.scoring.traits import Traits
from pipelines.scoring.vocabulary import Vocabulary
from pipelines.steps.results import Results
from pipelines.steps.task import Task

# Judging a fact needs these whole, however little of them the knowledge base keeps.
_JUDGING_SPACES = (
    Space.THESAURUS,
    Space.ASSOCIATION,
    Space.HYPONYM,
    Space.HYPERNYM,
    Space.PART,
    Space.WHOLE,
)
_MATRICES = ("neighbours", "is_a", "part_of")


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
        for name, array in vars(self.contexts).items():
            task.save(f"context {name}", array)
        task.save("traits", np.array(self.traits))
        for name in _MATRICES:
            task.save(f"{name} matrix", getattr(self, name))

    @classmethod
    def load(cls, results: Results) -> "Semantics":
        """From the thesaurus's step and the association's."""
        spaces = {
            space: Embedding(*(results.array(f"{space.name} {part}") for part in ("ids", "matrix")))
            for space in _JUDGING_SPACES
        }
        return cls(
            Vocabulary(results.read("vocabulary").combine_chunks(), *results.notes("uses")),
            spaces,
            Contexts(*(results.array(f"context {name}") for name in ("counts", "slot", "word"))),
            Traits(*results.array("traits")),
            *(results.array(f"{name} matrix") for name in _MATRICES),
        )


def save_spaces(task: Task, vocabulary: Vocabulary, spaces: Spaces) -> None:
    """Leave vectors for judging facts, and stage as much of them as the thresholds keep."""
    for space, embedding in spaces.items():
        if space in _JUDGING_SPACES:
            task.save(f"{space.name} ids", embedding.ids)
            task.save(f"{space.name} matrix", embedding.matrix)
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
