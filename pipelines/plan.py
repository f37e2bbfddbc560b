"""What a build would be made of, and how that differs from the published one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from extractors.base.errors import InputError
from kb.manifest import Manifest
from pipelines.config.model import BuildConfig
from pipelines.execution.cache import code_version, content_key, key_of
from pipelines.execution.progress import Progress
from pipelines.mining.bundles import Stamps, find_sources, make_bundles
from pipelines.mining.shards import Mining, Split, mining_version
from pipelines.scoring.assembly import Resources
from pipelines.sources.corrections import read_corrections
from pipelines.sources.wordnet.cache import identity
from pipelines.sources.wordnet.source import find_wordnet


@dataclass(frozen=True)
class Plan:
    config: BuildConfig
    mining: Mining
    splits: Sequence[Split]
    stamps: Stamps
    excluded: dict[str, int]  # files and folders, by pattern
    settings: dict[str, Any]  # as the knowledge base records them: no paths and no secrets
    ingredients: dict[str, str]  # a hash of each thing that decides the result, by its name

    def changes_from(self, published: Manifest | None, force: bool) -> list[str]:
        """Why a build is needed. It is not, if this is empty."""
        if published is None:
            return ["nothing is published yet"]
        before = published.summary.get("ingredients", {})
        names = sorted({*before, *self.ingredients})
        changed = [name for name in names if before.get(name) != self.ingredients.get(name)]
        return [f"{name} changed" for name in changed] or (["a build was forced"] if force else [])


def make_plan(config: BuildConfig, progress: Progress) -> Plan:
    progress.begin("Finding the inputs")
    read_corrections(config.resources.corrections)  # a slip there must not wait for the mining
    sources, excluded = find_sources(config, progress.warn)
    stamps = Stamps(config)
    bundles = make_bundles(sources, config, stamps)
    extractors = tuple(sorted(set(config.extractors)))
    mining = Mining(config.work_folder, extractors, config.word2vec.train, mining_version())
    settings = {
        "extractors": list(extractors),
        "thresholds": asdict(config.thresholds),
        "reading": asdict(config.reading),
        "word2vec": asdict(config.word2vec) if config.word2vec.train else None,
    }
    ingredients = {
        "the inputs": sorted((bundle.source, bundle.key) for bundle in bundles),
        "the licences": [(s.name, s.licence, s.credit, s.url) for s, _ in sources],
        "the extractors": extractors,
        "the thresholds": settings["thresholds"],
        "the gates": asdict(config.gates),
        "the corrections": [_resource_key(path) for path in config.resources.corrections],
        "the vectors": [settings["word2vec"], _resource_key(config.resources.vectors)],
        "WordNet": _wordnet_key(config.resources),
        "corefkb's code": [mining.version, code_version("pipelines", "kb")],
    }
    splits = [Split.of(bundle, mining, config.shard_words) for bundle in bundles]
    hashes = {name: key_of(value) for name, value in ingredients.items()}
    return Plan(config, mining, splits, stamps, excluded, settings, hashes)


def _resource_key(path: str | None) -> str | None:
    try:
        return content_key(path) if path else None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


def _wordnet_key(resources: Resources) -> str | None:
    location = None if resources.wordnet is False else find_wordnet()
    # Where it is wanted and missing, a build that insists must not pass as unchanged.
    return identity(location) if location else str(resources.wordnet)
