"""What the corpus and WordNet know of the nouns that head category names."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import term_id
from kb.read.wordnet import unpack_ancestors
from pipelines.mining.counts import MergedCounts
from pipelines.sources.wikipedia.graph import pair_keys, positions
from pipelines.steps.task import Results

_LEAST_MINED_COUNT = 2
_USUAL_SENSES = 4
_ABSTRACT = ("attribute", "feeling", "motive", "relation", "state", "cognition")


class _HeadSense(NamedTuple):
    synset: int
    lexname: str
    ancestors: dict[int, int]

    @property
    def is_person(self) -> bool:
        return self.lexname == "person"

    def fitness(self, are_people: int) -> float:
        """Categories gather things more than qualities, and their members tell people apart."""
        if self.is_person:
            return {1: 10.0, 0: 1.0, -1: 0.3}[are_people]
        return 0.2 if self.lexname in _ABSTRACT else 1.0


def mined_hypernyms(counts: MergedCounts, heads: Sequence[str]) -> np.ndarray:
    """The pairs of heads, as `pair_keys`, in which the corpus calls one a kind of the other."""
    ids = pa.array([term_id(head, False) for head in heads], pa.int64())
    found = [np.empty(0, np.int64)]
    for part in counts.parts("hypernym"):
        below, above = positions(part["term"], ids), positions(part["other"], ids)
        known = (below >= 0) & (above >= 0)
        keys, pair = np.unique(pair_keys(below[known], above[known]), return_inverse=True)
        totals = np.bincount(pair, weights=part["count"].to_numpy()[known])
        found.append(keys[totals >= _LEAST_MINED_COUNT])
    return np.concatenate(found)


class HeadSenses:
    """The heads' usual senses in the WordNet of the build, if it has one."""

    def __init__(self, results: Results, heads: Sequence[str]) -> None:
        senses = results.read("wordnet_senses", ["lemma", "rank", "synset"])
        senses = senses.filter(pc.less_equal(senses["rank"], _USUAL_SENSES))
        head = positions(senses["lemma"], pa.array(heads, pa.string()))
        numbers = senses["synset"].to_numpy()[head >= 0]
        # A synset's id is its row, and a lemma's senses come in order.
        synsets = results.read("wordnet_synsets", ["lexname", "ancestors"]).take(numbers)
        self._senses: list[list[_HeadSense]] = [[] for _ in heads]
        for owner, number, row in zip(
            head[head >= 0].tolist(), numbers.tolist(), synsets.to_pylist(), strict=True
        ):
            ancestors = unpack_ancestors(number, row["ancestors"])
            self._senses[owner].append(_HeadSense(number, row["lexname"], ancestors))

    def name_people(self) -> np.ndarray:
        """For each head: 1 if its first sense is a person, -1 if none is, and otherwise 0."""
        verdicts = [
            senses[0].is_person - (not any(sense.is_person for sense in senses)) if senses else 0
            for senses in self._senses
        ]
        return np.array(verdicts, np.int8)

    def hypernyms(self, pairs: Iterable[int]) -> np.ndarray:
        """Those of the pairs of heads in which one is a kind of the other, or the same."""
        return np.array([pair for pair in pairs if self._fitting_senses(pair)], np.int64)

    def choose(self, pairs: Iterable[int], are_people: np.ndarray) -> np.ndarray:
        """One synset a head, or -1: the sense that the taxonomy's links most often agree with."""
        votes: defaultdict[tuple[int, int], float] = defaultdict(float)
        for pair in pairs:
            for vote in self._fitting_senses(pair):
                votes[vote] += 1
        chosen = np.full(len(self._senses), -1, np.int32)
        for head, senses in enumerate(self._senses):
            if senses:
                scores = {
                    sense.synset: (1 + votes[head, sense.synset])
                    * sense.fitness(int(are_people[head]))
                    / rank
                    for rank, sense in enumerate(senses, 1)
                }
                chosen[head] = max(scores, key=scores.__getitem__)
        return chosen

    def _fitting_senses(self, pair: int) -> set[tuple[int, int]]:
        below, above = divmod(pair, 1 << 32)
        return {
            vote
            for low in self._senses[below]
            for high in self._senses[above]
            if high.synset in low.ancestors
            for vote in ((below, low.synset), (above, high.synset))
        }
