"""Facts, ranks and vectors for thousands of terms at once, with no spellings or evidence."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, Table, Text, cast, func, select

from kb.databases.batching import asked
from kb.databases.queries.base import Queries
from kb.read.knowledge import Ids
from kb.read.records import FactScores, TermRows
from kb.schema.lexical import evidence, facts, neighbours, vectors
from kb.schema.relations import Relation, Space

_STEPS = 10_000  # scores travel as whole numbers of these


class BulkQueries(Queries):
    def fact_rows(self, ids: Ids, relations: Iterable[Relation]) -> TermRows:
        rows = self._term_rows(_facts_query(tuple(relations)), ids)
        return rows._replace(values=rows.values / (1, _STEPS, _STEPS))

    def pattern_rows(self, ids: Ids, relations: Iterable[Relation]) -> tuple[TermRows, list[str]]:
        rows = self._term_rows(_origins_query(tuple(relations)), ids)
        patterns = {number: pattern for number, _, pattern in self._origins()}
        return rows, [patterns.get(n, "") for n in range(max(patterns, default=0) + 1)]

    def neighbour_rows(self, ids: Ids, most: int) -> TermRows:
        return self._term_rows(_neighbours_query(most), ids)

    def _term_rows(self, query: Select[Any], ids: Ids) -> TermRows:
        import numpy as np  # which inspection does without

        rows, width = self._fetch(query, ids), len(query.selected_columns)
        found, sizes, *texts = ([row[n] for row in rows] for n in range(width))
        other, *values = (np.fromstring(" ".join(each), dtype=np.int64, sep=" ") for each in texts)
        return TermRows(found, sizes, other, np.column_stack(values))

    def fact_scores(
        self, ids: Ids, relations: Iterable[Relation], least: float = 0
    ) -> list[FactScores]:
        query = _scores_query(tuple(relations), least)
        return list(map(FactScores._make, self._fetch(query, ids)))

    def vectors(self, ids: Ids, spaces: Iterable[Space] = Space) -> dict[int, dict[int, bytes]]:
        found: dict[int, dict[int, bytes]] = {}
        for term, space, vector in self._fetch(_vectors_query(frozenset(spaces)), ids):
            found.setdefault(term, {})[space] = vector
        return found


@cache
def _facts_query(relations: tuple[Relation, ...]) -> Select[Any]:
    row = facts.c
    scores = [func.round(func.coalesce(score, 0) * _STEPS) for score in (row.confidence, row.ppmi)]
    query = _by_term(facts, row.relation, *(cast(score, BigInteger) for score in scores))
    return query.where(row.relation.in_(list(map(int, relations))))


@cache
def _scores_query(relations: tuple[Relation, ...], least: float) -> Select[Any]:
    row = facts.c
    query = select(row.term, row.relation, row.other, row.confidence, row["count"])
    query = query.add_columns(row.patterns, row.ppmi).order_by(row.confidence, row.other)
    query = query.where(row.confidence >= least) if least else query
    return query.where(asked(row.term), row.relation.in_(list(map(int, relations))))


@cache
def _origins_query(relations: tuple[Relation, ...]) -> Select[Any]:
    row = evidence.c
    return _by_term(evidence, row.origin).where(row.relation.in_(list(map(int, relations))))


@cache
def _neighbours_query(most: int) -> Select[Any]:
    return _by_term(neighbours, neighbours.c.rank).where(neighbours.c.rank <= most)


def _by_term(table: Table, *values: ColumnElement[int]) -> Select[Any]:
    """A frequent word has a thousand facts. The database joins them into a string a column,
    which costs a fraction of making a Python object for each value."""
    row = table.c
    joined = [func.aggregate_strings(cast(column, Text), " ") for column in (row.other, *values)]
    return select(row.term, func.count(), *joined).where(asked(row.term)).group_by(row.term)


@cache
def _vectors_query(spaces: frozenset[Space]) -> Select[Any]:
    row = vectors.c
    query = select(row.term, row.space, row.vector).where(asked(row.term))
    # With no list of spaces, a term's vectors are one seek and not one each.
    return (
        query if len(spaces) == len(Space) else query.where(row.space.in_(list(map(int, spaces))))
    )
