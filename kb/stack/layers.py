"""One layer over all that lies below it, which may be a stack itself."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from kb.manifest import Manifest
from kb.read.corrections import Corrections
from kb.read.knowledge import Ids, Knowledge
from kb.stack.senses import UpperSense, upper_senses

K = TypeVar("K")
V = TypeVar("V")

# What is left of a base's confidences and priors for a name that means something else above.
DISPLACED = 0.05
# Words, below which a layer's statistics are mostly chance. What its sentences state still counts.
SMALL_LAYER = 1_000_000
_REMEMBERED = 500_000  # terms


@dataclass
class Memo:
    """What holds for as long as no layer is rebuilt. Threads share it."""

    manifest: Manifest
    corrections: Corrections
    senses: dict[int, UpperSense | None] = field(default_factory=dict)


class Layers:
    """The upper layer decides what a name means. The larger side, which is nearly always the
    lower, decides what only a great deal of text can tell."""

    def __init__(self, upper: Knowledge, lower: Knowledge, memo: Memo) -> None:
        self.manifest, self.build = memo.manifest, memo.manifest.build
        self._upper, self._lower, self._memo = upper, lower, memo
        self._corrections = memo.corrections
        is_larger = upper.manifest.words > lower.manifest.words
        self._larger, self._smaller = (upper, lower) if is_larger else (lower, upper)
        self._is_small = self._smaller.manifest.words < SMALL_LAYER

    def own_names(self, ids: Ids) -> list[int]:
        ids = list(ids)
        return sorted(self._displaced(ids).union(self._lower.own_names(ids)))

    def _senses(self, ids: Ids) -> dict[int, UpperSense]:
        known = self._memo.senses
        if len(known) > _REMEMBERED:  # a new dict, as other threads may be reading this one
            known = self._memo.senses = {}
        ids = list(ids)
        if missing := {id for id in ids if id not in known}:
            found = upper_senses(self._upper, self._lower, self._corrections, missing)
            known.update(dict.fromkeys(missing) | found)
        return {id: sense for id in ids if (sense := known[id])}

    def _displaced(self, ids: Ids) -> set[int]:
        """The names whose sense in the upper layer is not the one below."""
        return {id for id, sense in self._senses(ids).items() if sense.displaces}

    def _having(self, table: str) -> list[Knowledge]:
        """The sides, upper first, that have rows in a table. The other need not be asked."""
        return [side for side in (self._upper, self._lower) if side.manifest.tables.get(table)]


def merged(parts: Iterable[Mapping[K, V]], join: Callable[[V, V], V]) -> dict[K, V]:
    """`join` is given the earlier part's value, and then the later one's."""
    found: dict[K, V] = {}
    for part in parts:
        joined = {key: join(found[key], part[key]) for key in found.keys() & part.keys()}
        found = {**found, **part, **joined}
    return found
