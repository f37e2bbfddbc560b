"""Every extractor, and the single pass that runs them."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from types import ModuleType

from extractors.analyser import analyse
from extractors.analyser.analysis import Analysis
from extractors.base.documents import Document, Link
from extractors.miners.evidence import BatchCounts, Collector

# Each is a module of `extractors.miners` with `extract(analysis, evidence)`. One may set `FLOORS`:
# for a relation, the whole-corpus count below which a pair is dropped after merging.
# One may also offer `links(analysis)`, for what is a `Link` between titles, such as an acronym.
EXTRACTORS = (
    "hypernyms",
    "parts",
    "contexts",
    "association",
    "gender",
    "animacy",
    "definiteness",
    "aliases",
    "definitions",
    "referred",
    "roles",
)


def observe(analysis: Analysis, extractors: Iterable[str] = EXTRACTORS) -> Collector:
    evidence = Collector(analysis)
    for name in extractors:
        _miner(name).extract(analysis, evidence)
    return evidence


def find_links(analysis: Analysis, extractors: Iterable[str] = EXTRACTORS) -> Iterator[Link]:
    for name in extractors:
        if links := getattr(_miner(name), "links", None):
            yield from links(analysis)


def mine(documents: Sequence[Document], extractors: Iterable[str] = EXTRACTORS) -> BatchCounts:
    return observe(analyse(documents), extractors).count()


def floors(extractors: Iterable[str] = EXTRACTORS) -> dict[str, int]:
    modules = [_miner(name) for name in extractors]
    return {k: v for module in modules for k, v in getattr(module, "FLOORS", {}).items()}


def _miner(name: str) -> ModuleType:
    return import_module(f"extractors.miners.{name}")
