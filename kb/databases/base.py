"""What a database must offer to hold a knowledge base."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, MetaData, Table

from extractors.base.errors import InputError, LockedError
from kb.databases.queries import SqlKnowledge
from kb.manifest import Manifest
from kb.read.knowledge import Knowledge
from kb.schema import metadata

if TYPE_CHECKING:
    from kb.staging import Staging

# Told a table's name and how many more of its rows have been loaded.
Progress = Callable[[str, int], None]
# Told the names of tables for which nothing more will be staged.
Finished = Callable[[Iterable[str]], None]


class NoBuildError(InputError):
    """The place is free: it holds neither a knowledge base nor anything else."""


@dataclass(frozen=True)
class Snapshot:
    """One build's tables, unchanged for as long as the `with` block lasts. For one thread."""

    connection: Connection
    manifest: Manifest
    prefix: str = ""  # of the tables' names; only a previous build has one

    @property
    def build_id(self) -> str:
        return self.manifest.build

    def table(self, name: str) -> Table:
        table = metadata.tables[name]
        return table.to_metadata(MetaData(), name=self.prefix + name) if self.prefix else table


class Store(ABC):
    """Where a knowledge base lives. Safe to share between threads and to keep for months."""

    label: str  # for messages: it holds no password

    @abstractmethod
    def snapshot(self, *, previous: bool = False) -> AbstractContextManager[Snapshot]:
        """The build that is published now, or the one kept for rollback.

        Raises UnavailableError while the database is away, and works again once it is back.
        """

    @abstractmethod
    def lock(self) -> AbstractContextManager["Publisher"]:
        """The sole right to change this knowledge base. It ends with the process at the latest."""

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


class Publisher(ABC):
    """A store while its lock is held."""

    store: Store

    @property
    def current(self) -> Manifest | None:
        return self.store.manifest()

    def loading_early(self, staging: "Staging") -> AbstractContextManager[Finished]:
        """Within this block, tables may be loaded as they are finished, ahead of `install`."""
        return nullcontext(lambda tables: None)

    @abstractmethod
    def install(self, staging: "Staging", manifest: Manifest, progress: Progress) -> None:
        """Load a build beside the published one, which it then replaces in one step."""

    @abstractmethod
    def exchange(self) -> None:
        """Make the previous build the published one, and the published one the previous."""
