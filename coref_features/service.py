"""The feature service: knowledge about mention pairs, as a matrix."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coref_features.groups import FEATURE_VERSION, choose_groups
from coref_features.groups.base import Group
from coref_features.groups.entity_chains import chain_entities
from coref_features.limits import DEFAULT_CACHE_SIZE
from coref_features.lookup.batch import Batch
from coref_features.lookup.beliefs import believe, with_statements
from coref_features.lookup.cache import Cache
from coref_features.mentions import (
    MentionLike,
    as_chains,
    as_document,
    as_mentions,
    index_pairs,
    pairs_among,
)
from coref_features.results import ChainEntity, Explanation, FeatureMatrix, Reading, Reason
from coref_features.stated.reading import TextKnowledge
from extractors.base.errors import InputError
from extractors.base.garbage import without_collecting
from kb.knowledge_base import KnowledgeBase
from kb.read.knowledge import Knowledge
from kb.store import Store, Target, open_store

_BLOCK = 50_000  # pairs
_MANY_MENTIONS = 50
_SURELY_FITS = 10**8  # bytes
_TEXTS_KEPT = 16  # a resolver asks about one document several times


class FeatureService:
    """Features for mention pairs from a knowledge base: a SQLite path, a URL, or the starter.

    >>> service = FeatureService("wiki.sqlite")  # doctest: +SKIP
    >>> service.features([("Bach", "the composer")])["mined_instance_of"]  # doctest: +SKIP

    It is thread-safe. Each call reads one build throughout, the newest when it began.
    `groups` names the feature groups to compute, and `cache_size` how many terms to keep.

    A feature's name keeps its meaning for good. A new feature only adds a name, and a changed
    meaning takes a new one. So read columns by name, and never refuse a matrix for its `version`.
    """

    def __init__(
        self,
        kb: Target | Store | KnowledgeBase | None = None,
        *,
        groups: Iterable[str] | None = None,
        cache_size: int = DEFAULT_CACHE_SIZE,
    ) -> None:
        self._groups = choose_groups(groups)
        opened = kb._store if isinstance(kb, KnowledgeBase) else kb
        self._owns_store = not isinstance(opened, Store)
        self._store = opened if isinstance(opened, Store) else open_store(opened)
        self._cache_size = cache_size
        self._caches: dict[tuple[str, int], Cache] = {}
        self._lock = threading.Lock()
        self._held = threading.local()
        self._read_text = lru_cache(_TEXTS_KEPT)(TextKnowledge)

    def feature_groups(self) -> dict[str, str]:
        """Each pair feature's name, in the order of the columns, and its group."""
        return {f.name: f.group for group in self._groups for f in group.pair_features}

    def features(
        self,
        pairs: Iterable[tuple[MentionLike, MentionLike]],
        *,
        groups: Iterable[str] | None = None,
    ) -> FeatureMatrix:
        """A row for each (antecedent, anaphor)."""
        (mentions, indices), chosen = index_pairs(pairs), self._chosen(groups)
        with self._batch(mentions, None, None) as batch:
            names, values = _of_pairs(chosen, batch, indices)
        return FeatureMatrix(names, values, batch.build, FEATURE_VERSION)

    def document_features(
        self,
        mentions: Sequence[MentionLike],
        pairs: ArrayLike | None = None,
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
        title: str | None = None,
    ) -> FeatureMatrix:
        """A row for each (antecedent, anaphor) of indices into `mentions`.

        By default that is every mention with each earlier one: (0, 1), (0, 2), (1, 2) and so on.
        With the document's `text` and `title`, what they state outranks the knowledge base.
        """
        chosen = self._chosen(groups)
        with self._batch(mentions, text, title) as batch:
            indices = pairs_among(len(batch.mentions), pairs)
            names, values = _of_pairs(chosen, batch, indices)
        return FeatureMatrix(names, values, batch.build, FEATURE_VERSION, indices)

    def mention_features(
        self,
        mentions: Sequence[MentionLike],
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
        title: str | None = None,
    ) -> FeatureMatrix:
        """A row for each mention: what is known of it alone."""
        chosen = self._chosen(groups)
        names = tuple(feature.name for group in chosen for feature in group.mention_features)
        with self._batch(mentions, text, title) as batch:
            blocks = [group.of_mentions(group.load(batch)) for group in chosen]
        return FeatureMatrix(
            names, _join(blocks, len(batch.mentions)), batch.build, FEATURE_VERSION
        )

    def entities(
        self,
        chains: Iterable[Sequence[MentionLike]],
        *,
        text: str | None = None,
        title: str | None = None,
    ) -> list[ChainEntity]:
        """What each of one document's chains refers to. They are each other's context.

        >>> service.entities([["Tesla", "the carmaker", "it"]])[0].id  # doctest: +SKIP
        'wikipedia:Tesla Motors'
        """
        checked = as_chains(chains)
        with self._batch([mention for chain in checked for mention in chain], text, title) as batch:
            sizes = list(map(len, checked))
            return with_statements(batch, sizes, chain_entities(batch, sizes))

    def explain(
        self,
        antecedent: MentionLike,
        anaphor: MentionLike,
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
        title: str | None = None,
    ) -> Explanation:
        """A pair's features, with the facts, paths and sentences behind them."""
        chosen = self._chosen(groups)
        blocks = []
        reasons: list[Reason] = []
        with self._batch([antecedent, anaphor], text, title) as batch:
            for group in chosen:
                data = group.load(batch)
                blocks.append(group.of_pairs(data, np.array([[0, 1]])))
                first, second = data.unit.tolist()
                if first >= 0 and second >= 0:
                    reasons += data.reasons(first, second)
            readings = _readings(batch)
        names = tuple(feature.name for group in chosen for feature in group.pair_features)
        (row,) = FeatureMatrix(names, _join(blocks, 1), batch.build, FEATURE_VERSION).rows()
        return Explanation(
            readings[0],
            readings[1],
            dict(zip(names, row, strict=True)),
            tuple(sorted(dict.fromkeys(reasons), key=lambda reason: not reason.direct)),
            batch.build,
            FEATURE_VERSION,
        )

    @contextmanager
    def one_build(self) -> Iterator[str]:
        """Makes this thread's calls inside the block read the same build, whose id it gives.

        Keep it to one document or so: on PostgreSQL, publishing waits for it.
        """
        with self._knowledge() as knowledge:
            yield knowledge.build

    @property
    def overwrites(self) -> int:
        """Rises when a SQLite file is found changed in place. With the build, it keys a cache."""
        return self._store.overwrites

    def close(self) -> None:
        if self._owns_store:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens the knowledge base for itself, with an empty cache."""
        groups = [group.name for group in self._groups]
        return partial(type(self), groups=groups, cache_size=self._cache_size), (self._store,)

    def __repr__(self) -> str:
        return f"FeatureService({self._store.label!r})"

    def _chosen(self, groups: Iterable[str] | None) -> list[Group]:
        return self._groups if groups is None else choose_groups(groups)

    @contextmanager
    def _batch(
        self, mentions: Sequence[MentionLike], text: str | None, title: str | None
    ) -> Iterator[Batch]:
        records, document = as_mentions(mentions), as_document(text, title)
        stated = self._read_text(*document) if document else None
        pause = without_collecting() if len(records) >= _MANY_MENTIONS else nullcontext()
        with pause, self._knowledge() as knowledge:
            batch = Batch(records, knowledge, self._held.cache)
            if stated:
                believe(batch, stated)
            yield batch

    @contextmanager
    def _knowledge(self) -> Iterator[Knowledge]:
        if held := getattr(self._held, "knowledge", None):
            yield held
            return
        before = self._store.overwrites
        with self._store.read() as self._held.knowledge:
            try:
                self._held.cache = self._cache_of(self._held.knowledge.build, before)
                yield self._held.knowledge
            finally:
                self._held.knowledge = self._held.cache = None

    def _cache_of(self, build: str, overwrites: int) -> Cache:
        """Calls still under way on an earlier build keep its cache until they end.

        So do those that began before a file was overwritten, and may fill it with anything.
        """
        if overwrites != self._store.overwrites:
            return Cache(self._cache_size)
        with self._lock:
            if (build, overwrites) not in self._caches:
                self._caches = {(build, overwrites): Cache(self._cache_size)}
            return self._caches[build, overwrites]


def _of_pairs(
    groups: list[Group], batch: Batch, pairs: NDArray[np.intp]
) -> tuple[tuple[str, ...], NDArray[np.float32]]:
    names = tuple([feature.name for group in groups for feature in group.pair_features])
    values = _require_memory(len(pairs), len(names))
    loaded = [(group, group.load(batch)) for group in groups]
    for start in range(0, len(pairs), _BLOCK) if groups else ():
        rows = slice(start, start + _BLOCK)
        blocks = [group.of_pairs(data, pairs[rows]) for group, data in loaded]
        np.concatenate(blocks, axis=1, out=values[rows])
    return names, values


def _require_memory(rows: int, columns: int) -> NDArray[np.float32]:
    """Room for a result, which is filled a block at a time so that little more is needed."""
    size = 4 * rows * columns
    if size < _SURELY_FITS or size < _free_memory():
        with suppress(MemoryError):
            return np.empty((rows, columns), dtype=np.float32)
    raise InputError(
        f"the features of {rows:,} pairs take {size / 1e9:.1f} GB, which is more memory than is "
        "free. Name the pairs that you need in `pairs`, or fewer `groups`."
    )


def _free_memory() -> int:
    import psutil  # slow to import, and few calls are large enough to need it

    return psutil.virtual_memory().available


def _join(blocks: list[NDArray[np.float32]], rows: int) -> NDArray[np.float32]:
    return np.hstack([np.empty((rows, 0), dtype=np.float32), *blocks])


def _readings(batch: Batch) -> list[Reading]:
    ids = {term.id for lookup in batch.lookups for term in lookup.attested}
    spellings = batch.knowledge.spellings(ids)
    lookups = [batch.lookups[place] for place in batch.lookup_index]
    return [
        Reading(m.text, s.phrase.kind, s.phrase.head, tuple(spellings[t.id] for t in s.attested))
        for m, s in zip(batch.mentions, lookups, strict=True)
    ]
