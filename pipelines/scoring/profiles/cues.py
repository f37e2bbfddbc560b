"""What the patterns saw of each term, and how likely that is for each semantic class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.miners import animacy, gender
from kb.schema.profiles import CLASSES, GENDERS
from pipelines.mining.counts import MergedCounts
from pipelines.scoring.matrices import positions

RELATIONS = (gender.RELATION, animacy.RELATION)

# What one match is worth, by how often the pattern's pronoun does belong to the phrase.
_WORTH = {
    "own article": 4.0,
    "honorific": 2.0,
    "kinship": 1.5,
    "reflexive": 1.5,
    "possessive": 1.0,
    "nominative": 0.6,
    "next sentence": 0.6,
    "conjunction": 0.4,
    "nearby": 0.4,
}
# Matches in 10,000 uses of a term, by its class. `training/fit_cue_rates.py` measures them over
# Wikipedia, and docs/profiles.md says how far these differ from it. Columns follow `CLASSES`:
#            person  org.  animal place  time  event  thing  abstraction
NOUN_RATES = {
    "he or she": (35, 8, 10, 3, 7, 7, 5, 6),
    "it": (6, 40, 70, 30, 12, 16, 48, 21),
    "they": (5, 20, 24, 3, 3, 3, 4, 3),
    "who": (180, 20, 20, 1.3, 1.3, 1.3, 1.5, 1.5),
    "which": (9, 57, 82, 40, 22, 50, 80, 50),
    "where": (2, 16, 6, 57, 11, 22, 22, 11),
    "when": (6, 6, 6, 7, 43, 25, 10, 10),
    "speaks": (36, 11, 3, 1, 2, 1, 2, 3),
    "lives": (10, 5, 90, 1, 2, 0.5, 1.5, 0.5),
    "happens": (8, 20, 7, 5, 21, 47, 8, 17),
    "during": (2, 15, 1, 3, 480, 120, 2, 25),
}
NAME_RATES = {
    "he or she": (1500, 70, 400, 60, 45, 80, 130, 80),
    "it": (70, 190, 250, 230, 140, 80, 400, 180),
    "they": (27, 100, 300, 16, 7, 12, 32, 23),
    "who": (110, 18, 29, 7, 3, 5, 8, 9),
    "which": (10, 37, 69, 30, 12, 51, 56, 53),
    "where": (5, 17, 15, 92, 7, 59, 65, 17),
    "when": (6, 6, 5, 6, 15, 25, 6, 10),
    "speaks": (190, 34, 39, 5, 3, 3, 16, 22),
    "lives": (65, 3, 11, 2, 1, 1, 6, 3),
    "happens": (33, 28, 17, 6, 17, 40, 11, 17),
    "during": (2, 10, 1, 2, 250, 400, 2, 30),
    "in": (150, 620, 370, 2600, 1500, 1700, 920, 980),
    "the": (340, 5000, 1400, 1500, 1400, 4500, 3900, 2800),
}
_ANIMACY_CUES = tuple(NAME_RATES)[3:]
_SHAPE = 1.0  # of the gamma distribution of a term's own rate around its class's
_MOST = 3.0  # that one kind of cue can count against a class, in natural logarithms


@dataclass(frozen=True)
class Cues:
    """A row for each term."""

    pronouns: np.ndarray  # counts, by `GENDERS`
    weighted: np.ndarray  # the same, by their patterns' worth
    animacy: np.ndarray  # counts, by `_ANIMACY_CUES`
    is_name: np.ndarray
    uses: np.ndarray

    @classmethod
    def of(cls, terms: pa.Table, rows: pa.Table) -> "Cues":
        """`rows` come from `read_cues`. Those of other terms are passed over."""
        row = positions(terms["id"].to_numpy(), rows["term"].to_numpy())
        rows, row = rows.filter(row >= 0), row[row >= 0]
        labels = rows["pattern"].combine_chunks().dictionary_encode()
        names = [label.split(":") for label in labels.dictionary.to_pylist()]
        label, count = labels.indices.to_numpy(), rows["count"].to_numpy()
        columns = (*GENDERS, *_ANIMACY_CUES)
        column = np.array([columns.index(v if v in GENDERS else p) for p, v in names], int)
        worth = np.array([_WORTH.get(pattern, 0) for pattern, _ in names])

        def total(weights: np.ndarray) -> np.ndarray:
            cells = row.astype(np.int64) * len(columns) + column[label]
            sums = np.bincount(cells, weights, terms.num_rows * len(columns))
            return sums.reshape(-1, len(columns)).astype(np.float32)

        pronouns, others = np.hsplit(total(count), [len(GENDERS)])
        weighted = total(count * worth[label])[:, : len(GENDERS)]
        return cls(
            pronouns, weighted, others, terms["is_name"].to_numpy(), terms["count"].to_numpy()
        )

    @cached_property
    def seen(self) -> np.ndarray:
        return self.telling | (self.animacy.sum(axis=1) > 0)

    @cached_property
    def telling(self) -> np.ndarray:
        """Which terms have more than an article or an "in"."""
        return self.pronouns.sum(axis=1) + self.animacy[:, :-2].sum(axis=1) > 0

    @property
    def counts(self) -> np.ndarray:
        """A column for each row of `NAME_RATES`."""
        personal = self.weighted[:, :2].sum(axis=1)
        return np.column_stack([personal, self.weighted[:, 2:], self.animacy])

    @cached_property
    def log_likelihood(self) -> np.ndarray:
        """A column for each class. A term's matches come in bursts, so are negative binomial."""
        counts = self.counts
        total = np.zeros((len(counts), len(CLASSES)), np.float32)
        for rows, rates in ((self.is_name, NAME_RATES), (~self.is_name, NOUN_RATES)):
            # All terms that are used equally often expect the same.
            uses, which = np.unique(np.maximum(self.uses[rows], 1), return_inverse=True)
            # A row for each class, since NumPy is slow along an axis of eight.
            sums, own_uses = np.zeros((len(CLASSES), len(which)), np.float32), self.uses[rows]
            for seen, rate in zip(counts[rows].T.copy(), rates.values(), strict=False):
                expected = np.outer(rate, uses).astype(np.float32) / 10_000
                each = np.log(expected / (expected + _SHAPE)).take(which, axis=1)
                fit = seen * each - (_SHAPE * np.log1p(expected / _SHAPE)).take(which, axis=1)
                most = _MOST * (1 + (seen > own_uses))  # an article of its own
                sums += np.maximum(fit - fit.max(axis=0), -most)
            total[rows] = sums.T
        return total


def read_cues(counts: MergedCounts, partition: int) -> pa.Table:
    """Columns term, count, sentence, pattern and source."""
    rows = pa.concat_tables(counts.read_partition(name, partition) for name in RELATIONS)
    texts = {name: pc.cast(rows[name], pa.string()) for name in ("pattern", "source")}
    return pa.table({name: rows[name] for name in ("term", "count", "sentence")} | texts)
