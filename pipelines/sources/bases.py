"""The knowledge bases that a build stands on. It notes what they are, and copies nothing."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from extractors.base.errors import InputError
from kb.databases.base import Store
from kb.databases.targets import locate
from kb.manifest import BaseInfo
from kb.stack.bases import locate_base, open_base
from kb.stack.store import StackStore, describe_base
from pipelines.config.model import BuildConfig


@dataclass
class Bases:
    records: list[BaseInfo] = field(default_factory=list)
    have_wordnet: bool = False


def find_bases(config: BuildConfig, warn: Callable[[str], None]) -> Bases:
    """Refuses one that cannot be read, before anything is mined."""
    found = Bases()
    for layer, base in _opened(config):
        record, manifest = describe_base(layer, base)
        found.have_wordnet |= bool(manifest.tables.get("wordnet_synsets"))
        if record not in found.records:
            found.records.append(record)
        if "***" in base.label and not _opens_as_recorded(layer, record):
            warn(
                f"The password of {base.label} is not stored. Whoever reads {layer.label} must "
                "have it in PGPASSWORD or ~/.pgpass."
            )
    return found


def uses_in_bases(config: BuildConfig, terms: Collection[int]) -> dict[int, int]:
    uses: Counter[int] = Counter()
    for _, base in _opened(config):
        with base.read() as knowledge:
            uses.update(knowledge.term_counts(terms))
    return dict(uses)


def _opened(config: BuildConfig) -> Iterator[tuple[Store, StackStore]]:
    with locate(config.kb) as layer:
        for given in config.base:
            with StackStore(locate_base(given, layer)) as base:
                yield layer, base


def _opens_as_recorded(layer: Store, record: BaseInfo) -> bool:
    try:
        with open_base(layer, record) as base:
            base.require_build()
    except InputError:
        return False
    return True
