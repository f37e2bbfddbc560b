"""What a build would be made of, and how that differs from the published one."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, cast

from kb.manifest import BaseInfo, Manifest
from pipelines.config.model import BuildConfig
from pipelines.execution.cache import input_key, key_of
from pipelines.execution.progress import Progress
from pipelines.sources.base import Source
from pipelines.sources.bases import find_bases
from pipelines.sources.registry import SOURCES
from pipelines.sources.text import TextSource
from pipelines.steps.scheduler import build_version


@dataclass(frozen=True)
class Plan:
    config: BuildConfig
    sources: Mapping[str, Source]
    text: TextSource  # among them
    bases: Sequence[BaseInfo]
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
    bases = find_bases(config, progress.warn)
    if bases.have_wordnet and config.resources.wordnet is None:
        config = replace(config, resources=replace(config.resources, wordnet=False))
    sources = {name: source(config, progress) for name, source in SOURCES.items()}
    text = cast(TextSource, sources["text"])
    settings = {
        "extractors": list(text.extractors),
        "thresholds": asdict(config.thresholds),
        "reading": asdict(config.reading),
        "word2vec": asdict(config.word2vec) if config.word2vec.train else None,
    }
    vectors = config.resources.vectors
    ingredients: dict[str, Any] = {
        "the thresholds": settings["thresholds"],
        "the gates": asdict(config.gates),
        "the vectors": [settings["word2vec"], input_key(vectors) if vectors else None],
        "corefkb's code": build_version(),
    }
    if bases.records:
        ingredients["the base"] = list(map(asdict, bases.records))
    for source in sources.values():
        ingredients |= source.ingredients()
    hashes = {name: key_of(value) for name, value in ingredients.items()}
    return Plan(config, sources, text, bases.records, settings, hashes)
