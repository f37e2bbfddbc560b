"""Semantic classes, propagated from a few seed nouns along hypernyms and through the thesaurus.

Each kind of evidence gives a log-likelihood for every class, and these are summed.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import softmax

from extractors.base.terms import term_id
from extractors.english import wordlists
from extractors.english.seeds import CLASS_SEEDS, NAMES_OF_TIMES
from kb.schema.profiles import CLASSES
from kb.schema.relations import Relation, Space
from kb.schema.vectors import decode_vectors
from pipelines.scoring.matrices import count_matrix, positions
from pipelines.scoring.profiles.cues import Cues, read_cues
from pipelines.scoring.vocabulary import Vocabulary
from pipelines.steps.task import Results, Task

_CLASSIFIED_TOGETHER = 100_000
_NOUN_PRIOR = np.array([0.14, 0.04, 0.025, 0.07, 0.015, 0.08, 0.27, 0.36], np.float32)
_NAME_PRIOR = np.array([0.36, 0.16, 0.01, 0.24, 0.01, 0.04, 0.06, 0.12], np.float32)
_VOTES = pa.schema({"term": pa.int64(), "class": pa.int8(), "weight": pa.float64()})
_SURE = 0.95
_ROUNDS = 3
_RIDGE = 1.0
_SEED_WORTH = 40  # in other terms, for the regression
_MOST_SHIFT = 1.5
_FEW_USES = 30
_FEWEST_EXAMPLES = 200
_CUES, _HYPERNYMS, _VECTOR, _HEAD, _SENSES = 0.4, 0.8, 1.2, 1.5, 1.5  # the evidence's weights


def prior(is_name: np.ndarray) -> np.ndarray:
    return np.where(is_name[:, None], _NAME_PRIOR, _NOUN_PRIOR)


def certain(kind: str) -> np.ndarray:
    return np.where(np.array(CLASSES) == kind, _SURE, (1 - _SURE) / (len(CLASSES) - 1))


def log_likelihood(votes: np.ndarray, priors: np.ndarray, smoothing: float) -> np.ndarray:
    """The log-likelihood that summed votes give. It is 0 where there are none."""
    total = votes.sum(axis=1, keepdims=True)
    return np.log((votes / priors + smoothing + 0.1 * total) / (smoothing + 1.1 * total))


@dataclass(frozen=True)
class ClassScores:
    ids: np.ndarray
    classes: np.ndarray

    def of(self, ids: np.ndarray) -> np.ndarray:
        """Zeros for an unknown term."""
        return np.vstack([self.classes, np.zeros((1, len(CLASSES)), "f4")])[
            positions(self.ids, ids)
        ]


def seeds() -> ClassScores:
    kinds = {term_id(w, False): kind for kind, words in CLASS_SEEDS.items() for w in words.split()}
    kinds |= {term_id(word, True): "time" for word in sorted(NAMES_OF_TIMES)}
    return ClassScores(
        np.array(list(kinds)), np.array(list(map(certain, kinds.values())), np.float32)
    )


def from_votes(tables: Iterable[pa.Table]) -> ClassScores:
    """The shares of the classes that the sources give a word's senses. Empty without any."""
    votes = pa.concat_tables([_VOTES.empty_table(), *tables])
    ids, rows = np.unique(votes["term"].to_numpy(), return_inverse=True)
    entries = (rows, votes["class"].to_numpy(), votes["weight"].to_numpy())
    sums = count_matrix([entries], (len(ids), len(CLASSES))).toarray()
    return ClassScores(ids, sums / sums.sum(axis=1, keepdims=True))


def hypernym_links(task: Task, partition: int) -> pa.Table:
    """One partition's is-a facts, as term, other and weight."""
    columns = ["term", "relation", "other", "count", "confidence"]
    facts = task.earlier.read("facts", columns, partition)
    facts = facts.filter(pc.field("relation").isin([Relation.HYPERNYM, Relation.INSTANCE]))
    weight = facts["confidence"].to_numpy() ** 2 * np.sqrt(np.maximum(facts["count"], 1))
    return facts.select(["term", "other"]).append_column("weight", pa.array(weight.astype("f4")))


def link_matrix(ids: np.ndarray, links: pa.Table, other_ids: np.ndarray) -> sparse.csr_array:
    rows = positions(ids, links["term"].to_numpy())
    columns = positions(other_ids, links["other"].to_numpy())
    return count_matrix([(rows, columns, links["weight"].to_numpy())], (len(ids), len(other_ids)))


def head_ids(terms: pa.Table) -> np.ndarray:
    """The noun that a compound or a name such as "Victoria Station" is a kind of, or 0."""
    ids = np.zeros(terms.num_rows, np.int64)
    words = pc.utf8_lower(terms["spelling"])
    before_of = pc.list_element(pc.split_pattern(words, " of ", max_splits=1), 0)
    pieces = pc.split_pattern(pc.replace_substring(before_of, "-", " "), " ").combine_chunks()
    last = pa.chunked_array([pieces.values.take(pieces.offsets.to_numpy()[1:] - 1)])
    headed = pc.not_equal(words, last).to_numpy()
    is_designator = pc.is_in(last, pa.array(sorted(wordlists.DESIGNATORS))).to_numpy()
    headed &= is_designator | ~terms["is_name"].to_numpy()
    heads = last.filter(headed).combine_chunks().dictionary_encode()
    nouns = (
        "company" if w in wordlists.COMPANY_SUFFIXES else w for w in heads.dictionary.to_pylist()
    )
    known = np.array([term_id(noun, False) for noun in nouns], np.int64)
    ids[headed] = known[heads.indices.to_numpy()]
    return ids


@dataclass(frozen=True)
class ClassEvidence:
    """What is known of some terms without the thesaurus."""

    priors: np.ndarray
    fixed: np.ndarray  # from their cues and their senses
    has_senses: np.ndarray
    hypernyms: sparse.csr_array  # into the kinds
    heads: np.ndarray

    @classmethod
    def of(
        cls,
        terms: pa.Table,
        cues: np.ndarray,
        links: pa.Table,
        kinds: np.ndarray,
        by_senses: ClassScores,
    ) -> "ClassEvidence":
        ids, priors = terms["id"].to_numpy(), prior(terms["is_name"].to_numpy())
        senses = by_senses.of(ids)
        # Among few uses, matches have had no room to come in bursts.
        weight = _CUES * (1 + 1 / (1 + terms["count"].to_numpy()[:, None] / _FEW_USES))
        weight = np.where(terms["is_name"].to_numpy()[:, None], _CUES, weight).astype(np.float32)
        fixed = np.log(priors) + weight * cues + _SENSES * log_likelihood(senses, priors, 0.2)
        return cls(
            priors, fixed, senses.sum(axis=1) > 0, link_matrix(ids, links, kinds), head_ids(terms)
        )

    def log_odds(self, kinds: ClassScores) -> np.ndarray:
        # An undecided hypernym, such as "example", says little.
        decided = kinds.classes * kinds.classes.max(axis=1, keepdims=True) ** 2
        return (
            self.fixed
            + _HYPERNYMS * log_likelihood(self.hypernyms @ decided, _NOUN_PRIOR, 0.15)
            + _HEAD * log_likelihood(kinds.of(self.heads), _NOUN_PRIOR, 0.1)
        )


def classify_frequent_terms(task: Task) -> None:
    """The step that settles the frequent terms together. The rest are scored against them."""
    counts = task.counts
    terms = Vocabulary.most_frequent(counts, _CLASSIFIED_TOGETHER).table

    def theirs(read: Callable[[int], pa.Table]) -> pa.Table:
        parts = map(read, range(counts.partitions))
        return pa.concat_tables(part.filter(pc.is_in(part["term"], terms["id"])) for part in parts)

    frequent, by_thesaurus = _propagate(
        terms,
        Cues.of(terms, theirs(partial(read_cues, counts))).log_likelihood,
        theirs(partial(hypernym_links, task)),
        _read_vectors(task.earlier, terms["id"].to_numpy()),
        from_votes(task.earlier.parts("class votes")),
    )
    task.save("frequent classes", vars(frequent))
    task.save("thesaurus classes", vars(by_thesaurus))


def _propagate(
    terms: pa.Table, cues: np.ndarray, links: pa.Table, vectors: np.ndarray, by_senses: ClassScores
) -> tuple[ClassScores, ClassScores]:
    """Hypernyms pass their class down, and a regression on the thesaurus passes it sideways.

    Gives the classes of the terms and the seeds, and the thesaurus's log-likelihood for the terms.
    """
    given = seeds()
    own = terms["id"].to_numpy()
    ids = np.concatenate([own, np.setdiff1d(given.ids, own)])
    evidence = ClassEvidence.of(terms, cues, links, ids, by_senses)
    has_vector, is_name = vectors.any(axis=1), terms["is_name"].to_numpy()
    groups = [np.flatnonzero(has_vector & (is_name == flag)) for flag in (False, True)]
    groups = [rows for rows in groups if len(rows) >= _FEWEST_EXAMPLES]
    seed_rows, uses = positions(ids, given.ids), terms["count"].to_numpy()

    classes = given.of(ids)
    thesaurus = np.zeros((len(own), len(CLASSES)), np.float32)
    for turn in range(_ROUNDS + 1):
        log_odds = evidence.log_odds(ClassScores(ids, classes))
        for rows in groups if turn else ():
            votes = _regress(vectors[rows], classes[rows], uses[rows], np.isin(rows, seed_rows))
            thesaurus[rows] = _VECTOR * log_likelihood(votes, votes.mean(axis=0), 0.02)
            thesaurus[rows] += _balance(log_odds[rows] + thesaurus[rows], evidence.priors[rows[0]])
        classes[: len(own)] = softmax(log_odds + thesaurus, axis=1)
        classes[seed_rows] = given.classes
    return ClassScores(ids, classes), ClassScores(own, thesaurus)


def _balance(log_odds: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The shift that gives each class about its usual share. Without it the largest takes all."""
    shift = np.zeros(len(CLASSES), np.float32)
    for _ in range(4):
        shift += np.log(shares / softmax(log_odds + shift, axis=1).mean(axis=0))
    return shift.clip(-_MOST_SHIFT, _MOST_SHIFT)


def _regress(
    vectors: np.ndarray, classes: np.ndarray, counts: np.ndarray, is_seed: np.ndarray
) -> np.ndarray:
    """Each term's classes as its vector predicts them, learnt from the sure and frequent terms."""
    weights = (classes.max(axis=1) ** 4 * np.log1p(counts) * (1 + _SEED_WORTH * is_seed)).astype(
        np.float32
    )
    inputs = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    weighted = inputs.T * weights
    ridge = _RIDGE * np.eye(inputs.shape[1])
    predicted = inputs @ np.linalg.solve(weighted @ inputs + ridge, weighted @ classes).astype("f4")
    predicted = np.maximum(predicted, 1e-3)
    return predicted / predicted.sum(axis=1, keepdims=True)


def _read_vectors(results: Results, ids: np.ndarray) -> np.ndarray:
    rows = results.read("vectors").filter(pc.field("space") == int(Space.THESAURUS))
    place = positions(ids, rows["term"].to_numpy())
    found = decode_vectors(rows["vector"].filter(place >= 0).to_pylist())
    vectors = np.zeros((len(ids), found.shape[1]), np.float32)
    vectors[place[place >= 0]] = found
    return vectors
