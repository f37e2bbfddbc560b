"""The user's text. It is mined first, since every step works from its counts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

from kb.databases.targets import redact
from kb.manifest import SourceInfo
from kb.schema.relations import Relation
from pipelines.config.model import BuildConfig
from pipelines.execution.progress import Progress
from pipelines.mining.bundles import Stamps, find_sources, make_bundles
from pipelines.mining.corpus import Corpus
from pipelines.mining.job import MiningJob
from pipelines.mining.shards import Mining, Split, mining_version
from pipelines.steps.task import Step, Task


class TextSource:
    def __init__(self, config: BuildConfig, progress: Progress) -> None:
        self._found, self.excluded = find_sources(config, progress.warn)
        self.stamps = Stamps(config)
        self._bundles = make_bundles(self._found, config, self.stamps)
        self.extractors = tuple(sorted(set(config.extractors)))
        self.mining = Mining(
            config.work_folder, self.extractors, config.word2vec.train, mining_version()
        )
        self.splits = [Split.of(each, self.mining, config.shard_words) for each in self._bundles]

    @cached_property
    def job(self) -> MiningJob:
        """Making it reads the cache, which an unchanged build never does."""
        return MiningJob(self.splits, self.mining)

    def ingredients(self) -> Mapping[str, Any]:
        return {
            "the inputs": sorted((bundle.source, bundle.key) for bundle in self._bundles),
            "the licences": [(s.name, s.licence, s.credit, s.url) for s, _ in self._found],
            "the extractors": self.extractors,
        }

    def step(self, corpus: Corpus, earlier: Mapping[str, Step]) -> Step:
        declared = {source.name: source for source, _ in self._found}
        credits = []
        for name, sizes in sorted(self.job.sizes.by_source.items()):
            info = SourceInfo(
                name=name,
                files=sizes["files"],
                documents=sizes["documents"],
                words=sizes["words"],
                links=sizes["links"],
                items=sizes["items"] or None,
            )
            if given := declared.get(name):
                url = redact(given.url)
                info = replace(info, licence=given.licence, credit=given.credit, url=url)
            if info.items and not (info.documents or info.links or info.licence or info.credit):
                info = replace(info, licence="CC0 1.0", credit="Wikidata's contributors")
            credits.append(info)
        key = list(map(asdict, credits))
        return Step("text", partial(_sum_up, credits), key=key, seconds=corpus.words / 5e7)


def _sum_up(credits: Sequence[SourceInfo], task: Task) -> None:
    """The mined facts are partitioned already. Scoring them needs totals over all partitions."""
    names = {relation.name.lower() for relation in Relation}
    for relation, pattern, source in task.counts.origins:
        if relation in names:
            task.note("origins", (source, pattern))
    totals = {}
    for name in sorted(names - {"associated"}):  # whose step has its own, of the frequent terms
        totals[f"{name} ids"], totals[f"{name} sums"] = task.counts.other_totals(name)
    task.save("totals", totals)
    for info in credits:
        task.credit(info)
