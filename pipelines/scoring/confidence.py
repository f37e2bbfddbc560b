"""One confidence for each mined fact.

For is-a and part-of it is a logistic regression's estimate that a reader would accept the fact.
`training/fit_confidence.py` fits the weights in `confidence.json`.
"""

import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np
from scipy import sparse
from scipy.special import expit

from extractors.patterns.marks import BY_HEAD, DOUBTFUL, FAR, UNLIKELY
from kb.schema.relations import Relation, Space
from pipelines.scoring.matrices import cells, scale_rows, with_values
from pipelines.scoring.pairs import Origins, PairEvidence, reliabilities, support
from pipelines.scoring.semantics import Semantics

JUDGED = (Relation.HYPERNYM, Relation.INSTANCE, Relation.PART, Relation.MEMBER, Relation.MATERIAL)
_WELL_KNOWN = 20  # uses, below which a term's vectors say nothing
_WELL_CLASSIFIED = 10.0  # in support
# Families of patterns, for the matches that bear no mark.
_PLAIN_MATCHES = {
    "defined": (
        *("is a", "is the", "kind of", "one of", "which is a", "called", "first sentence"),
        "defined term",
    ),
    "in apposition": ("apposition", "definite apposition", "name in apposition"),
    "titled": ("title and name", "place of"),
}
_CLEARLY_IS_A = 0.1  # a smoothed score


def judge(
    relation: Relation,
    pairs: PairEvidence,
    expected: np.ndarray,
    origins: Origins,
    semantics: Semantics,
) -> np.ndarray:
    weights = _weights()[relation.name.lower()]
    features = fact_features(pairs, expected, origins, semantics)
    return expit(sum(weight * features[name] for name, weight in weights.items()))


def beyond_chance(count: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The share of a pair's occurrences that chance does not explain, discounted when few."""
    return np.maximum(count - expected, 0) / (count + 4)


def corpus_agreement(terms: np.ndarray, others: np.ndarray, semantics: Semantics) -> np.ndarray:
    """What is left of a dictionary's is-a claim, where the corpus knows both words well.

    WordNet's first tiger is a fierce person, but nothing like a tiger is ever called a person.
    """
    spaces, vocabulary, is_a = semantics.spaces, semantics.vocabulary, semantics.is_a
    can_tell = np.append(is_a.sum(axis=1), 0)[vocabulary.rows(terms)] >= _WELL_CLASSIFIED
    is_class = np.append(is_a.sum(axis=0), 0)[vocabulary.rows(others)] >= _WELL_CLASSIFIED
    smoothed = np.nan_to_num(spaces[Space.HYPONYM].dot(terms, spaces[Space.HYPERNYM], others))
    alike = np.nan_to_num(spaces[Space.THESAURUS].dot(terms, spaces[Space.THESAURUS], others))
    agreement = np.maximum(np.sqrt(smoothed.clip(0) / _CLEARLY_IS_A), 3 * alike - 0.6).clip(0, 1)
    return np.where(can_tell, np.where(is_class, 0.6 + 0.4 * agreement, 0.8), 1)


def fact_features(
    pairs: PairEvidence, expected: np.ndarray, origins: Origins, semantics: Semantics
) -> dict[str, np.ndarray]:
    """What speaks for or against each pair. What is not known of a rare term is 0."""
    vocabulary, spaces, traits = semantics.vocabulary, semantics.spaces, semantics.traits
    is_frequent = np.append(vocabulary.counts >= _WELL_KNOWN, False)
    term, other = (
        np.where(is_frequent[rows], rows, -1)
        for rows in map(vocabulary.rows, (pairs.term, pairs.other))
    )
    both = (term >= 0) & (other >= 0)
    generality = np.log1p(100 * semantics.is_a.sum(axis=0) / (vocabulary.counts + 100))

    def product(left: Space, right: Space, *, reverse: bool = False) -> np.ndarray:
        first, second = (pairs.other, pairs.term) if reverse else (pairs.term, pairs.other)
        products = np.zeros(len(pairs), np.float32)
        products[both] = spaces[left].dot(first[both], spaces[right], second[both])
        return np.nan_to_num(products).clip(0, 2)

    def seen_in(label: str) -> np.ndarray:
        """Against the pair's own count, so that the size of the corpus cancels."""
        return np.log1p(semantics.contexts.between(label, term, other) / pairs.count) / 2

    def of(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.append(values, 0)[rows]

    near = scale_rows(semantics.neighbours, 1 / np.maximum(semantics.neighbours.sum(axis=1), 1))
    terms = np.unique(term[both])
    place = np.where(both, np.searchsorted(terms, term), -1)
    is_a, part_of = _attested(semantics.is_a), _attested(semantics.part_of)

    def agreement(of_terms: sparse.csr_array) -> np.ndarray:
        return np.sqrt(cells(of_terms, place, other))

    similarity = product(Space.THESAURUS, Space.THESAURUS)
    trust = reliabilities(origins.patterns)[pairs.origin]
    evidence = pairs.sum(support(trust, pairs.row_counts))
    best = np.zeros(len(pairs))
    np.maximum.at(best, pairs.of_row, trust)
    return {
        "constant": np.ones(len(pairs)),
        **_pattern_features(pairs, origins),
        "evidence": np.log1p(evidence),
        "best pattern": best,
        "patterns": np.log(pairs.distinct(origins.family[pairs.origin])),
        "share of the term's evidence": np.sqrt(evidence / pairs.over_term(evidence)),
        "ppmi": np.log(np.maximum(pairs.count / expected, 1)).clip(max=8) / 4,
        "frequent term": term >= 0,
        "frequent other": other >= 0,
        "both frequent": both,
        "evidence if both frequent": np.log1p(evidence) * both,
        "other's uses a match": np.log1p(of(vocabulary.counts, other) / pairs.count) / 5,
        "neighbours are such": agreement(near[terms] @ is_a),
        "neighbours are such parts": agreement(near[terms] @ part_of),
        "neighbours have such parts": agreement(part_of[terms] @ near.T),
        "usual part": of(np.log1p(100 * part_of.sum(axis=1) / (vocabulary.counts + 100)), term),
        "converse is-a": np.log1p(cells(semantics.is_a, other, term) / evidence),
        "general term": of(generality, term),
        "general other": of(generality, other),
        "coordinated": seen_in("_ and {}"),
        "compounded": seen_in("{}-_"),
        "of the other": seen_in("_ of {}"),
        "with the term": seen_in("{} with _"),
        "smoothed is-a": np.sqrt(product(Space.HYPONYM, Space.HYPERNYM)),
        "reversed is-a": np.sqrt(product(Space.HYPONYM, Space.HYPERNYM, reverse=True)),
        "smoothed part-of": np.sqrt(product(Space.PART, Space.WHOLE)),
        "reversed part-of": np.sqrt(product(Space.PART, Space.WHOLE, reverse=True)),
        "similarity": similarity,
        "close similarity": similarity**2,
        "association": product(Space.ASSOCIATION, Space.ASSOCIATION),
        "physical term": of(traits.physical, term),
        "positioned term": of(traits.positioned, term),
        "personal term": of(traits.personal, term),
        "measurable term": of(traits.measurable, term),
        "physical other": of(traits.physical, other),
        "personal other": of(traits.personal, other),
        "equally physical": 3 * of(traits.physical, term) * of(traits.physical, other),
        "term is a person": expit(20 * of(traits.personal, term) - 6),
        "other is a person": expit(20 * of(traits.personal, other) - 6),
    }


def _pattern_features(pairs: PairEvidence, origins: Origins) -> dict[str, np.ndarray]:
    """What the sentences themselves say, which is all there is for a fact stated once."""

    def any_match(is_such: Callable[[str], bool]) -> np.ndarray:
        matches = np.array(list(map(is_such, origins.patterns)), bool)
        return pairs.sum(matches[pairs.origin]) > 0

    def only(mark: str) -> np.ndarray:
        return ~any_match(lambda pattern: mark not in pattern)

    return {
        "never free of doubt": ~any_match(lambda p: DOUBTFUL not in p and UNLIKELY not in p),
        "only unlikely": only(UNLIKELY),
        "only far": only(FAR),
        "only by head": only(BY_HEAD),
        **{name: any_match(names.__contains__) for name, names in _PLAIN_MATCHES.items()},
    }


def _attested(support: sparse.csr_array) -> sparse.csr_array:
    return with_values(support, -np.expm1(-support.data))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads((files("pipelines.scoring") / "confidence.json").read_text(encoding="utf-8"))
