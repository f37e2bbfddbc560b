"""The confidence that "the N" stands for a thing itself: first for types, then for their bearers.

Each is a logistic regression, whose weights `training/fit_referred.py` fits.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import expit

from extractors.miners.referred import IN_ARTICLE, TYPES
from pipelines.scoring.matrices import (
    cells,
    count_matrix,
    positions,
    row_of_entries,
    scale_rows,
    strongest_per_row,
    with_values,
)
from pipelines.scoring.pairs import Origins, PairEvidence
from pipelines.scoring.referred_cues import Features, TypeCounts, type_features
from pipelines.scoring.semantics import Semantics
from pipelines.steps.task import Results, Task

_LEAST_USES = 3
_STATED_TYPES = 4
_MANY = 10  # documents


def score_types(task: Task) -> None:
    semantics = Semantics.load(task.earlier)
    counts = TypeCounts(task.counts, semantics.vocabulary)
    judged = TypeScores.of(counts, estimate(_weights()["type"], type_features(counts, semantics)))
    judged.save(task)
    uses, own = counts.used.sum(axis=0), counts.used.diagonal()
    rows = {"term": semantics.vocabulary.ids, "uses": uses, "as_own_type": own}
    table = pa.table({name: column.astype(np.int64) for name, column in rows.items()})
    table = table.append_column("identity", pa.array(judged.identity.round(3)))
    least = np.clip(task.thresholds.min_term_count, 1, _LEAST_USES)
    task.stage("descriptions", table.filter(uses >= least))


@dataclass(frozen=True)
class TypeScores:
    """By the rows of the vocabulary."""

    confidence: sparse.csr_array  # of each type and noun
    identity: np.ndarray  # the share of each noun's uses in which it is the referent itself

    @classmethod
    def of(cls, counts: TypeCounts, confidence: np.ndarray) -> "TypeScores":
        used = counts.used
        confidence = np.where(counts.type == counts.noun, 1, confidence)
        same = np.bincount(counts.noun, confidence * used.data, used.shape[1])
        return cls(with_values(used, confidence), same / (used.sum(axis=0) + 1))

    def save(self, task: Task) -> None:
        matrix = self.confidence
        entries = {"type": row_of_entries(matrix), "noun": matrix.indices, "sure": matrix.data}
        task.save("referred", entries | {"identity": self.identity})

    @classmethod
    def load(cls, results: Results) -> "TypeScores":
        saved = results.arrays("referred")
        entries, identity = (saved["type"], saved["noun"], saved["sure"]), saved["identity"]
        return cls(count_matrix([entries], (len(identity),) * 2), identity)


def judge_references(
    task: Task, pairs: PairEvidence, origins: Origins, semantics: Semantics
) -> np.ndarray:
    """For one partition's pairs, whose terms are names and types alike."""
    scores, rows = task.shared(_load_scores), semantics.vocabulary.rows
    types = task.counts.read_partition(TYPES, task.number)
    as_type = cells(scores.confidence, rows(pairs.term), rows(pairs.other))
    features = bearer_features(pairs, types, origins, scores, semantics)
    return np.where(as_type > 0, as_type, estimate(_weights()["bearer"], features))


def _load_scores(task: Task) -> TypeScores:
    return TypeScores.load(task.earlier)


def bearer_features(
    pairs: PairEvidence, types: pa.Table, origins: Origins, scores: TypeScores, semantics: Semantics
) -> Features:
    """`types` has the rows of `TYPES` for the pairs' terms."""
    vocabulary = semantics.vocabulary
    terms, place = np.unique(pairs.term, return_inverse=True)
    noun, shape = vocabulary.rows(pairs.other), (len(terms), len(vocabulary))
    entries = positions(terms, types["term"].to_numpy()), vocabulary.rows(types["other"])
    own = _against_best(count_matrix([(*entries, types["count"].to_numpy())], shape), 0)
    # What the rest of the corpus says that it is, if it is frequent.
    chosen = np.arange(len(terms)), vocabulary.rows(terms), np.ones(len(terms))
    stated = _against_best(count_matrix([chosen], shape) @ semantics.is_a, 1)

    def by_type(weights: sparse.csr_array) -> np.ndarray:
        of_pairs, best = weights[place], np.zeros(len(pairs))
        pair = row_of_entries(of_pairs)
        sure = cells(scores.confidence, of_pairs.indices, noun[pair])
        np.maximum.at(best, pair, of_pairs.data * np.maximum(sure, of_pairs.indices == noun[pair]))
        return best

    in_article = np.array([pattern.endswith(IN_ARTICLE) for pattern in origins.patterns], bool)
    is_own = _are_among(pairs, types)
    by_own, by_stated = np.maximum(by_type(own), is_own & (noun < 0)), by_type(stated)
    return {
        "constant": np.ones(len(pairs)),
        "own type": is_own,
        "by its own types": by_own,
        "by its stated types": by_stated,
        "by any type": np.sqrt(np.maximum(by_own, by_stated)),
        "no type": (own.sum(axis=1) + stated.sum(axis=1))[place] == 0,
        "identity": np.append(scores.identity, 0)[noun],
        "documents": np.log(pairs.count.clip(max=_MANY)),
        "share of its descriptions": pairs.count / (pairs.over_term(pairs.count) + 1),
        "in its article": pairs.sum(in_article[pairs.origin]) > 0,
    }


def _are_among(pairs: PairEvidence, rows: pa.Table) -> np.ndarray:
    """Ids are hashes, so two of them mixed are as good as one of the pair."""
    theirs = rows["term"].to_numpy() ^ rows["other"].to_numpy() >> 1
    return np.isin(pairs.term ^ pairs.other >> 1, theirs)


def _against_best(support: sparse.csr_array, doubt: float) -> sparse.csr_array:
    """Each term's few best types, weighed against its very best."""
    support = strongest_per_row(support, _STATED_TYPES)
    best = np.zeros(support.shape[0])
    np.maximum.at(best, row_of_entries(support), support.data)
    return scale_rows(support, 1 / np.maximum(best + doubt, 1))


def estimate(weights: dict[str, float], features: Features) -> np.ndarray:
    return expit(sum(weight * features[name] for name, weight in weights.items()))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads((files("pipelines.scoring") / "referred.json").read_text(encoding="utf-8"))
