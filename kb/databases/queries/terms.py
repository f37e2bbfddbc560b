"""Terms, their neighbours, and the user's corrections to them."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, func, select

from kb.databases.batching import among, asked
from kb.databases.queries.base import Queries, sql_limit
from kb.read.knowledge import Ids
from kb.read.records import CorrectionRow, NeighbourRow, Term
from kb.schema.lexical import corrections, neighbours, terms

_term, _near, _given = terms.c, neighbours.c, corrections.c
TERM_FIELDS = ("spelling", "is_name", "count", "id")
_COUNTS = select(_term.id, _term["count"]).where(asked(_term.id))
_SPELLINGS = select(_term.id, _term.spelling).where(asked(_term.id))
_NEIGHBOURS = (
    select(_near.term, _near.rank, _near.other, _term.spelling, _near.similarity, _near.contexts)
    .join_from(neighbours, terms, _term.id == _near.other)
    .where(asked(_near.term))
    .order_by(_near.rank, _near.term)
)
_CORRECTIONS = select(*_given[CorrectionRow._fields[:-1]]).order_by(_given.id)


class TermQueries(Queries):
    layer = ""  # its name, when it is read as part of a stack

    def own_names(self, ids: Ids) -> list[int]:
        return []

    def term_counts(self, ids: Ids) -> dict[int, int]:
        return dict(self._fetch(_COUNTS, ids))

    def spellings(self, ids: Ids) -> dict[int, str]:
        return dict(self._fetch(_SPELLINGS, ids))

    def terms_with_lemmas(self, lemmas: Iterable[str], limit: int | None = None) -> list[Term]:
        return self._terms(among(_term.lemma, lemmas), limit)

    def terms_starting(
        self, prefix: str, limit: int | None, lengths: tuple[int, int] | None = None
    ) -> list[Term]:
        # As a range, which uses the index on both databases and has no wildcards to escape.
        wanted: ColumnElement[bool] = _term.lemma.between(prefix, prefix + "\U0010ffff")
        if lengths:
            wanted &= func.length(_term.lemma).between(*lengths)
        return self._terms(wanted, limit)

    def _terms(self, condition: ColumnElement[bool], limit: int | None) -> list[Term]:
        query = select(*_term[TERM_FIELDS]).where(condition).limit(sql_limit(limit))
        query = query.order_by(_term["count"].desc(), _term.lemma, _term.is_name)
        return [Term(*row) for row in self._connection.execute(query)]

    def neighbours(self, ids: Ids) -> list[NeighbourRow]:
        return list(map(NeighbourRow._make, self._fetch(_NEIGHBOURS, ids)))

    def corrections(self, ids: Ids | None = None) -> list[CorrectionRow]:
        query = _CORRECTIONS
        if ids is not None:
            ids = list(ids)
            query = query.where(among(_given.term, ids) | among(_given.other, ids))
        return [CorrectionRow._make((*row, self.layer)) for row in self._connection.execute(query)]
