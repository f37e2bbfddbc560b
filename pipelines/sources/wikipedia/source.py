"""Wikipedia's categories and names, from the links that were read with the text."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pipelines.config.model import BuildConfig
from pipelines.execution.progress import Progress
from pipelines.mining.corpus import Corpus
from pipelines.steps.task import Step

_LINKS_A_TASK = 500_000
# A graph of this many links takes about 1 GB. A larger one has its machine's memory to itself.
_MOST_LINKS_BESIDE_OTHERS = 10_000_000


class WikipediaSource:
    def __init__(self, config: BuildConfig, progress: Progress) -> None:
        """Its files are among the text's."""

    def ingredients(self) -> Mapping[str, Any]:
        return {}

    def step(self, corpus: Corpus, earlier: Mapping[str, Step]) -> Step | None:
        if not (links := corpus.link_count):
            return None
        # These import SciPy, which an unchanged build does without.
        from pipelines.sources.wikipedia.category_names import label_names, prepare_graph
        from pipelines.sources.wikipedia.tables import add_taxonomy

        graph = Step("category graph", prepare_graph, seconds=links / 1e6)
        tasks = -(-links // _LINKS_A_TASK)
        label = partial(label_names, tasks)
        names = Step("category names", label, [graph], tasks=tasks, seconds=links / 1e5)
        return Step(
            "taxonomy",
            add_taxonomy,
            needs=[graph, names, *filter(None, [earlier.get("wordnet")])],
            tables=("wiki_pages", "wiki_links", "aliases"),
            seconds=links / 1e5,
            alone=links > _MOST_LINKS_BESIDE_OTHERS,
        )
