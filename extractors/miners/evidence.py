"""Collects what the extractors see in one batch, and counts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa

from extractors.analyser.analysis import Analysis, Indices
from extractors.base.terms import stable_hash, term_id

NO_TERM = 0  # the `other` of an observation about one term
NO_SENTENCE = np.iinfo(np.int64).max  # above every id, so that `min` passes over it
_LENGTH_CLASSES = (160, 260, 400)
_LONGEST_EXAMPLE = 600


@dataclass(frozen=True)
class Observations:
    """Matches of one pattern. Terms are numbers in the batch's lexicon."""

    relation: str
    pattern: str
    terms: Indices
    others: Indices | None
    sentences: Indices | None
    example_one_in: int


@dataclass(frozen=True)
class BatchCounts:
    """A batch's counts, with terms and sentences under their stable ids."""

    counts: dict[tuple[str, str], pa.Table]  # (relation, pattern): term, other, count, sentence
    terms: pa.Table  # id, spelling, is_name, count
    sentences: pa.Table  # id, text, document
    words: int


class Collector:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._observations: list[Observations] = []

    def __iter__(self) -> Iterator[Observations]:
        return iter(self._observations)

    def add(
        self,
        relation: str,
        pattern: str,
        terms: Indices,
        others: Indices | None = None,
        sentences: Indices | None = None,
        example_one_in: int = 1,
    ) -> None:
        """Count one observation for each position of the arrays.

        With `sentences`, each fact keeps an example. A pattern that matches most sentences would
        so copy the corpus: it sets `example_one_in`, and only that share may serve as examples.
        """
        if len(terms):
            self._observations.append(
                Observations(relation, pattern, terms, others, sentences, example_one_in)
            )

    def count(self) -> BatchCounts:
        grouped: dict[tuple[str, str], list[Observations]] = {}
        for seen in self._observations:
            grouped.setdefault((seen.relation, seen.pattern), []).append(seen)
        numbers, terms = self._terms()
        # Spellings that differ in case share an id. Ranks sort as ids do, and two fit one number.
        ids, ranks = np.unique(np.append(terms["id"], NO_TERM), return_inverse=True)
        rank = np.zeros(len(self._analysis.lexicon), np.int64)
        rank[numbers] = ranks[:-1]
        counts = {label: self._sum(seen, rank, ids) for label, seen in grouped.items()}
        return BatchCounts(counts, terms, self._examples(counts), self._analysis.running_words)

    def _sum(self, observations: list[Observations], rank: Indices, ids: Indices) -> pa.Table:
        """`NO_TERM`, being the least of the ids, has rank 0."""
        keys = np.concatenate(
            [
                rank[seen.terms] << 32 | (0 if seen.others is None else rank[seen.others])
                for seen in observations
            ]
        )
        examples = np.concatenate(list(map(self._examples_of, observations)))
        order = np.argsort(keys)
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return pa.table(
            {
                "term": ids[keys[starts] >> 32],
                "other": ids[keys[starts] & 0xFFFFFFFF],
                "count": np.diff(starts, append=len(keys)),
                "sentence": np.minimum.reduceat(examples[order], starts),
            }
        )

    def _examples_of(self, seen: Observations) -> Indices:
        if seen.sentences is None:
            return np.full(len(seen.terms), NO_SENTENCE)
        candidates = self._sentence_ids[seen.sentences]
        return np.where(candidates % seen.example_one_in == 0, candidates, NO_SENTENCE)

    @cached_property
    def _sentence_ids(self) -> Indices:
        """Hashes, with a length class in the top bits.

        A fact's example is its lowest id: a short sentence, and the same one in any order of work.
        """
        analysis = self._analysis
        hashes = np.fromiter(map(stable_hash, analysis.sentences), np.int64)
        lengths = np.fromiter(map(len, analysis.sentences), np.int64, len(hashes))
        ids = np.searchsorted(_LENGTH_CLASSES, lengths) << 61 | hashes >> 2
        return np.where(lengths <= _LONGEST_EXAMPLE, ids, NO_SENTENCE)

    def _terms(self) -> tuple[Indices, pa.Table]:
        """The lexicon's entries that matter, and their uses as phrases, heads and predicates."""
        analysis, phrases, lexicon = self._analysis, self._analysis.phrases, self._analysis.lexicon
        predicates = analysis.has_tag("JJ", "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
        heads = phrases.head_term[phrases.head_term != phrases.term]
        uses = np.concatenate([phrases.term, heads, analysis.lemma[predicates]])
        counts = np.bincount(uses, minlength=len(lexicon))
        wanted = counts > 0
        for seen in self._observations:
            wanted[seen.terms] = True
            if seen.others is not None:
                wanted[seen.others] = True
        spellings = list(compress(lexicon.spellings, wanted.tolist()))
        is_name = np.array(lexicon.is_name, bool)[wanted]
        table = {
            "id": np.fromiter(map(term_id, spellings, is_name.tolist()), np.int64, len(spellings)),
            "spelling": pa.array(spellings, pa.string()),
            "is_name": is_name,
            "count": counts[wanted],
        }
        return np.flatnonzero(wanted), pa.table(table)

    def _examples(self, counts: dict[tuple[str, str], pa.Table]) -> pa.Table:
        analysis = self._analysis
        wanted = [table["sentence"].to_numpy() for table in counts.values()]
        chosen = np.concatenate([np.empty(0, np.int64), *(w[w != NO_SENTENCE] for w in wanted)])
        ids, first = np.unique(self._sentence_ids, return_index=True)
        keep = np.zeros(len(ids), dtype=bool)
        keep[np.searchsorted(ids, chosen)] = True
        rows = first[keep].tolist()
        documents = [analysis.documents[d] for d in analysis.sentence_document[rows].tolist()]
        return pa.table(
            {
                "id": ids[keep],
                "text": pa.array([analysis.sentences[row] for row in rows], pa.string()),
                "document": pa.array([d.title or d.id for d in documents], pa.string()),
            }
        )
