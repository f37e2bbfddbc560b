"""What an annotated corpus teaches by counting, after Ng (2007).

For a key, such as a head word or a pair of them, a table holds how often it was seen and how often
it was anaphoric, coreferent and so on. Keys are hashes, so a model holds no text of its corpus.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.learning.boosting import Columns

Keys = NDArray[np.int64]
# For each table, the keys met in one document and whether each was a hit.
Observations = Mapping[str, tuple[Keys, NDArray[Any]]]

_PRIOR_WEIGHT = 2.0


@lru_cache(maxsize=1 << 16)
def key_of(text: str) -> int:
    """0 for the empty string, which matches nothing."""
    return crc32(text.encode("utf-8", "replace"))


def joint(first: Keys, second: Keys) -> Keys:
    return (first * 1_000_003 + second) & 0xFFFF_FFFF_FF


@dataclass(frozen=True)
class _Table:
    keys: Keys
    seen: NDArray[np.float64]
    hits: NDArray[np.float64]
    prior: float


class Counts:
    def __init__(self, tables: dict[str, _Table]) -> None:
        self._tables = tables

    @classmethod
    def fit(cls, documents: Iterable[Observations]) -> "Counts":
        """A key met n times in one document weighs √n, so that no topic passes for a rule."""
        parts: dict[str, list[tuple[Keys, NDArray[Any], NDArray[Any]]]] = {}
        for observations in documents:
            for name, (keys, hits) in observations.items():
                distinct, which, times = np.unique(keys, return_inverse=True, return_counts=True)
                weight = np.sqrt(times)
                weighted_hits = np.bincount(which, hits, len(distinct)) / weight
                parts.setdefault(name, []).append((distinct, weight, weighted_hits))
        return cls(
            {name: _merge(*map(np.concatenate, zip(*p, strict=True))) for name, p in parts.items()}
        )

    def rates(self, keys: Mapping[str, Keys]) -> Columns:
        """For each table named, the smoothed share of hits. An unseen key is unknown."""
        columns = {}
        for name, wanted in keys.items():
            rate = np.full(len(wanted), np.nan, dtype=np.float32)
            table = self._tables.get(name)
            if table is not None and len(table.keys):
                at = np.searchsorted(table.keys, wanted).clip(max=len(table.keys) - 1)
                found = table.keys[at] == wanted
                hits = table.hits[at[found]] + _PRIOR_WEIGHT * table.prior
                rate[found] = hits / (table.seen[at[found]] + _PRIOR_WEIGHT)
            columns[f"taught_{name}"] = rate
        return columns

    def to_json(self) -> dict[str, Any]:
        return {
            name: {
                "key_steps": np.diff(table.keys, prepend=0).tolist(),
                "seen": table.seen.tolist(),
                "hits": table.hits.tolist(),
                "prior": table.prior,
            }
            for name, table in self._tables.items()
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Counts":
        return cls(
            {
                name: _Table(
                    np.cumsum(table["key_steps"], dtype=np.int64),
                    np.array(table["seen"], dtype=np.float64),
                    np.array(table["hits"], dtype=np.float64),
                    float(table["prior"]),
                )
                for name, table in stored.items()
            }
        )


def _merge(keys: Keys, seen: NDArray[Any], hits: NDArray[Any]) -> _Table:
    distinct, which = np.unique(keys, return_inverse=True)
    seen, hits = (np.bincount(which, values).astype(np.float64) for values in (seen, hits))
    prior = float(hits.sum() / max(seen.sum(), 1))
    # A key that was met once or twice and never hit says little, and most keys are such.
    kept = (hits > 0) | (seen * max(prior, 0.15) >= 0.5)
    return _Table(distinct[kept], seen[kept].round(1), hits[kept].round(1), prior)
