"""A small layer lacks most of what it is asked, and can tell so without a statement."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Column, Connection, Executable, select

from kb.databases.queries import SqlKnowledge
from kb.manifest import Manifest
from kb.read.knowledge import Ids
from kb.read.records import FactScores, ProfileRow, TermRows, UsageRow
from kb.schema.lexical import facts, terms
from kb.schema.profiles import definiteness, profiles
from kb.schema.relations import Relation

_MOST_ROWS = 100_000  # whose keys are worth reading when a layer is opened

Keys = dict[tuple[str, int | None], frozenset[int]]  # by table and relation


def is_small(manifest: Manifest) -> bool:
    return max(manifest.tables.get(name, 0) for name in ("terms", "facts")) <= _MOST_ROWS


class SmallLayer(SqlKnowledge):
    def __init__(self, connection: Connection, manifest: Manifest, keys: Keys) -> None:
        """`keys` is filled as it is needed, and serves for as long as the build stands."""
        super().__init__(connection, manifest)
        self._keys = keys

    def _fetch(self, query: Executable, keys: Iterable[int] | Iterable[str]) -> Sequence[Any]:
        asked: list[Any] = list(keys)
        return super()._fetch(query, asked) if asked else ()

    def _present(
        self, ids: Ids, column: Column[int], relation: int | None = None
    ) -> frozenset[int]:
        key = (column.table.name, relation)
        if key not in self._keys:
            query = select(column).distinct()
            query = query if relation is None else query.where(facts.c.relation == relation)
            self._keys[key] = frozenset(self._connection.scalars(query))
        return self._keys[key].intersection(ids)

    def _with_facts(self, ids: Ids, relations: Iterable[Relation]) -> set[int]:
        ids = self._present(ids, facts.c.term)
        return {id for r in relations if ids for id in self._present(ids, facts.c.term, int(r))}

    def term_counts(self, ids: Ids) -> dict[int, int]:
        return super().term_counts(self._present(ids, terms.c.id))

    def fact_rows(self, ids: Ids, relations: Iterable[Relation]) -> TermRows:
        relations = list(relations)
        return super().fact_rows(self._with_facts(ids, relations), relations)

    def pattern_rows(self, ids: Ids, relations: Iterable[Relation]) -> tuple[TermRows, list[str]]:
        relations = list(relations)
        return super().pattern_rows(self._with_facts(ids, relations), relations)

    def fact_scores(
        self, ids: Ids, relations: Iterable[Relation], least: float = 0
    ) -> list[FactScores]:
        relations = list(relations)
        return super().fact_scores(self._with_facts(ids, relations), relations, least)

    def profiles(self, ids: Ids) -> dict[tuple[int, int], ProfileRow]:
        return super().profiles(self._present(ids, profiles.c.term))

    def usage(self, ids: Ids) -> dict[int, list[UsageRow]]:
        return super().usage(self._present(ids, definiteness.c.term))
