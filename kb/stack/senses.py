"""Whether an upper layer means by a term what its base does.

One sentence is enough to make Heron a cache, though the base knows an inventor. It is not enough
to make Paris a workshop, and "customers such as Toyota" does not say what Toyota is at all.
"""

from collections.abc import Collection, Mapping
from math import inf, sqrt
from typing import NamedTuple

from extractors.base.terms import fold, term_id
from extractors.english.roles import ROLE_NOUNS
from kb.databases.queries.base import grouped
from kb.read.corrections import Corrections
from kb.read.knowledge import Knowledge
from kb.read.records import FactScores
from kb.schema.profiles import CLASSES, Role
from kb.schema.relations import IS_A, Relation, Space

CREDIBLE = 0.5
_SUREST = 3
# A term takes one statement for each such share of the base's words that it has, times the root
# of its uses above: the more often it is used, the likelier a pattern is to misfire on it.
_FAME_A_STATEMENT = 25e-6
_FEWEST_WORDS = 50_000_000  # in a small base every term would pass for famous
_AGREEING_SHARE = 0.25  # of the statements
_ALIKE = 0.5  # the cosine of two types
_AGENTS = {CLASSES.index(name) for name in ("person", "organisation", "place")}


class UpperSense(NamedTuple):
    """A sense that the base lacks, and so comes first."""

    displaces: bool  # it is a name's, so what the base knows is of some other thing


def upper_senses(
    upper: Knowledge, lower: Knowledge, corrections: Corrections, ids: Collection[int]
) -> dict[int, UpperSense]:
    if not (stated := _statements(upper, corrections, ids)):
        return {}
    words = upper.spellings({*stated, *(kind for kinds in stated.values() for kind in kinds)})
    uses, size = lower.term_counts(stated), max(lower.manifest.words, _FEWEST_WORDS)
    own_uses, claims = upper.term_counts(stated), {}
    for term, kinds in stated.items():
        telling = {k: n for k, n in kinds.items() if n == inf or _head(words[k]) not in ROLE_NOUNS}
        needed = uses.get(term, 0) / size / _FAME_A_STATEMENT * sqrt(max(own_uses[term], 1))
        if telling and max(telling.values()) >= needed:
            claims[term] = telling
    if not claims:
        return {}
    base, found = _Base(lower, claims, words), {}
    for term, kinds in claims.items():
        is_name, is_one_word = term_id(words[term], True) == term, " " not in words[term]
        agreeing = sum(n for kind, n in kinds.items() if base.agrees(term, kind))
        if agreeing >= _AGREEING_SHARE * sum(kinds.values()):
            continue
        # A longer name of no known type has nothing to displace, and its words still tell.
        found[term] = UpperSense(is_name and (is_one_word or term in base.types))
    return found


def _statements(
    upper: Knowledge, corrections: Corrections, ids: Collection[int]
) -> dict[int, dict[int, float]]:
    """How often the layer's own text or corrections give each term each type."""

    def times(fact: FactScores) -> float:
        verdict = corrections.verdict(IS_A, fact.term, fact.other)
        if verdict is None:
            return fact.times * (fact.confidence >= CREDIBLE)
        is_final = verdict and corrections.overrides(Relation.INSTANCE, fact.term)
        return inf if is_final else verdict * (fact.times + 1)

    found = ((f.term, (f.other, n)) for f in upper.fact_scores(ids, IS_A) if (n := times(f)))
    return {term: dict(kinds) for term, kinds in grouped(found).items()}


def _head(noun: str) -> str:
    return fold(noun).rpartition(" ")[2]


class _Base:
    """What the base says of some terms and of the types that they are given above it."""

    def __init__(
        self, lower: Knowledge, claims: Mapping[int, Collection[int]], words: Mapping[int, str]
    ) -> None:
        from kb.schema.vectors import decode_vectors  # with NumPy, which most look-ups do without

        facts = lower.fact_scores(claims, IS_A)[::-1]
        self.types = grouped((f.term, f.other) for f in facts if f.confidence >= CREDIBLE)
        self._heads = {k: term_id(_head(words[k]), False) for ks in claims.values() for k in ks}
        nouns = {*self._heads, *self._heads.values()}
        surest = {kind for kinds in self.types.values() for kind in kinds[:_SUREST]}
        spelt = lower.spellings({kind for kinds in self.types.values() for kind in kinds})
        self._heads_below = {id: term_id(_head(word), False) for id, word in spelt.items()}
        vectors = lower.vectors(nouns | surest, [Space.THESAURUS])
        self._vectors = {id: decode_vectors([*blob.values()])[0] for id, blob in vectors.items()}
        full_names = [id for id in claims if " " in words[id] and term_id(words[id], True) == id]
        self._classes = {
            id: row.classes.index(max(row.classes))
            for (id, role), row in lower.profiles({*full_names, *nouns}).items()
            if role == Role.WHOLE and full_names
        }

    def agrees(self, term: int, kind: int) -> bool:
        known, nouns = self.types.get(term, []), (kind, self._heads[kind])
        if kind in known or nouns[1] in known or kind in map(self._heads_below.get, known):
            return True
        # Two people seldom share a full name, whatever else each text calls them.
        own = self._classes.get(term)
        if own in _AGENTS and any(self._classes.get(noun) == own for noun in nouns):
            return True
        return any(
            self._vectors[noun] @ self._vectors[other] >= _ALIKE
            for noun in nouns
            for other in known[:_SUREST]
            if noun in self._vectors and other in self._vectors
        )
