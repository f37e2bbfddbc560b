"""Rolling a knowledge base back, copying it, and comparing two builds."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import heappush, heappushpop
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select

from extractors.base.errors import InputError
from extractors.base.terms import stable_hash
from kb.databases.base import Snapshot, Store
from kb.databases.batching import among
from kb.databases.targets import Target
from kb.manifest import BaseInfo, Manifest
from kb.schema.relations import Relation
from kb.write.digest import digest
from kb.write.publish import build_lock
from kb.write.publisher import Progress
from kb.write.staging import Staging
from kb.write.tables import stream, unload


def rollback(target: Target) -> tuple[Manifest, Manifest | None]:
    """Exchange the two builds, so that a second rollback undoes the first.

    Returns the build that is now published, and the one that it replaced.
    """
    with build_lock(target) as publisher:
        replaced = publisher.current
        restored = publisher.store.manifest(previous=True)
        if restored is None:
            if replaced is None:
                publisher.store.require_build()
            raise publisher.store.no_previous_build()
        publisher.exchange()
    return restored, replaced


def copy(
    source: Store,
    target: Target,
    progress: Progress = lambda table, rows: None,
    *,
    bases: Sequence[BaseInfo] | None = None,
) -> Manifest:
    """Publish the source's build at `target`, under the same id, unless it is there already."""
    with build_lock(target) as publisher, tempfile.TemporaryDirectory(prefix="corefkb-") as folder:
        staging = Staging(Path(folder))
        current = publisher.current
        with source.snapshot() as snapshot:
            manifest = snapshot.manifest
            manifest = manifest if bases is None else _standing_on(manifest, bases, source.label)
            if manifest == current:
                return manifest
            unload(snapshot, staging)
        if digest(staging, manifest.settings) != manifest.digest:
            raise InputError(
                f"{source.label} has changed since it was published, so it was not copied. "
                "`corefkb check` says more. Rebuild it, or roll it back."
            )
        publisher.install(staging, manifest, progress)
    return manifest


def _standing_on(manifest: Manifest, bases: Sequence[BaseInfo], label: str) -> Manifest:
    """On other knowledge it gives other answers, and so is a build of its own."""
    digests = [base.digest for base in bases]
    if digests == [base.digest for base in manifest.bases]:
        return replace(manifest, bases=tuple(bases))
    if manifest.format < 2:
        raise InputError(
            f"{label} has format 1, which can be a base but cannot have one. "
            "Build it again with --base."
        )
    mark = stable_hash(" ".join([manifest.build, *digests])) % 16**6
    return replace(manifest, bases=tuple(bases), build=f"{manifest.build}-{mark:06x}")


class ChangedFact(NamedTuple):
    change: str  # added or removed
    relation: str
    term: str
    other: str
    confidence: float


@dataclass(frozen=True)
class BuildDifference:
    old: Manifest
    new: Manifest
    added: Counter[str]  # by relation
    removed: Counter[str]
    examples: list[ChangedFact]  # the most certain of each change and relation

    @property
    def inputs(self) -> list[str]:
        """The sources and settings that differ, each as `name: before → after`."""
        before, after = (dict(_flatten(_inputs(each))) for each in (self.old, self.new))
        return [
            f"{name}: {before.get(name, 'none')} → {after.get(name, 'none')}"
            for name in before | after
            if before.get(name) != after.get(name)
        ]


def _inputs(manifest: Manifest) -> dict[str, Any]:
    sources = {
        source.name: {field: value for field, value in vars(source).items() if field != "name"}
        for source in manifest.sources
    }
    bases = {base.location: f"build {base.build}" for base in manifest.bases}
    return {"sources": sources, "bases": bases, **manifest.settings}


def _flatten(nested: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in nested.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{name}.")
        elif value not in (None, ""):
            yield prefix + name, value


def compare(old: Snapshot, new: Snapshot, examples: int = 5) -> BuildDifference:
    """One pass over both builds' facts. They may be on different databases."""
    counts: dict[str, Counter[int]] = {"added": Counter(), "removed": Counter()}
    best: dict[tuple[str, int], list[tuple[Any, ...]]] = defaultdict(list)
    if old.manifest.digest != new.manifest.digest:
        for change, (term, relation, other, confidence, count) in _changes(old, new):
            counts[change][relation] += 1
            heap = best[change, relation]
            keep = heappush if len(heap) < examples else heappushpop
            keep(heap, (confidence, count, term, other))
    shown = []
    for (change, relation), heap in sorted(best.items()):
        names = _spellings(new if change == "added" else old, [i for e in heap for i in e[2:]])
        shown += [
            ChangedFact(change, _name(relation), names.get(a, "?"), names.get(b, "?"), confidence)
            for confidence, _, a, b in sorted(heap, reverse=True)
        ]
    added, removed = (Counter({_name(r): n for r, n in c.items()}) for c in counts.values())
    return BuildDifference(old.manifest, new.manifest, added, removed, shown)


def _changes(old: Snapshot, new: Snapshot) -> Iterator[tuple[str, Any]]:
    olds, news = _facts(old), _facts(new)
    before, after = next(olds, None), next(news, None)
    while before and after:
        old_key, new_key = before[:3], after[:3]
        if old_key < new_key:
            yield "removed", before
        elif new_key < old_key:
            yield "added", after
        if old_key <= new_key:
            before = next(olds, None)
        if new_key <= old_key:
            after = next(news, None)
    yield from (("removed", row) for row in chain([before], olds) if row)
    yield from (("added", row) for row in chain([after], news) if row)


def _facts(snapshot: Snapshot) -> Iterator[Any]:
    fact = snapshot.table("facts").c
    key = (fact.term, fact.relation, fact.other)
    query = select(*key, fact.confidence, fact["count"]).where(fact.confidence > 0).order_by(*key)
    return chain.from_iterable(stream(snapshot, query))


def _spellings(snapshot: Snapshot, ids: list[int]) -> dict[int, str]:
    term = snapshot.table("terms").c
    rows = snapshot.connection.execute(select(term.id, term.spelling).where(among(term.id, ids)))
    return {row.id: row.spelling for row in rows}


def _name(relation: int) -> str:
    return Relation(relation).name.lower()
