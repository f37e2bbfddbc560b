"""What the feature service loads of each term. Every function is one statement for any batch."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Table,
    Text,
    cast,
    func,
    select,
)

from kb.databases.batching import among, asked, fetch
from kb.schema.lexical import (
    corrections,
    evidence,
    facts,
    neighbours,
    origins,
    sentences,
    terms,
    vectors,
)
from kb.schema.relations import Relation, Space

__all__ = ["Connection"]  # for annotations above this package, which may not import SQLAlchemy

Integers = NDArray[np.int64]

_STEPS = 10_000  # scores travel as whole numbers of these
_COUNTS = select(terms.c.id, terms.c["count"]).where(asked(terms.c.id))
_SPELLINGS = select(terms.c.id, terms.c.spelling).where(asked(terms.c.id))
_PATTERNS = select(origins.c.id, origins.c.pattern).where(asked(origins.c.id))


class TermRows(NamedTuple):
    """Some terms' rows, end to end: `sizes` of them for each term in turn."""

    terms: list[int]
    sizes: list[int]
    other: Integers  # the far end of each row
    values: NDArray[Any]  # a column for each of its other fields


class Support(NamedTuple):
    """One origin of a fact, with its example if the knowledge base keeps any."""

    source: str
    pattern: str
    times: int
    sentence: str | None
    document: str | None


class SupportedFact(NamedTuple):
    term: int
    relation: Relation
    other: int
    confidence: float
    ppmi: float | None
    support: list[Support]  # the most frequent first


class Ruling(NamedTuple):
    """A user's correction of a fact between two terms."""

    action: str
    relation: str
    term: int
    other: int
    note: str


def rulings(connection: Connection) -> list[Ruling]:
    """All of them, since people write them by hand."""
    row = corrections.c
    query = select(*(row[field] for field in Ruling._fields)).where(row.other.is_not(None))
    return [Ruling(*found) for found in connection.execute(query.order_by(row.id))]


def term_counts(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    return dict(fetch(connection, _COUNTS, ids))


def spellings(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    return dict(fetch(connection, _SPELLINGS, ids))


def patterns(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    """The pattern of each origin."""
    return dict(fetch(connection, _PATTERNS, ids))


def facts_of(connection: Connection, ids: Iterable[int], relations: Iterable[Relation]) -> TermRows:
    """Each fact's relation, confidence and PPMI."""
    rows = _term_rows(connection, _facts_query(tuple(relations)), ids)
    return rows._replace(values=rows.values / (1, _STEPS, _STEPS))


def origins_of(
    connection: Connection, ids: Iterable[int], relations: Iterable[Relation]
) -> TermRows:
    """Each fact once for each of its origins."""
    return _term_rows(connection, _origins_query(tuple(relations)), ids)


def neighbours_of(connection: Connection, ids: Iterable[int], most: int) -> TermRows:
    """Each term's nearest neighbours, and their ranks."""
    return _term_rows(connection, _neighbours_query(most), ids)


@cache
def _facts_query(relations: tuple[Relation, ...]) -> Select[Any]:
    row = facts.c
    scores = [func.round(func.coalesce(score, 0) * _STEPS) for score in (row.confidence, row.ppmi)]
    query = _by_term(facts, row.relation, *(cast(score, BigInteger) for score in scores))
    return query.where(row.relation.in_(list(map(int, relations))))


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


def _term_rows(connection: Connection, query: Select[Any], ids: Iterable[int]) -> TermRows:
    rows = fetch(connection, query, ids)
    found, sizes, *texts = ([row[n] for row in rows] for n in range(len(query.selected_columns)))
    other, *values = (np.fromstring(" ".join(each), dtype=np.int64, sep=" ") for each in texts)
    return TermRows(found, sizes, other, np.column_stack(values))


def vectors_of(
    connection: Connection, ids: Iterable[int], spaces: Iterable[Space]
) -> dict[int, dict[int, bytes]]:
    """Each term's encoded vectors, by space."""
    found: dict[int, dict[int, bytes]] = {}
    for term, space, vector in fetch(connection, _vectors_query(frozenset(spaces)), ids):
        found.setdefault(term, {})[space] = vector
    return found


@cache
def _vectors_query(spaces: frozenset[Space]) -> Select[Any]:
    row = vectors.c
    query = select(row.term, row.space, row.vector).where(asked(row.term))
    # With no list of spaces, a term's vectors are one seek and not one each.
    return (
        query if len(spaces) == len(Space) else query.where(row.space.in_(list(map(int, spaces))))
    )


def supported_facts(
    connection: Connection, ids: Iterable[int], others: Iterable[int], relations: Iterable[Relation]
) -> list[SupportedFact]:
    """The facts from any of a few terms to any of a few others, the most certain first."""
    fact, found_by = facts.c, evidence.c
    same_fact = (
        (found_by.term == fact.term)
        & (found_by.relation == fact.relation)
        & (found_by.other == fact.other)
    )
    query = (
        select(fact.term, fact.relation, fact.other, fact.confidence, fact.ppmi)
        .add_columns(origins.c.source, origins.c.pattern, found_by["count"])
        .add_columns(sentences.c.text, sentences.c.document)
        .select_from(facts)
        .outerjoin(evidence, same_fact)
        .outerjoin(origins, origins.c.id == found_by.origin)
        .outerjoin(sentences, sentences.c.id == found_by.sentence)
        .where(among(fact.term, ids), among(fact.other, others))
        .where(fact.relation.in_([int(relation) for relation in relations]))
        .order_by(fact.confidence.desc(), fact.term, fact.other, fact.relation)
        .order_by(found_by["count"].desc(), found_by.origin)
    )
    found: dict[tuple[int, int, int], SupportedFact] = {}
    for term, relation, other, confidence, ppmi, *support in connection.execute(query):
        new = SupportedFact(term, Relation(relation), other, confidence, ppmi, [])
        entry = found.setdefault((term, relation, other), new)
        if support[0] is not None:
            entry.support.append(Support(*support))
    return list(found.values())


def neighbour_links(
    connection: Connection, ids: Iterable[int], others: Iterable[int]
) -> list[tuple[int, int, int, str | None]]:
    """(term, other, rank, shared contexts) wherever one of the others is a term's neighbour."""
    row = neighbours.c
    query = select(row.term, row.other, row.rank, row.contexts).order_by(row.rank, row.term)
    rows = connection.execute(query.where(among(row.term, ids), among(row.other, others)))
    return [(term, other, rank, contexts) for term, other, rank, contexts in rows]
