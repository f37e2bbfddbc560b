"""The frequent terms: those that get vectors and neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import term_id
from pipelines.mining.counts import MergedCounts
from pipelines.scoring.matrices import positions


@dataclass(frozen=True)
class Vocabulary:
    table: pa.Table  # id, spelling, is_name and count, sorted by id
    uses: int  # of all terms, frequent or not: the size of the corpus

    @classmethod
    def most_frequent(cls, counts: MergedCounts, size: int) -> "Vocabulary":
        order = [("count", "descending"), ("id", "ascending")]
        kept, uses = counts.term_partition(0).slice(0, 0), 0
        for partition in range(counts.partitions):
            terms = counts.term_partition(partition)
            uses += int(terms["count"].to_numpy().sum())
            kept = pa.concat_tables([kept, terms.filter(pc.field("count") >= 2)])
            kept = kept.sort_by(order).slice(0, size)
        return cls(kept.sort_by("id").combine_chunks(), uses)

    def __len__(self) -> int:
        return self.table.num_rows

    @cached_property
    def ids(self) -> np.ndarray:
        return self.table["id"].to_numpy()

    @cached_property
    def counts(self) -> np.ndarray:
        return self.table["count"].to_numpy()

    @cached_property
    def is_name(self) -> np.ndarray:
        return self.table["is_name"].to_numpy()

    @cached_property
    def spellings(self) -> list[str]:
        return self.table["spelling"].to_pylist()

    @cached_property
    def heads(self) -> np.ndarray:
        """The row of each common term's last word: "tree" for "cherry tree". Else its own row."""
        last_words = [term_id(spelling.rpartition(" ")[2], False) for spelling in self.spellings]
        rows = self.rows(np.array(last_words, dtype=np.int64))
        return np.where((rows < 0) | self.is_name, np.arange(len(self)), rows)

    def among_most_frequent(self, size: int) -> np.ndarray:
        """A mask of the rows. A size of 0 takes them all."""
        mask = np.zeros(len(self), dtype=bool)
        mask[np.argsort(-self.counts, kind="stable")[: size or None]] = True
        return mask

    def rows(self, ids: np.ndarray | pa.ChunkedArray) -> np.ndarray:
        """Each term's row, or -1."""
        return positions(self.ids, np.asarray(ids))

    def rows_of_words(self, words: list[str]) -> np.ndarray:
        rows = self.rows(np.array([term_id(word, False) for word in words], dtype=np.int64))
        return rows[rows >= 0]
