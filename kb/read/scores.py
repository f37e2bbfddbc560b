"""Scores for any pair of terms, whether or not the corpus ever put the two together."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from extractors.base.errors import InputError
from kb.read.corrections import Corrections
from kb.read.knowledge import Knowledge
from kb.read.records import FactScores
from kb.read.taxonomy import isa_scores
from kb.read.terms import readings
from kb.schema.relations import BORROWED, IS_A, PART_OF, SMOOTHING_SPACES, Relation, Space
from kb.schema.vectors import decode_vectors

_STORED = {
    "hypernym": IS_A,
    "part": PART_OF,
    "subject": (Relation.SUBJECT,),
    "object": (Relation.OBJECT,),
    "possessor": (Relation.POSSESSOR,),
    "similar": IS_A,
}
_OF_FACTS = ("combined", "confidence", "count", "patterns", "ppmi", "svd")
MEASURES = dict.fromkeys(_STORED, _OF_FACTS) | {
    "similar": ("combined", "cosine", "association"),
    "isa": ("combined",),
}
_BATCH = 2000


_UNSEEN = FactScores(0, 0, 0, confidence=0.0, times=0, patterns=0, ppmi=0.0)


def score_pairs(
    knowledge: Knowledge,
    relation: str,
    pairs: Sequence[tuple[str, str]],
    measure: str = "combined",
) -> list[float | None]:
    """None means unknown. Two known terms that were never seen together have a count of 0."""
    if relation not in MEASURES:
        raise InputError(f"{relation!r} is no relation. Use one of: {', '.join(MEASURES)}.")
    if measure not in MEASURES[relation]:
        offered = ", ".join(MEASURES[relation])
        raise InputError(f"{relation} has no measure {measure!r}. Use one of: {offered}.")
    scores: list[float | None] = []
    for start in range(0, len(pairs), _BATCH):
        batch = pairs[start : start + _BATCH]
        if relation == "isa":
            scores += isa_scores(knowledge, batch)
        else:
            scorer = _RelationScorer(knowledge, relation, {text for pair in batch for text in pair})
            scores += [scorer.score(term, other, measure) for term, other in batch]
    return scores


class _RelationScorer:
    """What one relation says of some terms."""

    def __init__(self, knowledge: Knowledge, relation: str, texts: set[str]) -> None:
        self._relation, stored = relation, _STORED[relation]
        self._spaces = SMOOTHING_SPACES[stored[0]]
        self._readings = {text: [t.id for t in readings(knowledge, text)[:2]] for text in texts}
        ids = {id for found in self._readings.values() for id in found}
        self._facts: dict[int, dict[int, FactScores]] = defaultdict(dict)
        for fact in knowledge.fact_scores(ids, stored):
            self._facts[fact.term][fact.other] = fact._replace(ppmi=fact.ppmi or 0.0)
        spaces = [*self._spaces, Space.THESAURUS, Space.ASSOCIATION]
        self._vectors = _decoded(knowledge.vectors(ids, spaces))
        if relation == "hypernym":
            self._fold_in_rare_terms(knowledge, ids)
        self._stored, self._corrections = stored, Corrections(knowledge.corrections())

    def _fold_in_rare_terms(self, knowledge: Knowledge, ids: set[int]) -> None:
        """A term too rare for a vector gets one from its facts, as if its neighbours agreed."""
        rare = [id for id in ids if (id, Space.HYPONYM) not in self._vectors and self._facts[id]]
        classes = {other for id in rare for other in self._facts[id]}
        vectors = _decoded(knowledge.vectors(classes, [Space.HYPERNYM]))
        for id in rare:
            weights = {other: fact.confidence for other, fact in self._facts[id].items()}
            found = [
                w * vectors[k] for o, w in weights.items() if (k := (o, Space.HYPERNYM)) in vectors
            ]
            if found and (length := math.hypot(*weights.values())):
                self._vectors[id, Space.HYPONYM] = np.sum(found, axis=0) * (1 + BORROWED) / length

    def score(self, term: str, other: str, measure: str) -> float | None:
        """By the likeliest readings, unless only others are joined by a fact."""
        pairs = [(a, b) for b in self._readings[other] for a in self._readings[term]]
        if self._relation != "similar":
            pairs.sort(
                key=lambda pair: not self._is_named(*pair) and pair[1] not in self._facts[pair[0]]
            )
        return next((s for a, b in pairs if (s := self._measure(a, b, measure)) is not None), None)

    def _is_named(self, term: int, other: int) -> bool:
        row = self._corrections.deciding(self._stored, term, other)
        return row is not None and row.other == other

    def _measure(self, term: int, other: int, measure: str) -> float | None:
        if measure == "combined":
            return self._combined(term, other)
        if measure == "svd":
            return self._dot(term, other, *self._spaces)
        if measure in ("cosine", "association"):
            space = Space.THESAURUS if measure == "cosine" else Space.ASSOCIATION
            return self._dot(term, other, space, space)
        return getattr(self._fact(term, other), "times" if measure == "count" else measure)

    def _combined(self, term: int, other: int) -> float | None:
        stated, converse = self._fact(term, other).confidence, self._fact(other, term).confidence
        if self._relation == "similar":
            cosine = self._measure(term, other, "cosine")
            if cosine is None:
                return 1.0 if term == other else None
            topical = self._measure(term, other, "association") or 0.0
            return 1.0 if term == other else _similarity(cosine, topical, max(stated, converse))
        if (verdict := self._corrections.verdict(self._stored, term, other)) is not None:
            return float(verdict)
        smoothed = self._dot(term, other, *self._spaces)
        if smoothed is None and other not in self._facts[term]:
            return None
        reverse = self._dot(other, term, *self._spaces) or 0.0
        return _BLENDS[self._relation](stated, converse, smoothed or 0.0, reverse)

    def _fact(self, term: int, other: int) -> FactScores:
        return self._facts[term].get(other, _UNSEEN)

    def _dot(self, term: int, other: int, left: Space, right: Space) -> float | None:
        if (term, left) in self._vectors and (other, right) in self._vectors:
            return float(self._vectors[term, left] @ self._vectors[other, right])
        return None


def _decoded(blobs: dict[int, dict[int, bytes]]) -> dict[tuple[int, int], np.ndarray]:
    return {
        (term, space): decode_vectors([blob])[0]
        for term, by_space in blobs.items()
        for space, blob in by_space.items()
    }


# The blends below were set on the development sets. They rank well, but are no probabilities.


def _similarity(cosine: float, topical: float, is_a: float) -> float:
    return (cosine + 1.3 * topical + 0.4 * is_a) / 2.7


def _directed(stated: float, converse: float, smoothed: float, reverse: float) -> float:
    inferred = _root(smoothed) - 0.3 * _root(max(reverse, 0))
    return _squash(-2.5 + 3 * stated - converse + 6 * inferred)


def _preference(stated: float, _converse: float, smoothed: float, _reverse: float) -> float:
    return _squash(-2 + 3 * stated + 4 * smoothed)


def _root(value: float) -> float:
    return math.copysign(math.sqrt(abs(value)), value)


def _squash(value: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / 2)


_BLENDS: dict[str, Callable[[float, float, float, float], float]] = {
    **dict.fromkeys(("hypernym", "part"), _directed),
    **dict.fromkeys(("subject", "object", "possessor"), _preference),
}
