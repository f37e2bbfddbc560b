"""Facts with their spellings and evidence."""

import random
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Executable,
    Subquery,
    bindparam,
    cast,
    exists,
    false,
    func,
    select,
    true,
)

from kb.databases.batching import asked
from kb.databases.queries.base import Queries, sql_limit
from kb.databases.queries.terms import TERM_FIELDS
from kb.manifest import qualified
from kb.read.knowledge import Ids
from kb.read.records import Evidence, Fact, FactRow, FactSelection, Filter, TaxonomyLink, Term
from kb.schema.lexical import evidence, facts, origins, sentences, terms
from kb.schema.relations import Relation

_PRIME = 2**31 - 1
_SHORTLIST = 500

_fact = facts.c
# Given when a statement runs, since one takes longer to build than to run.
_IN_RELATIONS = _fact.relation.in_(bindparam("relations", expanding=True))


class FactQueries(Queries):
    layer: str

    def facts_between(self, ids: Ids, others: Ids, relations: Iterable[Relation]) -> list[FactRow]:
        found = _fact_rows(self._run(_between(), relations, asked=ids, others=others), self.layer)
        return sorted(
            found, key=lambda row: (-row.fact.confidence, row.term, row.other, row.relation)
        )

    def strongest_facts(
        self, selections: Sequence[FactSelection], limit: int | None
    ) -> list[list[FactRow]]:
        found = []
        for shared, alike in groupby(selections, lambda each: each._replace(relations=())):
            query = _with_evidence(self._selected(shared), -_fact.confidence, limit)
            found += [_fact_rows(self._run(query, each.relations), self.layer) for each in alike]
        return found

    def fact_totals(self, selection: FactSelection) -> dict[Relation, int]:
        query = select(_fact.relation, func.count()).where(self._selected(selection))
        rows = self._run(
            query.group_by(_fact.relation).order_by(_fact.relation), selection.relations
        )
        return {Relation(relation): total for relation, total in rows}

    def taxonomy_links(self, selection: FactSelection, limit: int) -> list[TaxonomyLink]:
        far = _fact.term if selection.reverse else _fact.other
        query = (
            select(_fact.relation, _fact.confidence, _fact["count"], *terms.c[TERM_FIELDS])
            .join_from(facts, terms, terms.c.id == far)
            .where(self._selected(selection))
            # Kinds before instances, or a kind's few subkinds would be lost among its members.
            .order_by(*([_fact.relation] if selection.reverse else []), _fact.confidence.desc())
            .order_by(_fact["count"].desc(), terms.c["count"].desc(), far)
            .limit(sql_limit(limit))
        )
        return [
            TaxonomyLink(Term(*term), Relation(relation), confidence, times)
            for relation, confidence, times, *term in self._run(query, selection.relations)
        ]

    def sample_facts(
        self, relations: Iterable[Relation], keep: Filter, size: int, seed: int | None
    ) -> list[FactRow]:
        generator = random.Random(seed)
        key = (_fact.term % _PRIME, _fact.other % _PRIME, cast(_fact.relation, BigInteger))
        first, second, third = (part * generator.randrange(1, 2**30) for part in key)
        order = (first + second + third) % _PRIME
        query = _with_evidence(_IN_RELATIONS & self.kept(keep), order, size)
        return _fact_rows(self._run(query, relations), self.layer)

    def fact_sources(self) -> list[str]:
        return sorted({origin.source for origin in self._origins()})

    def kept(self, keep: Filter) -> ColumnElement[bool]:
        """The filter as a condition on `facts`."""
        if keep.layers and self.layer.lower() not in map(str.lower, keep.layers):
            return false()
        # Scores are 32-bit, so a stored 0.9 is a little under 0.9.
        sure = _fact.confidence >= keep.min_confidence - 1e-6 if keep.min_confidence else true()
        if not keep.sources:
            return sure
        found = evidence.alias().c
        return sure & exists().where(
            same_fact(found, _fact), found.origin.in_(self.origin_ids(keep))
        )

    def origin_ids(self, keep: Filter) -> list[int]:
        chosen = {wanted.lower() for wanted in keep.sources}
        return [
            origin.id
            for origin in self._origins()
            if {origin.source.lower(), qualified(self.layer, origin.source).lower()} & chosen
        ]

    def _selected(self, selection: FactSelection) -> ColumnElement[bool]:
        near = _fact.other if selection.reverse else _fact.term
        wanted = (near == selection.term) & _IN_RELATIONS & self.kept(selection.keep)
        if selection.doubtful_below:
            confidence, times = selection.doubtful_below
            wanted &= (_fact.confidence >= confidence) | (_fact["count"] >= times)
        return wanted

    def _run(self, query: Executable, relations: Iterable[Relation], **keys: Ids) -> Iterable[Any]:
        return self._connection.execute(query, {"relations": list(map(int, relations)), **keys})


@cache
def _between() -> Executable:
    wanted = asked(_fact.term) & asked(_fact.other, "others") & _IN_RELATIONS
    return _with_evidence(wanted, -_fact.confidence, None)


def _fact_rows(result: Iterable[Any], layer: str) -> list[FactRow]:
    found = []
    for columns, rows in groupby(result, lambda row: row[:8]):
        term, other, number, term_text, other_text, confidence, times, ppmi = columns
        support = tuple(
            Evidence(source, pattern, seen, sentence, document, layer)
            for *_, source, pattern, seen, sentence, document in rows
            if source is not None
        )
        relation = Relation(number)
        fact = Fact(term_text, relation.name.lower(), other_text, confidence, times, ppmi, support)
        found.append(FactRow(term, relation, other, fact))
    return found


def _with_evidence(
    condition: ColumnElement[bool], order: ColumnElement[Any], limit: int | None
) -> Executable:
    top = _top(condition, order, limit)
    return (
        select(top.c.term, top.c.other, top.c.relation, top.c.term_text, top.c.other_text)
        .add_columns(top.c.confidence, top.c["count"], top.c.ppmi)
        .add_columns(origins.c.source, origins.c.pattern, evidence.c["count"])
        .add_columns(sentences.c.text, sentences.c.document)
        .select_from(top)
        .outerjoin(evidence, same_fact(evidence.c, top.c))
        .outerjoin(origins, origins.c.id == evidence.c.origin)
        .outerjoin(sentences, sentences.c.id == evidence.c.sentence)
        .order_by(*_ranking(top.c, top.c.place, top.c.frequency.desc()))
        .order_by(evidence.c["count"].desc(), origins.c.id)
    )


def _top(condition: ColumnElement[bool], order: ColumnElement[Any], limit: int | None) -> Subquery:
    """Of equally good facts, those about the best-known terms come first.

    A shortlist bounds the look-ups that this takes: "person" has very many instances.
    """
    place = order.label("place")
    shortlist = select(facts, place).where(condition).order_by(*_ranking(facts.c, place))
    short = shortlist.limit(None if limit is None else max(limit, _SHORTLIST)).subquery()
    left, right = terms.alias(), terms.alias()
    frequency = (left.c["count"] + right.c["count"]).label("frequency")
    return (
        select(
            short,
            left.c.spelling.label("term_text"),
            right.c.spelling.label("other_text"),
            frequency,
        )
        .join_from(short, left, left.c.id == short.c.term)
        .join(right, right.c.id == short.c.other)
        .order_by(*_ranking(short.c, short.c.place, frequency.desc()))
        .limit(sql_limit(limit))
        .subquery()
    )


def _ranking(fact: Any, place: ColumnElement[Any], *ties: ColumnElement[Any]) -> list[Any]:
    return [place, fact["count"].desc(), *ties, fact.term, fact.relation, fact.other]


def same_fact(one: Any, another: Any) -> ColumnElement[bool]:
    return (
        (one.term == another.term)
        & (one.relation == another.relation)
        & (one.other == another.other)
    )
