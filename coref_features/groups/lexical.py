"""Facts and vectors for lists of terms, in the form that the mined and context groups share."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.lookup.bags import (
    KEY_BITS,
    Bag,
    Column,
    Indices,
    number,
    split_bag,
    spread,
    term_keys,
    where_known,
)
from coref_features.lookup.batch import Batch
from coref_features.results import Example, Reason
from kb.read.knowledge import Knowledge
from kb.read.records import Fact, TermRows
from kb.schema.relations import IS_A, PART_OF, Relation, Space
from kb.schema.vectors import decode_vectors

Vector = tuple[Column, float]  # with its length
VectorsOfTerms = Mapping[int, Mapping[int, Vector]]  # by term and space

_MOST_EXAMPLES = 2
_MOST_ORIGINS = 4
_SURE = 0.3
_DIRECT = (*IS_A, *PART_OF, Relation.REFERRED)
_STATEMENTS = {
    Relation.HYPERNYM: "{} is a kind of {}",
    Relation.INSTANCE: "{} is an instance of {}",
    Relation.PART: "{} is a part of {}",
    Relation.MEMBER: "{} is a member of {}",
    Relation.MATERIAL: "{} is a material of {}",
    Relation.SUBJECT: "{} is a subject of “{}”",
    Relation.OBJECT: "{} is an object of “{}”",
    Relation.POSSESSOR: "{} is a possessor of “{}”",
    Relation.ASSOCIATED: "{} occurs near {}",
    Relation.FOLLOWS: "“The {}” opens sentences that follow a mention of {}",
    Relation.CONTRAST: "{} and {} are alternatives",
    Relation.REFERRED: "{} is referred to as “the {}”",
    Relation.SUBJECT_SUBJECT: "A subject of “{}” is later a subject of “{}”",
    Relation.SUBJECT_OBJECT: "A subject of “{}” is later an object of “{}”",
    Relation.OBJECT_SUBJECT: "An object of “{}” is later a subject of “{}”",
    Relation.OBJECT_OBJECT: "An object of “{}” is later an object of “{}”",
}


def score_bags(*parts: tuple[TermRows, NDArray[np.intp], NDArray[np.floating]]) -> dict[int, Bag]:
    """A bag for each term, for `Pairs.scores`. A part has rows, and each one's column and score."""
    terms, places = number(chain.from_iterable(rows.terms for rows, _, _ in parts))
    owner = places.repeat(np.array([n for rows, _, _ in parts for n in rows.sizes], dtype=np.intp))
    keys = term_keys(np.concatenate([rows.other for rows, _, _ in parts]))
    values = np.empty((len(keys), 2), dtype=np.float32)
    values[:, 0] = np.concatenate([columns for _, columns, _ in parts])
    values[:, 1] = np.concatenate([scores for _, _, scores in parts])
    order = (owner << KEY_BITS | keys).argsort(kind="stable")
    sizes = np.bincount(owner, minlength=len(terms)).tolist()
    return dict(zip(terms, split_bag(Bag(keys[order], values.take(order, 0)), sizes), strict=True))


def load_vectors(batch: Batch, ids: list[int]) -> dict[int, dict[int, Vector]]:
    stored = batch.ask(Knowledge.vectors, ids)
    found: dict[int, dict[int, Vector]] = {term: {} for term in stored}
    for space in map(int, Space):
        if terms := [term for term, blobs in stored.items() if space in blobs]:
            matrix = decode_vectors([stored[term][space] for term in terms])
            # Copies, so that one vector in a cache does not hold on to all the others.
            vectors = zip(map(np.ndarray.copy, matrix), _lengths(matrix).tolist(), strict=True)
            for term, vector in zip(terms, vectors, strict=True):
                found[term][space] = vector
    return found


def first_vectors(terms: Sequence[int], found: VectorsOfTerms) -> dict[int, Vector]:
    """In each space, the vector of the first term that has one."""
    vectors: dict[int, Vector] = {}
    for term in reversed(terms):
        vectors.update(found.get(term, ()))
    return vectors


def _lengths(matrix: Column) -> Column:
    return np.linalg.norm(matrix, axis=1).clip(min=1e-9)


class TermLists:
    """A few terms for each unit, numbered across the batch."""

    def __init__(self, lists: Sequence[Collection[int]]) -> None:
        self.ids, self._members = number(chain.from_iterable(lists))
        self.id_array = np.array(self.ids, dtype=np.int64)
        self.sizes = np.array(list(map(len, lists)), dtype=np.intp)
        self._starts = self.sizes.cumsum() - self.sizes

    def members(self, units: Indices) -> tuple[Indices, Indices]:
        """Every term of the given units: which of them it is in, and its number."""
        owner, position = spread(self._starts[units], self.sizes[units])
        return owner, self._members[position]

    def cross(
        self, units: Indices, other: "TermLists", other_units: Indices
    ) -> tuple[Indices, Indices, Indices]:
        """Every term of a unit with every term of its partner: the pair, and both numbers."""
        pair, mine = self.members(units)
        entry, theirs = other.members(other_units[pair])
        return pair[entry], mine[entry], theirs


class Vectors:
    """At most one vector for each row."""

    def __init__(self, blobs: Sequence[bytes | None]) -> None:
        self.known = np.array([blob is not None for blob in blobs], dtype=bool)
        decoded = decode_vectors([blob for blob in blobs if blob is not None])
        self.matrix = np.zeros((len(blobs), decoded.shape[1]), dtype=np.float32)
        self.matrix[self.known] = decoded

    @classmethod
    def first(
        cls, lists: Iterable[Iterable[int]], found: Mapping[int, Mapping[int, bytes]], space: Space
    ) -> "Vectors":
        """For each list, the vector of the first of its terms that has one in the space."""

        def first_of(terms: Iterable[int]) -> bytes | None:
            for term in terms:
                if term in found and space in found[term]:
                    return found[term][space]
            return None

        return cls(list(map(first_of, lists)))

    @cached_property
    def _lengths(self) -> Column:
        return _lengths(self.matrix)

    def cosine(self, rows: Indices, other: "Vectors", other_rows: Indices) -> Column:
        lengths = self._lengths[rows] * other._lengths[other_rows]
        return (self.dot(rows, other, other_rows) / lengths).clip(-1, 1)

    def dot(self, rows: Indices, other: "Vectors", other_rows: Indices) -> Column:
        known = self.known[rows] & other.known[other_rows]
        products = np.full(len(rows), np.nan, dtype=np.float32)
        if known.any():
            products[known] = np.vecdot(self.matrix[rows[known]], other.matrix[other_rows[known]])
        return products

    def dot_all(self, other: "Vectors") -> Column:
        """Every row with every row of the other."""
        known = self.known[:, None] & other.known
        if not known.any():
            return where_known(known, 0)
        return where_known(known, np.vecdot(self.matrix[:, None], other.matrix))


def fact_reasons(
    batch: Batch,
    group: Group,
    terms: Iterable[int],
    others: Iterable[int],
    features: Mapping[Relation, Sequence[str]],
) -> Iterator[tuple[Relation, Reason]]:
    """A reason for each fact from the terms to the others, naming the features that it feeds."""
    for _, relation, _, fact in batch.knowledge.facts_between(terms, others, features):
        examples = dict.fromkeys(
            Example(found.sentence, found.document or "")
            for found in fact.evidence
            if found.sentence
        )
        reason = group.reason(
            features[relation],
            _STATEMENTS[relation].format(fact.term, fact.other),
            _origins(relation, fact),
            examples=tuple(examples)[:_MOST_EXAMPLES],
            direct=relation in _DIRECT and fact.confidence >= _SURE,
        )
        yield relation, reason


def _origins(relation: Relation, fact: Fact) -> str:
    is_graded = relation not in (*_DIRECT, Relation.CONTRAST)
    score = f"PPMI {fact.ppmi or 0:.1f}" if is_graded else f"confidence {fact.confidence:.2f}"
    origins = [f"{s.count:,}× “{s.pattern}” in {s.origin}" for s in fact.evidence[:_MOST_ORIGINS]]
    if (more := len(fact.evidence) - _MOST_ORIGINS) > 0:
        origins.append(f"{more} more")
    return "; ".join([score, *origins])
