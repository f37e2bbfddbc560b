"""The terms and corrections of a stack. Uses add up."""

from collections.abc import Iterable
from dataclasses import replace
from operator import add

from extractors.base.terms import fold
from kb.databases.queries.base import sql_limit
from kb.read.knowledge import Ids
from kb.read.records import CorrectionRow, Term
from kb.stack.layers import Layers, merged


class StackedTerms(Layers):
    def term_counts(self, ids: Ids) -> dict[int, int]:
        ids = list(ids)
        return merged((side.term_counts(ids) for side in self._having("terms")), add)

    def spellings(self, ids: Ids) -> dict[int, str]:
        ids = list(ids)
        found = self._larger.spellings(ids)
        missing = [id for id in ids if id not in found]
        return found | self._smaller.spellings(missing) if missing else found

    def terms_with_lemmas(self, lemmas: Iterable[str], limit: int | None = None) -> list[Term]:
        lemmas = list(lemmas)
        sides = (self._smaller, self._larger)
        return self._ranked([t for s in sides for t in s.terms_with_lemmas(lemmas, limit)], limit)

    def terms_starting(
        self, prefix: str, limit: int | None, lengths: tuple[int, int] | None = None
    ) -> list[Term]:
        sides = (self._smaller, self._larger)
        found = [term for side in sides for term in side.terms_starting(prefix, limit, lengths)]
        return self._ranked(found, limit)

    def _ranked(self, found: list[Term], limit: int | None) -> list[Term]:
        distinct = {term.id: term for term in found}
        counts = self.term_counts(distinct)
        terms = [replace(term, count=counts[id]) for id, term in distinct.items()]
        terms.sort(key=lambda term: (-term.count, fold(term.spelling), term.is_name))
        return terms[: sql_limit(limit)]

    def corrections(self, ids: Ids | None = None) -> list[CorrectionRow]:
        if ids is None:
            return list(self._corrections.rows)
        wanted = set(ids)
        return [row for row in self._corrections.rows if row.term in wanted or row.other in wanted]
