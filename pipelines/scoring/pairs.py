"""Rows of evidence, grouped by their pairs of terms, and how far each pattern is trusted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
import pyarrow as pa

from extractors.miners import definitions, parts, roles
from extractors.patterns import hypernym_patterns
from extractors.patterns.marks import BY_HEAD, DOUBTFUL, FAR, UNLIKELY, base_pattern

ROWS = pa.schema(
    {
        **dict.fromkeys(("term", "other", "count", "sentence"), pa.int64()),
        "origin": pa.int32(),
    }
)

_DISCOUNTS = {BY_HEAD: 0.6, FAR: 0.55, DOUBTFUL: 0.8, UNLIKELY: 0.5}
_UNLISTED = 0.3
_RELIABILITY = {
    pattern.name: pattern.reliability
    for patterns in (hypernym_patterns.PATTERNS, *parts.PATTERNS.values())
    for pattern in patterns
} | {**parts.OTHER_PATTERNS, definitions.PATTERN: definitions.RELIABILITY}


class Origins:
    """Numbers every (source, pattern) of a build."""

    def __init__(self, origins: Iterable[tuple[str, str]]) -> None:
        ordered = sorted({(source, pattern) for source, pattern in origins})
        ordered.sort(key=lambda origin: origin[1] in roles.PATTERNS)  # so they renumber no other
        self._numbers = {origin: number for number, origin in enumerate(ordered)}
        self.sources = [source for source, _ in ordered]
        self.patterns = [pattern for _, pattern in ordered]
        # A pattern counts once, in however many sources it is seen.
        families = [base_pattern(pattern) for pattern in self.patterns]
        self.family = np.unique(families, return_inverse=True)[1].astype(np.int64)

    def label(self, counts: pa.Table) -> pa.Table:
        """Rows with a source and a pattern, as `ROWS`."""
        if not counts.num_rows:
            return ROWS.empty_table()
        source, pattern = (
            counts[name].combine_chunks().dictionary_encode() for name in ("source", "pattern")
        )
        patterns = pattern.dictionary.to_pylist()
        grid = [
            [self._numbers.get((s, p), -1) for p in patterns] for s in source.dictionary.to_pylist()
        ]
        origin = np.array(grid, np.int32)[source.indices.to_numpy(), pattern.indices.to_numpy()]
        return counts.append_column("origin", pa.array(origin)).select(ROWS.names)


class PairEvidence:
    """`rows` are sorted by term and other."""

    def __init__(self, rows: pa.Table) -> None:
        self.rows = rows
        terms, others = rows["term"].to_numpy(), rows["other"].to_numpy()
        opens = (np.diff(terms, prepend=-1) != 0) | (np.diff(others, prepend=-1) != 0)
        self.term, self.other = terms[opens], others[opens]
        self.of_row = np.cumsum(opens) - 1
        self.origin = rows["origin"].to_numpy()
        self.row_counts = rows["count"].to_numpy()

    def __len__(self) -> int:
        return len(self.term)

    def sum(self, of_rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_row, weights=of_rows, minlength=len(self))

    @cached_property
    def count(self) -> np.ndarray:
        return self.sum(self.row_counts)

    def distinct(self, of_rows: np.ndarray) -> np.ndarray:
        """How many different small numbers each pair's rows have."""
        base = of_rows.max(initial=0) + 1
        keys = np.sort(self.of_row * base + of_rows)
        return np.bincount(keys[np.diff(keys, prepend=-1) > 0] // base, minlength=len(self))

    def over_term(self, values: np.ndarray) -> np.ndarray:
        """For each pair, the sum over all the pairs of its term."""
        term = np.cumsum(np.diff(self.term, prepend=-1) != 0) - 1
        return np.bincount(term, weights=values)[term]

    def expected(self, others: "TermTotals", terms: "TermTotals | None" = None) -> np.ndarray:
        """Each pair's count by chance. `terms` is needed if some of a term's pairs are not here."""
        of_term = terms[self.term] if terms else self.over_term(self.count)
        return of_term * others[self.other] / max(others.sums.sum(), 1)


@dataclass(frozen=True)
class TermTotals:
    """A sum for each of some terms."""

    ids: np.ndarray  # sorted
    sums: np.ndarray

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        if not len(self.ids):
            return np.zeros(len(ids))
        rows = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return self.sums[rows] * (self.ids[rows] == ids)


def reliabilities(patterns: list[str]) -> np.ndarray:
    return np.array(
        [
            _RELIABILITY.get(base_pattern(pattern), _UNLISTED)
            * prod(discount for mark, discount in _DISCOUNTS.items() if mark in pattern)
            for pattern in patterns
        ]
    )


def support(reliability: np.ndarray, count: np.ndarray) -> np.ndarray:
    """Evidence that adds up. Repeats of a pattern count ever less, since its errors repeat too."""
    return -np.log1p(-reliability) * np.log2(1 + count)
