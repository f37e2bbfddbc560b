"""What all the queries share."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, select

from kb.manifest import Manifest
from kb.schema.lexical import origins

K = TypeVar("K")
V = TypeVar("V")


class Queries:
    def __init__(self, connection: Connection, manifest: Manifest) -> None:
        self._connection = connection
        self.manifest, self.build = manifest, manifest.build

    def _fetch(self, query: Executable, keys: Iterable[int] | Iterable[str]) -> Sequence[Any]:
        return self._connection.execute(query, {"asked": keys}).all()

    def _origins(self) -> Sequence[Any]:
        """The whole table, which is small. A pooled connection keeps it until the build changes."""
        build, rows = self._connection.info.get("origins", (None, ()))
        if build != self.build:
            rows = self._connection.execute(select(origins).order_by(origins.c.id)).all()
            self._connection.info["origins"] = self.build, rows
        return rows


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    found: dict[K, list[V]] = {}
    for key, value in pairs:
        found.setdefault(key, []).append(value)
    return found


def sql_limit(limit: int | None) -> int | None:
    """SQLite takes a negative limit for none, and PostgreSQL refuses it."""
    return None if limit is None or limit < 0 else limit
