"""Wikidata as a source. Its dump is read with the text, so it is cached by its content."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pipelines.config.model import BuildConfig
from pipelines.execution.progress import Progress
from pipelines.mining.corpus import Corpus
from pipelines.sources.wikidata.claims import claim_items
from pipelines.sources.wikidata.join import find_labels, group_by_name
from pipelines.steps.task import Step

_SHARDS_A_TASK = 4


class WikidataSource:
    def __init__(self, config: BuildConfig, progress: Progress) -> None:
        """Its files are among the text's."""

    def ingredients(self) -> Mapping[str, Any]:
        return {}

    def step(self, corpus: Corpus, earlier: Mapping[str, Step]) -> Step | None:
        if not (items := corpus.item_count):
            return None
        tasks = -(-len(corpus.item_shards) // _SHARDS_A_TASK)
        group, label = partial(group_by_name, tasks), partial(find_labels, tasks)
        grouped = Step("Wikidata's items", group, tasks=tasks, seconds=items / 2e5)
        labels = Step("Wikidata's classes", label, [grouped], tasks=tasks, seconds=items / 1e6)
        return Step(
            "Wikidata",
            claim_items,
            needs=[grouped, labels],
            tasks=corpus.counts.partitions,
            seconds=items / 3e4,
        )
