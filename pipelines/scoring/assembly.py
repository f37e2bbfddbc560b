"""What the scoring steps work from, and what they hand to each other."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from extractors.base.terms import term_id
from kb.schema.relations import Relation
from kb.write.staging import Staging
from pipelines.config.settings import setting
from pipelines.config.thresholds import Thresholds
from pipelines.mining.counts import MergedCounts


@dataclass(frozen=True)
class Claims:
    """Facts that a source states outright, to be combined with the mined ones."""

    relation: Relation
    source: str
    pattern: str
    terms: np.ndarray  # term ids
    others: np.ndarray
    confidence: float | np.ndarray  # how often such a claim is right
    by_sense: bool = False  # true of one of the term's senses, which the corpus may not use


@dataclass(frozen=True)
class Resources:
    """Sources that are not mined."""

    wordnet: bool | None = setting(
        None, "true fails without WordNet, false leaves it out. Unset, it is used if found.", True
    )
    corrections: Sequence[str] = setting(
        (), "Tables of your own facts to add, block or override.", ["corrections.tsv"], path=True
    )
    vectors: str | None = setting(
        None,
        "Vectors in word2vec's format, used in place of the thesaurus's own.",
        "vectors.bin",
        path=True,
    )


@dataclass
class Assembly:
    counts: MergedCounts
    staging: Staging
    thresholds: Thresholds = field(default_factory=Thresholds)
    resources: Resources = field(default_factory=Resources)
    # Tables of kind, origin, target, count and source. One link may be in several of them.
    links: Callable[[], Iterator[pa.Table]] = lambda: iter(())
    link_count: int = 0  # in all those tables
    work_dir: str = ""  # scratch space that Beam's workers can reach
    run_beam: Callable[[Callable[[Any], Any]], None] | None = None  # takes a graph's builder
    cores: int = 1  # that scoring may use
    warn: Callable[[str], None] = print
    # Told of tables that no later step writes, which may then be loaded while scoring goes on.
    finished: Callable[[Iterable[str]], None] = lambda tables: None
    claims: list[Claims] = field(default_factory=list)
    credits: dict[str, Mapping[str, str]] = field(default_factory=dict)  # sources added by steps
    outside_terms: list[pa.Table] = field(default_factory=list)

    @property
    def scratch(self) -> Path:
        """A local folder that lives as long as the staged tables."""
        return self.staging.folder

    def add_terms(self, spellings: Sequence[str], is_name: bool | Sequence[bool]) -> np.ndarray:
        """The ids of terms that may not be in the corpus, whose spellings are now known."""
        flags = np.broadcast_to(np.asarray(is_name, dtype=bool), len(spellings))
        ids = np.fromiter(map(term_id, spellings, flags.tolist()), np.int64, len(spellings))
        self.outside_terms.append(
            pa.table({"id": ids, "spelling": pa.array(spellings, pa.string()), "is_name": flags})
        )
        return ids
