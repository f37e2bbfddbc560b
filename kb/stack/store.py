"""A knowledge base together with its bases, and theirs."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from extractors.base.errors import CorefkbError, InputError, UnavailableError
from extractors.base.terms import stable_hash
from kb.databases.base import NoBuildError, Snapshot, Store
from kb.databases.queries import SqlKnowledge
from kb.manifest import BaseInfo, LayerInfo, Manifest, SourceInfo, qualified
from kb.read.corrections import Corrections
from kb.read.knowledge import Knowledge
from kb.safe_text import plain
from kb.stack.aliases import AliasedKnowledge, AliasTable, declared_aliases
from kb.stack.bases import identity_of, layer_name, locate_base, location_of, open_base, seen_from
from kb.stack.knowledge import StackedKnowledge
from kb.stack.layers import Memo
from kb.stack.small import Keys, SmallLayer, is_small

_LOG = logging.getLogger("corefkb")


class Layer(NamedTuple):
    name: str  # empty if it is the only one
    store: Store
    snapshot: Snapshot
    keys: Keys | None = None  # of a small one

    def queries(self) -> SqlKnowledge:
        tables = self.snapshot.connection, self.snapshot.manifest
        queries = SqlKnowledge(*tables) if self.keys is None else SmallLayer(*tables, self.keys)
        queries.layer = self.name
        return queries


class Stack(NamedTuple):
    """Every layer's tables, from the top, and what they know together. For one thread."""

    layers: Sequence[Layer]
    knowledge: Knowledge


@dataclass
class _Opened:
    store: Store
    snapshot: Snapshot
    bases: list["_Opened"] = field(default_factory=list)

    @property
    def build(self) -> str:
        """Its own id while its bases are the builds that it was built on."""
        manifest, below = self.snapshot.manifest, [base.build for base in self.bases]
        if below == [base.build for base in manifest.bases]:
            return manifest.build
        return f"{manifest.build}+{stable_hash(' '.join(below)) % 16**6:06x}"


class _Shared(NamedTuple):
    """What is worked out once for each set of builds."""

    builds: list[str]
    layers: list[tuple[str, Keys | None]]
    memos: list[Memo]  # for each layer but the lowest, from the bottom
    aliases: AliasTable | None
    overwrites: int = 0

    def serves(self, builds: list[str], store: Store) -> bool:
        return self.builds == builds and self.overwrites == store.overwrites


class StackStore(Store):
    """Each read finds the newest build of every layer, so any of them may be rebuilt meanwhile.

    `snapshot` and `manifest` are those of the top layer alone.
    """

    def __init__(self, top: Store) -> None:
        self.top, self.label = top, top.label
        self.location, self.short_name = top.location, top.short_name
        self._bases: dict[tuple[Store, str, str], Store] = {}
        self._identities: dict[Store, str] = {}
        self._shared: _Shared | None = None
        self._lock = threading.Lock()

    def snapshot(self, *, previous: bool = False) -> AbstractContextManager[Snapshot]:
        return self.top.snapshot(previous=previous)

    def require_build(self) -> Manifest:
        with self.read() as knowledge:
            return knowledge.manifest

    @contextmanager
    def read(self) -> Iterator[Knowledge]:
        before = self.overwrites
        with self.top.snapshot() as top:
            shared = self._shared
            if shared and not top.manifest.bases and shared.serves([top.manifest.build], self):
                yield _aliased(SqlKnowledge(top.connection, top.manifest), shared)
            else:
                with ExitStack() as held:
                    yield self._stack(top, before, held).knowledge

    @contextmanager
    def stack(self) -> Iterator[Stack]:
        before = self.overwrites
        with self.top.snapshot() as top, ExitStack() as held:
            yield self._stack(top, before, held)

    def close(self) -> None:
        for store in (self.top, *self._bases.values()):
            store.close()

    @property
    def overwrites(self) -> int:
        return self.top.overwrites + sum([base.overwrites for base in list(self._bases.values())])

    def __reduce__(self) -> tuple[Any, ...]:
        return StackStore, (self.top,)

    def _stack(self, snapshot: Snapshot, before: int, held: ExitStack) -> Stack:
        """`before` is the count of overwrites from before the top's snapshot was taken."""
        top = _Opened(self.top, snapshot)
        self._open_bases(top, held, [self.top], {})
        opened = _from_the_top(top)
        builds, shared = [each.snapshot.manifest.build for each in opened], self._shared
        if shared is None or not shared.serves(builds, self):
            shared = self._shared = _work_out(opened, builds)._replace(overwrites=before)
        layers = [
            Layer(name, each.store, each.snapshot, keys)
            for (name, keys), each in zip(shared.layers, opened, strict=True)
        ]
        return Stack(layers, _aliased(_stacked(layers, shared.memos), shared))

    def _open_bases(
        self, layer: _Opened, held: ExitStack, path: list[Store], seen: dict[str, _Opened]
    ) -> None:
        for info in layer.snapshot.manifest.bases:
            try:
                store = self._base(layer.store, info)
                if (identity := self._identity(store)) in seen:
                    snapshot = seen[identity].snapshot
                else:
                    snapshot = held.enter_context(store.snapshot())
            except CorefkbError as error:
                raise _unusable(layer.store, error) from None
            if identity in map(self._identity, path):
                raise _cycle_error([*path, store])
            if identity not in seen:
                seen[identity] = _Opened(store, snapshot)
                self._open_bases(seen[identity], held, [*path, store], seen)
            layer.bases.append(seen[identity])

    def _base(self, layer: Store, info: BaseInfo) -> Store:
        key = (layer, info.location, info.relative)
        with self._lock:
            if key not in self._bases:
                self._bases[key] = open_base(layer, info)
            return self._bases[key]

    def _identity(self, store: Store) -> str:
        if store not in self._identities:
            self._identities[store] = identity_of(store)
        return self._identities[store]


def describe_base(layer: Store, base: StackStore) -> tuple[BaseInfo, Manifest]:
    """What `layer` must record to stand on `base`, and the manifest of all that lies there."""
    try:
        with base.stack() as (below, knowledge):
            stores, manifest = [each.store for each in below], knowledge.manifest
    except NoBuildError as error:
        raise InputError(
            f"the base is missing: {error} `starter` names the one that ships."
        ) from None
    identities = list(map(identity_of, stores))
    if identity_of(layer) in identities:
        raise _cycle_error([layer, *stores[: identities.index(identity_of(layer)) + 1]])
    record = BaseInfo(location=location_of(base.top), build=manifest.build, digest=manifest.digest)
    return seen_from(layer, record), manifest


def bases_of_copy(source: Store, target: Store, given: Sequence[str]) -> tuple[BaseInfo, ...]:
    """Those given, or else the source's own, as they are reached from the target."""
    records = []
    for store in [locate_base(each, target) for each in given]:
        with StackStore(store) as base:
            records.append(describe_base(target, base)[0])
    for info in () if given else source.require_build().bases:
        with StackStore(open_base(source, info)) as base:
            now = describe_base(target, base)[0]
        records.append(replace(now, build=info.build, digest=info.digest))
    return tuple(records)


def _cycle_error(stores: Sequence[Store]) -> InputError:
    return InputError(
        f"a knowledge base cannot stand on itself: {' → '.join(s.label for s in stores)}. "
        "Build one of them without that --base."
    )


def _unusable(layer: Store, error: CorefkbError) -> CorefkbError:
    """Never `NoBuildError`, which would say that the layer's own place is free."""
    kind = UnavailableError if isinstance(error, UnavailableError) else InputError
    return kind(
        f"{layer.label} stands on a base that cannot be read: {error} If the base has moved, "
        "build again with its new place as --base, or give that to `corefkb copy --base`."
    )


def _from_the_top(top: _Opened) -> list[_Opened]:
    """Each above its bases, and an earlier base above a later. Copies of one build count once."""
    upwards: dict[str, _Opened] = {}

    def visit(layer: _Opened) -> None:
        for base in reversed(layer.bases):
            visit(base)
        upwards.setdefault(layer.snapshot.manifest.build, layer)

    visit(top)
    return list(reversed(upwards.values()))


def _stacked(layers: Sequence[Layer], memos: Sequence[Memo]) -> Knowledge:
    knowledge: Knowledge = layers[-1].queries()
    for layer, memo in zip(reversed(layers[:-1]), memos, strict=True):
        knowledge = StackedKnowledge(layer.queries(), knowledge, memo)
    return knowledge


def _aliased(knowledge: Knowledge, shared: _Shared) -> Knowledge:
    return AliasedKnowledge(knowledge, shared.aliases) if shared.aliases else knowledge


def _work_out(opened: Sequence[_Opened], builds: list[str]) -> _Shared:
    names = _distinct([layer_name(each.store) for each in opened]) if opened[1:] else [""]
    layers = [Layer(name, o.store, o.snapshot) for name, o in zip(names, opened, strict=True)]
    changed = _changed_bases(opened)
    infos = [_described(layer, layer.snapshot.manifest.build in changed) for layer in layers]
    corrections, memos = Corrections(layers[-1].queries().corrections()), []
    for place in reversed(range(len(layers) - 1)):
        corrections = Corrections(layers[place].queries().corrections()).over(corrections.rows)
        manifest = replace(_summed(layers[place:]), build=opened[place].build, layers=infos[place:])
        memos.append(Memo(manifest, corrections))
    aliases = declared_aliases(_stacked(layers, memos))
    keys: list[Keys | None] = [
        {} if opened[1:] and is_small(o.snapshot.manifest) else None for o in opened
    ]
    return _Shared(
        builds, list(zip(names, keys, strict=True)), memos, AliasTable(aliases) if aliases else None
    )


def _distinct(names: Sequence[str]) -> list[str]:
    """The lowest of two namesakes keeps the name, as it would have under any other layer."""
    seen: Counter[str] = Counter()
    found = []
    for name in reversed(names):
        seen[name.lower()] += 1
        found.append(name if seen[name.lower()] == 1 else f"{name}-{seen[name.lower()]}")
    return found[::-1]


def _changed_bases(opened: Sequence[_Opened]) -> set[str]:
    """Nothing in a layer was computed from its base, so the new one serves. But answers change."""
    changed = set()
    for layer in opened:
        for info, base in zip(layer.snapshot.manifest.bases, layer.bases, strict=True):
            if (now := base.snapshot.manifest).digest != info.digest:
                changed.add(now.build)
                message = (
                    f"{base.store.label} has changed since {layer.store.label} was built on it: "
                    f"it was build {info.build}, and is {now.build}. The new one is used. "
                    f"Building {layer.store.label} again records that, and mines nothing anew."
                )
                _LOG.warning("%s", plain(message))
    return changed


def _described(layer: Layer, changed: bool) -> LayerInfo:
    manifest = layer.snapshot.manifest
    return LayerInfo(
        name=layer.name,
        location=location_of(layer.store),
        build=manifest.build,
        digest=manifest.digest,
        changed=changed,
        words=manifest.words,
        facts=sum(manifest.facts.values()),
        sources=layer.queries().fact_sources(),
    )


def _summed(layers: Sequence[Layer]) -> Manifest:
    """The top layer's manifest, with the sources and sizes of all."""
    tables: Counter[str] = Counter()
    facts: Counter[str] = Counter()
    sources: list[SourceInfo] = []
    by_source: dict[str, Mapping[str, int]] = {}
    for name, _, snapshot, _ in layers:
        manifest = snapshot.manifest
        tables.update(manifest.tables)
        facts.update(manifest.facts)
        sources += [replace(each, name=qualified(name, each.name)) for each in manifest.sources]
        by_source |= {qualified(name, s): sizes for s, sizes in manifest.facts_by_source.items()}
    top = layers[0].snapshot.manifest
    return replace(
        top, sources=sources, tables=dict(tables), facts=dict(facts), facts_by_source=by_source
    )
