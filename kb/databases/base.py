"""What a database must offer for a knowledge base to be read from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection, Engine, MetaData, Table, event
from sqlalchemy.exc import DBAPIError

from extractors.base.errors import InputError, LockedError
from kb.databases.queries import SqlKnowledge
from kb.manifest import Manifest
from kb.read.knowledge import Knowledge
from kb.schema import metadata


def claim_errors(engine: Engine, label: str) -> None:
    """Note the store on each of its errors. A stack's snapshots nest, and so see each other's."""
    event.listen(engine, "handle_error", lambda failed: failed.original_exception.add_note(label))


def is_anothers(error: DBAPIError, label: str) -> bool:
    return label not in getattr(error.orig, "__notes__", [label])


class NoBuildError(InputError):
    """The place is free: it holds neither a knowledge base nor anything else."""


@dataclass(frozen=True)
class Snapshot:
    """One build's tables, unchanged for as long as the `with` block lasts. For one thread."""

    connection: Connection
    manifest: Manifest
    prefix: str = ""  # of the tables' names; only a previous build has one

    def table(self, name: str) -> Table:
        table = metadata.tables[name]
        return table.to_metadata(MetaData(), name=self.prefix + name) if self.prefix else table


class Store(ABC):
    """Where a knowledge base lives. Safe to share between threads and to keep for months."""

    label: str  # for messages: it holds no password
    location: str  # an absolute path, or a URL without its password
    short_name: str  # of its layer in a stack

    @property
    def overwrites(self) -> int:
        """How often a file was found changed in place. Nothing read before that may be kept."""
        return 0

    @abstractmethod
    def snapshot(self, *, previous: bool = False) -> AbstractContextManager[Snapshot]:
        """The build that is published now, or the one kept for rollback.

        Raises UnavailableError while the database is away, and works again once it is back.
        """

    @abstractmethod
    def close(self) -> None:
        """Let go of idle connections."""

    @contextmanager
    def read(self) -> Iterator[Knowledge]:
        """What the build that is published now knows."""
        with self.snapshot() as snapshot:
            yield SqlKnowledge(snapshot.connection, snapshot.manifest)

    def manifest(self, *, previous: bool = False) -> Manifest | None:
        try:
            with self.snapshot(previous=previous) as snapshot:
                return snapshot.manifest
        except NoBuildError:
            return None

    def require_build(self) -> Manifest:
        with self.snapshot() as snapshot:
            return snapshot.manifest

    def no_previous_build(self) -> NoBuildError:
        return NoBuildError(f"{self.label} has no previous build. One is kept when it is rebuilt.")

    def locked(self) -> LockedError:
        return LockedError(
            f"another build of {self.label} is running. Wait for it to end, or stop it: "
            "the lock goes with its process."
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.label!r})"
