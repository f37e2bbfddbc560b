"""The semantic classes and spellings of the nouns that may be an entity's types."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import term_id
from extractors.english.type_words import CLASS_OF_TYPE
from kb.read.entity_classes import noun_fit
from pipelines.scoring.profiles.classes import ClassScores, certain, from_votes
from pipelines.steps.task import Task

_DECIDED = 0.4  # a small corpus leaves a noun's class near the prior
_SPELT = 200_000  # the most frequent nouns, among which mined types are looked for


class WordClasses:
    """As the corpus uses the frequent words, and as WordNet has the others."""

    def __init__(self, task: Task) -> None:
        self._scores = (
            ClassScores(**task.earlier.arrays("frequent classes")),
            from_votes(task.earlier.parts("class votes")),
        )
        self._rows = [
            dict(zip(s.ids.tolist(), range(len(s.ids)), strict=True)) for s in self._scores
        ]
        self.of_noun = lru_cache(maxsize=100_000)(self._of_noun)
        self.fit = lru_cache(maxsize=200_000)(self._fit)

    def of_name(self, name: str) -> np.ndarray | None:
        return self._find(term_id(name, True))

    def _of_noun(self, noun: str) -> np.ndarray | None:
        """A compound has its head's."""
        head = noun.replace("-", " ").rpartition(" ")[2]
        if head in CLASS_OF_TYPE:
            return certain(CLASS_OF_TYPE[head])
        return self._find(term_id(head, False))

    def _fit(self, semantic_class: str, noun: str) -> float | None:
        shares = self.of_noun(noun)
        return None if shares is None else noun_fit(semantic_class, noun, shares.tolist())

    def _find(self, term: int) -> np.ndarray | None:
        for scores, rows in zip(self._scores, self._rows, strict=True):
            if term in rows and scores.classes[rows[term]].max() >= _DECIDED:
                return scores.classes[rows[term]]
        return None


def noun_spellings(task: Task) -> dict[int, str]:
    frequent = task.counts.term_partition(0).slice(0, 0)
    for partition in range(task.counts.partitions):
        frequent = pa.concat_tables([frequent, _nouns(task.counts.term_partition(partition))])
        frequent = frequent.sort_by([("count", "descending"), ("id", "ascending")])[:_SPELT]
    spellings: dict[int, str] = {}
    for table in (*map(_nouns, task.earlier.parts("spellings")), frequent):
        spellings.update(zip(table["id"].to_pylist(), table["spelling"].to_pylist(), strict=True))
    return spellings


def _nouns(terms: pa.Table) -> pa.Table:
    return terms.filter(pc.invert(terms["is_name"]))
