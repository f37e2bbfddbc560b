"""A stack's facts with their evidence. One that both sides state is wrong only if both are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import sqrt

from extractors.base.terms import term_id
from kb.databases.queries.base import sql_limit
from kb.manifest import qualified
from kb.read.knowledge import Ids, Knowledge
from kb.read.records import FactRow, FactSelection, Filter, TaxonomyLink, Term
from kb.schema.relations import IS_A, Relation
from kb.stack.bulk import BEYOND_CHANCE, STATED, StackedBulk
from kb.stack.layers import DISPLACED
from kb.stack.senses import CREDIBLE

_COUNTED_ONE_BY_ONE = 500

_Found = dict[tuple[int, Relation, int], FactRow]


class StackedFacts(StackedBulk):
    def facts_between(self, ids: Ids, others: Ids, relations: Iterable[Relation]) -> list[FactRow]:
        asked = list(ids), list(others), list(relations)
        upper, lower = (_by_key(side.facts_between(*asked)) for side in (self._upper, self._lower))
        if self._is_small:  # these explain features, and so must be what `fact_rows` gives
            small = upper if self._smaller is self._upper else lower
            for key, row in list(small.items()):
                if row.relation not in STATED and row.fact.confidence < BEYOND_CHANCE:
                    del small[key]
        return sorted(
            self._combined(upper, lower),
            key=lambda row: (-row.fact.confidence, row.term, row.other, row.relation),
        )

    def strongest_facts(
        self, selections: Sequence[FactSelection], limit: int | None
    ) -> list[list[FactRow]]:
        limit = sql_limit(limit)
        # Some of each side's best may be blocked, or be of a name that means something else now.
        wanted = None if limit is None else 2 * limit + len(self._corrections.rows)
        loose = [each._replace(keep=_loosened(each.keep)) for each in selections]
        above, below = (side.strongest_facts(loose, wanted) for side in (self._upper, self._lower))
        return [
            self._strongest(selection, _by_key(upper), _by_key(lower))[:limit]
            for selection, upper, lower in zip(selections, above, below, strict=True)
        ]

    def _strongest(self, selection: FactSelection, upper: _Found, lower: _Found) -> list[FactRow]:
        if selection.reverse and self._displaced([selection.term]):
            found, lower = upper, {}  # the parts of Phoenix the city are not the cache's
        else:
            found = {**upper, **lower}
            upper |= _look_for(self._upper, found.keys() - upper.keys())
            lower |= _look_for(self._lower, found.keys() - lower.keys())
        least = selection.keep.min_confidence - 1e-6
        rows = [row for row in self._combined(upper, lower) if row.fact.confidence >= least]
        has_own_sense = not selection.reverse and bool(self._senses([selection.term]))
        place = {key: place for place, key in enumerate(found)}

        def rank(row: FactRow) -> tuple[bool, float, int, int]:
            fact, key = row.fact, row[:3]
            is_own = has_own_sense and row.relation in IS_A and key in upper
            return (
                not (is_own and fact.confidence >= CREDIBLE),
                -fact.confidence,
                -fact.count,
                place[key],
            )

        return sorted(rows, key=rank)

    def _combined(self, upper: _Found, lower: _Found) -> list[FactRow]:
        displaced = self._displaced({term for term, _, _ in lower})
        lower = {k: r for k, r in lower.items() if r.term not in displaced or r.relation in STATED}
        rows = []
        for key, row in (upper | lower).items():
            if self._corrections.denies(row.relation, row.term, row.other):
                continue
            fact = row.fact
            if key in lower and row.term in displaced:
                fact = replace(fact, confidence=round(fact.confidence * DISPLACED, 4))
            if key in upper and key in lower:
                above = upper[key].fact
                confidence, ppmi = self._joint(
                    above.confidence, above.ppmi, fact.confidence, fact.ppmi
                )
                fact = replace(
                    fact,
                    confidence=confidence,
                    ppmi=ppmi,
                    count=above.count + fact.count,
                    evidence=above.evidence + fact.evidence,
                )
            rows.append(row._replace(fact=fact))
        return rows

    def fact_totals(self, selection: FactSelection) -> dict[Relation, int]:
        """Among very many, a fact that both sides state counts twice."""
        totals = Counter(self._upper.fact_totals(selection))
        totals.update(self._lower.fact_totals(selection))
        if few := [relation for relation, total in totals.items() if total <= _COUNTED_ONE_BY_ONE]:
            (rows,) = self.strongest_facts([selection._replace(relations=few)], None)
            found = Counter(row.relation for row in rows)
            totals = Counter({r: found[r] if r in few else total for r, total in totals.items()})
        return dict(sorted((+totals).items()))

    def taxonomy_links(self, selection: FactSelection, limit: int) -> list[TaxonomyLink]:
        parts = [selection]
        if selection.reverse:
            parts = [selection._replace(relations=[each]) for each in sorted(selection.relations)]
        rows = [row for part in self.strongest_facts(parts, limit) for row in part]
        ends = [
            (row.term, row.fact.term) if selection.reverse else (row.other, row.fact.other)
            for row in rows[: sql_limit(limit)]
        ]
        counts = self.term_counts(id for id, _ in ends)
        return [
            TaxonomyLink(
                Term(spelling, term_id(spelling, True) == id, counts[id], id),
                row.relation,
                row.fact.confidence,
                row.fact.count,
                row.fact.layers,
            )
            for (id, spelling), row in zip(ends, rows, strict=False)
        ]

    def sample_facts(
        self, relations: Iterable[Relation], keep: Filter, size: int, seed: int | None
    ) -> list[FactRow]:
        """The upper layer's facts until it has no more, each as its own layer scored it."""
        relations, found = list(relations), _by_key([])
        for side in (self._upper, self._lower):
            if len(found) < size:
                drawn = side.sample_facts(relations, keep, size + len(self._corrections.rows), seed)
                found |= {
                    row[:3]: row
                    for row in drawn
                    if row[:3] not in found
                    and not self._corrections.denies(row.relation, row.term, row.other)
                }
        return list(found.values())[:size]

    def fact_sources(self) -> list[str]:
        return [qualified(layer.name, s) for layer in self.manifest.layers for s in layer.sources]


def _by_key(rows: Iterable[FactRow]) -> _Found:
    return {(row.term, row.relation, row.other): row for row in rows}


def _look_for(side: Knowledge, keys: set[tuple[int, Relation, int]]) -> _Found:
    if not keys:
        return {}
    terms, relations, others = map(set, zip(*keys, strict=True))
    found = _by_key(side.facts_between(terms, others, relations))
    return {key: row for key, row in found.items() if key in keys}


def _loosened(keep: Filter) -> Filter:
    """The least that the surer side must have for the two together to pass."""
    return keep._replace(min_confidence=1 - sqrt(1 - keep.min_confidence))
