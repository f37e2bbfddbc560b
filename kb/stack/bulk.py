"""A stack's facts for thousands of terms at once, with no spellings or evidence."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from kb.read.knowledge import Ids
from kb.read.records import FactScores, TermRows
from kb.schema.relations import IS_A, PART_OF, Relation
from kb.stack.layers import DISPLACED
from kb.stack.terms import StackedTerms

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A small corpus gives any two words that meet a high PPMI. This confidence takes three meetings.
BEYOND_CHANCE = 0.4
# Sentences state these, and the rest are statistics. Of a displaced name only these are left.
STATED = (*IS_A, *PART_OF)


class StackedBulk(StackedTerms):
    def _joint(
        self, upper: float, upper_ppmi: float | None, lower: float, lower_ppmi: float | None
    ) -> tuple[float, float | None]:
        """The confidence and PPMI of a fact that both sides state."""
        larger, smaller = (
            (upper_ppmi, lower_ppmi) if self._larger is self._upper else (lower_ppmi, upper_ppmi)
        )
        # With no PPMI it is no text's, and two copies of WordNet are one witness.
        is_repeated = not (larger and smaller) and len(self._having("wordnet_synsets")) == 2
        confidence = max(upper, lower) if is_repeated else 1 - (1 - upper) * (1 - lower)
        return round(confidence, 4), larger or (larger if smaller is None else smaller)

    def fact_scores(
        self, ids: Ids, relations: Iterable[Relation], least: float = 0
    ) -> list[FactScores]:
        ids, relations = list(ids), list(relations)
        below = self._lower.fact_scores(ids, relations)
        displaced = self._displaced({fact.term for fact in below})
        found = {
            fact[:3]: _discounted(fact) if fact.term in displaced else fact
            for fact in below
            if fact.term not in displaced or fact.relation in STATED
        }
        for fact in self._upper.fact_scores(ids, relations):
            if known := found.get(fact[:3]):
                sure, ppmi = self._joint(fact.confidence, fact.ppmi, known.confidence, known.ppmi)
                times, patterns = fact.times + known.times, max(fact.patterns, known.patterns)
                fact = FactScores(*fact[:3], sure, times, patterns, ppmi)
            found[fact[:3]] = fact
        concerned, denies = self._corrections.denying(relations), self._corrections.denies
        kept = (
            fact
            for fact in found.values()
            if fact.term not in concerned
            or not denies(Relation(fact.relation), fact.term, fact.other)
        )
        # Only now, since two layers' doubtful facts may make a sure one.
        return sorted((f for f in kept if f.confidence >= least), key=lambda fact: fact.confidence)

    def fact_rows(self, ids: Ids, relations: Iterable[Relation]) -> TermRows:
        import numpy as np  # which inspection does without

        ids, relations = list(ids), list(relations)
        upper, lower = (side.fact_rows(ids, relations) for side in (self._upper, self._lower))
        if self._is_small:
            upper, lower = (
                _beyond_chance(rows) if side is self._smaller else rows
                for side, rows in ((self._upper, upper), (self._lower, lower))
            )
        if displaced := self._displaced(lower.terms):
            theirs = np.isin(owners(lower), list(displaced))
            lower.values[theirs, 1] = (lower.values[theirs, 1] * DISPLACED).round(4)
            lower = chosen(lower, ~theirs | (lower.values[:, 0] <= max(STATED)))
        if upper.terms:
            repeated, places = _in_both(upper, lower)
            for above, place in zip(upper.values[repeated].tolist(), places.tolist(), strict=True):
                lower.values[place, 1:] = self._joint(*above[1:], *lower.values[place, 1:].tolist())
            lower = joined(chosen(upper, ~repeated), lower)
        return self._allowed(lower, relations, lower.values[:, 0])

    def pattern_rows(self, ids: Ids, relations: Iterable[Relation]) -> tuple[TermRows, list[str]]:
        ids, relations = list(ids), list(relations)
        upper, above = self._upper.pattern_rows(ids, relations)
        displaced = self._displaced(ids)
        lower, below = self._lower.pattern_rows([i for i in ids if i not in displaced], relations)
        rows = joined(upper._replace(values=upper.values + len(below)), lower)
        return self._allowed(rows, relations), below + above

    def _allowed(
        self, rows: TermRows, relations: Sequence[Relation], of_rows: "NDArray[Any] | None" = None
    ) -> TermRows:
        """Without the rows that are denied in their own relation, or else in any of those given."""
        import numpy as np

        if not (concerned := self._corrections.denying(relations).intersection(rows.terms)):
            return rows
        terms, keep = owners(rows), np.ones(len(rows.other), dtype=bool)
        for row in np.flatnonzero(np.isin(terms, list(concerned))).tolist():
            own = relations if of_rows is None else [Relation(int(of_rows[row]))]
            verdict = self._corrections.verdict(own, int(terms[row]), int(rows.other[row]))
            keep[row] = verdict is not False
        return chosen(rows, keep)


def _discounted(fact: FactScores) -> FactScores:
    return fact._replace(confidence=round(fact.confidence * DISPLACED, 4))


def _beyond_chance(rows: TermRows) -> TermRows:
    relation, confidence, _ = rows.values.T
    return chosen(rows, (relation <= max(STATED)) | (confidence >= BEYOND_CHANCE))


def _in_both(upper: TermRows, lower: TermRows) -> "tuple[NDArray[Any], NDArray[Any]]":
    """Which of the upper rows the lower ones have too, and where."""
    import numpy as np

    places = np.flatnonzero(np.isin(lower.other, upper.other))  # few, and so cheap to compare

    def keys(rows: TermRows, chosen: Any) -> Iterable[tuple[int, int, float]]:
        columns = (owners(rows), rows.other, rows.values[:, 0])
        return zip(*(column[chosen].tolist() for column in columns), strict=True)

    place_of = dict(zip(keys(lower, places), places.tolist(), strict=True))
    found = np.array([place_of.get(key, -1) for key in keys(upper, slice(None))], dtype=np.intp)
    return found >= 0, found[found >= 0]


def owners(rows: TermRows) -> "NDArray[Any]":
    import numpy as np

    return np.repeat(np.array(rows.terms, dtype=np.int64), np.array(rows.sizes, dtype=np.intp))


def chosen(rows: TermRows, mask: "NDArray[Any]") -> TermRows:
    return rows if mask.all() else _of(owners(rows)[mask], rows.other[mask], rows.values[mask])


def joined(*parts: TermRows) -> TermRows:
    """Each term once, with its rows from every part."""
    import numpy as np

    filled = [part for part in parts if part.terms]
    if len(filled) < 2:
        return next(chain(filled, parts))
    columns = zip(*((owners(part), part.other, part.values) for part in filled), strict=True)
    terms, others, values = map(np.concatenate, columns)
    order = terms.argsort(kind="stable")
    return _of(terms[order], others[order], values[order])


def _of(terms: "NDArray[Any]", others: "NDArray[Any]", values: "NDArray[Any]") -> TermRows:
    import numpy as np

    starts = np.flatnonzero(np.diff(terms, prepend=-1))
    sizes = np.diff(starts, append=len(terms))
    return TermRows(terms[starts].tolist(), sizes.tolist(), others, values)
