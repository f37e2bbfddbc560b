"""What every source of knowledge offers a build."""

from collections.abc import Mapping
from typing import Any, Protocol

from pipelines.config.model import BuildConfig
from pipelines.execution.progress import Progress
from pipelines.mining.corpus import Corpus
from pipelines.steps.task import Step


class Source(Protocol):
    def __init__(self, config: BuildConfig, progress: Progress) -> None:
        """Find the source's files and refuse bad ones, before anything is mined. Write nothing."""

    def ingredients(self) -> Mapping[str, Any]:
        """All that decides its knowledge, as JSON without paths. A build says "NAME changed"."""

    def step(self, corpus: Corpus, earlier: Mapping[str, Step]) -> Step | None:
        """The step that writes its claims, terms, tables and credit, or None if it has none.

        It may need the steps of the sources that are registered before it, given by name.
        """
