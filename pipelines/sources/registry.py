"""Every source of knowledge. One may build on those above it."""

from collections.abc import Mapping

from pipelines.mining.corpus import Corpus
from pipelines.sources.base import Source
from pipelines.sources.corrections import CorrectionsSource
from pipelines.sources.text import TextSource
from pipelines.sources.wikidata.source import WikidataSource
from pipelines.sources.wikipedia.source import WikipediaSource
from pipelines.sources.wordnet.source import WordNetSource
from pipelines.steps.task import Step

SOURCES: dict[str, type[Source]] = {
    "text": TextSource,
    "corrections": CorrectionsSource,
    "wordnet": WordNetSource,
    "wikipedia": WikipediaSource,
    "wikidata": WikidataSource,
}


def source_steps(sources: Mapping[str, Source], corpus: Corpus) -> list[Step]:
    steps: dict[str, Step] = {}
    for name, source in sources.items():
        if step := source.step(corpus, steps):
            steps[name] = step
    return list(steps.values())
