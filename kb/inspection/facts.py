"""Facts with their evidence, a term's neighbours, and the user's corrections."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    Subquery,
    bindparam,
    cast,
    exists,
    func,
    or_,
    select,
    true,
)

from extractors.base.errors import InputError
from kb.inspection.terms import Term
from kb.schema.lexical import corrections, evidence, facts, neighbours, origins, sentences, terms
from kb.schema.relations import Relation

_CREDIBLE = 0.7  # above this, nine in ten of an everyday word's best facts are right
_USES_A_SIGHTING = 30
_PRIME = 2**31 - 1
_SHORTLIST = 500


@dataclass(frozen=True)
class Evidence:
    """How often one pattern found a fact in one source, and one sentence in which it did."""

    source: str
    pattern: str
    count: int
    sentence: str | None
    document: str | None


@dataclass(frozen=True)
class Fact:
    """`term` stands in `relation` to `other`: wheel, part, car."""

    term: str
    relation: str
    other: str
    confidence: float
    count: int
    ppmi: float | None
    evidence: tuple[Evidence, ...]  # the commonest first

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(each.source for each in self.evidence))

    @property
    def example(self) -> Evidence | None:
        return next((each for each in self.evidence if each.sentence), None)


@dataclass(frozen=True)
class Neighbour:
    term: str
    other: str
    similarity: float
    contexts: tuple[str, ...]  # the strongest that they share


@dataclass(frozen=True)
class Correction:
    action: str  # add, block or override
    relation: str
    term: str
    other: str | None
    value: str | None
    note: str


@dataclass(frozen=True)
class Filter:
    min_confidence: float = 0.0
    sources: Sequence[str] = ()  # any of them will do

    def condition(self, connection: Connection) -> ColumnElement[bool]:
        # Scores are 32-bit, so a stored 0.9 is a little under 0.9.
        keep = facts.c.confidence >= self.min_confidence - 1e-6 if self.min_confidence else true()
        if not self.sources:
            return keep
        found = evidence.alias()
        from_source = found.c.origin.in_(self.origins(connection))
        return keep & exists().where(_same_fact(found.c, facts.c), from_source)

    def origins(self, connection: Connection) -> list[int]:
        known = connection.execute(select(origins.c.id, origins.c.source)).all()
        names = sorted({source for _, source in known})
        for wanted in self.sources:
            if wanted.lower() not in map(str.lower, names):
                raise InputError(_no_such("source of facts", wanted, names))
        chosen = {wanted.lower() for wanted in self.sources}
        return [number for number, source in known if source.lower() in chosen]


def relation_named(name: str) -> Relation:
    if name.upper() not in Relation.__members__:
        raise InputError(_no_such("relation", name, [each.name.lower() for each in Relation]))
    return Relation[name.upper()]


def _no_such(kind: str, name: str, known: Sequence[str]) -> str:
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
    return f"{name!r} is no {kind} here.{hint} There are: {', '.join(known) or 'none'}."


def about(
    term: Term, relations: Iterable[Relation] | None = None, *, reverse: bool = False
) -> ColumnElement[bool]:
    """Facts whose `term` it is, or with `reverse`, whose `other` it is."""
    is_own = (facts.c.other if reverse else facts.c.term) == term.id
    return is_own if relations is None else is_own & facts.c.relation.in_(list(map(int, relations)))


def credible(term: Term) -> ColumnElement[bool]:
    """Not the doubtful facts that a word picks up by sheer frequency. A rare word keeps all."""
    is_usual = facts.c["count"] >= term.count // _USES_A_SIGHTING
    return (facts.c.confidence >= _CREDIBLE) | is_usual


def counts(connection: Connection, condition: ColumnElement[bool]) -> dict[Relation, int]:
    query = select(facts.c.relation, func.count()).where(condition).group_by(facts.c.relation)
    return {Relation(relation): total for relation, total in connection.execute(query)}


def strongest(
    connection: Connection, condition: ColumnElement[bool], limit: int | None
) -> list[Fact]:
    """The facts that meet a condition, the most certain first."""
    return _read(connection.execute(_with_evidence(condition, -facts.c.confidence, limit)))


def strongest_by_relation(
    connection: Connection,
    condition: ColumnElement[bool],
    relations: Iterable[Relation],
    limit: int | None,
) -> dict[Relation, list[Fact]]:
    """The same for each relation apart. The statement takes longer to build than to run."""
    condition &= facts.c.relation == bindparam("wanted")
    query = _with_evidence(condition, -facts.c.confidence, limit)
    return {each: _read(connection.execute(query, {"wanted": int(each)})) for each in relations}


def sample(
    connection: Connection,
    relations: Iterable[Relation],
    keep: Filter,
    size: int,
    seed: int | None = None,
) -> list[Fact]:
    """Each fact is equally likely, and a seed gives the same ones on either database."""
    fact, generator = facts.c, random.Random(seed)
    key = (fact.term % _PRIME, fact.other % _PRIME, cast(fact.relation, BigInteger))
    first, second, third = (part * generator.randrange(1, 2**30) for part in key)
    condition = fact.relation.in_([int(each) for each in relations]) & keep.condition(connection)
    query = _with_evidence(condition, (first + second + third) % _PRIME, size)
    return _read(connection.execute(query))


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
        .outerjoin(evidence, _same_fact(evidence.c, top.c))
        .outerjoin(origins, origins.c.id == evidence.c.origin)
        .outerjoin(sentences, sentences.c.id == evidence.c.sentence)
        .order_by(*_ranking(top.c, top.c.place, top.c.fame.desc()))
        .order_by(evidence.c["count"].desc(), origins.c.id)
    )


def _read(result: Iterable[Any]) -> list[Fact]:
    found = []
    for fact, rows in groupby(result, lambda row: row[:8]):
        _, _, relation, term, other, confidence, times, ppmi = fact
        support = tuple(Evidence(*row[8:]) for row in rows if row[8] is not None)
        name = Relation(relation).name.lower()
        found.append(Fact(term, name, other, confidence, times, ppmi, support))
    return found


def _top(condition: ColumnElement[bool], order: ColumnElement[Any], limit: int | None) -> Subquery:
    """Of equally good facts, those about the best-known terms come first.

    A shortlist bounds the look-ups that this takes: "person" has very many instances.
    """
    place = order.label("place")
    shortlist = select(facts, place).where(condition).order_by(*_ranking(facts.c, place))
    short = shortlist.limit(None if limit is None else max(limit, _SHORTLIST)).subquery()
    left, right = terms.alias(), terms.alias()
    fame = (left.c["count"] + right.c["count"]).label("fame")
    return (
        select(
            short, left.c.spelling.label("term_text"), right.c.spelling.label("other_text"), fame
        )
        .join_from(short, left, left.c.id == short.c.term)
        .join(right, right.c.id == short.c.other)
        .order_by(*_ranking(short.c, short.c.place, fame.desc()))
        .limit(limit)
        .subquery()
    )


def _ranking(fact: Any, place: ColumnElement[Any], *ties: ColumnElement[Any]) -> list[Any]:
    return [place, fact["count"].desc(), *ties, fact.term, fact.relation, fact.other]


def _same_fact(one: Any, another: Any) -> ColumnElement[bool]:
    return (
        (one.term == another.term)
        & (one.relation == another.relation)
        & (one.other == another.other)
    )


def neighbours_of(
    connection: Connection, term: Term, limit: int | None, min_similarity: float = 0.0
) -> list[Neighbour]:
    near = neighbours.c
    query = (
        select(terms.c.spelling, near.similarity, near.contexts)
        .join_from(neighbours, terms, terms.c.id == near.other)
        .where(near.term == term.id, near.similarity >= min_similarity - 1e-6)
        .order_by(near.rank)
        .limit(limit)
    )
    return [
        Neighbour(term.spelling, other, similarity, tuple(shared.split("; ")) if shared else ())
        for other, similarity, shared in connection.execute(query)
    ]


def corrections_of(connection: Connection, term: Term) -> list[Correction]:
    """Those that name the term on either side, in the order in which they were given."""
    given, left, right = corrections.c, terms.alias(), terms.alias()
    query = (
        select(given.action, given.relation, left.c.spelling, right.c.spelling)
        .add_columns(given.value, given.note)
        .join_from(corrections, left, left.c.id == given.term)
        .outerjoin(right, right.c.id == given.other)
        .where(or_(given.term == term.id, given.other == term.id))
        .order_by(given.id)
    )
    return [Correction(*row) for row in connection.execute(query)]
