"""What a database must offer for a build to be published to it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from kb.databases.base import Store
from kb.manifest import Manifest

if TYPE_CHECKING:
    from kb.write.staging import Staging

# Told a table's name and how many more of its rows have been loaded.
Progress = Callable[[str, int], None]
# Told the names of tables for which nothing more will be staged.
Finished = Callable[[Iterable[str]], None]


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
