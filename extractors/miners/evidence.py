"""Collects what the extractors see in one batch, and counts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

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
        lexicon = self._analysis.lexicon
        ids = np.fromiter(map(term_id, lexicon.spellings, lexicon.is_name), np.int64, len(lexicon))
        used = np.zeros(len(lexicon), dtype=bool)
        grouped: dict[tuple[str, str], list[pa.Table]] = {}
        for seen in self._observations:
            used[seen.terms] = True
            if seen.others is not None:
                used[seen.others] = True
            grouped.setdefault((seen.relation, seen.pattern), []).append(self._rows(seen, ids))
        counts = {label: _combine(pa.concat_tables(rows)) for label, rows in grouped.items()}
        words = sum(len(document.text.split()) for document in self._analysis.documents)
        return BatchCounts(counts, self._terms(ids, used), self._examples(counts), words)

    def _rows(self, seen: Observations, ids: Indices) -> pa.Table:
        size = len(seen.terms)
        examples = np.full(size, NO_SENTENCE)
        if seen.sentences is not None:
            candidates = self._sentence_ids[seen.sentences]
            examples = np.where(candidates % seen.example_one_in == 0, candidates, NO_SENTENCE)
        others = np.full(size, NO_TERM) if seen.others is None else ids[seen.others]
        return pa.table({"term": ids[seen.terms], "other": others, "sentence": examples})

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

    def _terms(self, ids: Indices, used: np.ndarray) -> pa.Table:
        """Uses of each term as a noun phrase or its head, or as a verb or adjective."""
        analysis, phrases = self._analysis, self._analysis.phrases
        predicates = analysis.has_tag("JJ", "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
        heads = phrases.head_term[phrases.head_term != phrases.term]
        uses = np.concatenate([phrases.term, heads, analysis.lemma[predicates]])
        counts = np.bincount(uses, minlength=len(ids))
        table = pa.table(
            {
                "id": ids,
                "spelling": pa.array(analysis.lexicon.spellings, pa.string()),
                "is_name": pa.array(analysis.lexicon.is_name, pa.bool_()),
                "count": counts,
            }
        )
        return table.filter(used | (counts > 0))

    def _examples(self, counts: dict[tuple[str, str], pa.Table]) -> pa.Table:
        analysis = self._analysis
        wanted = [table["sentence"].to_numpy() for table in counts.values()]
        chosen = np.concatenate([np.empty(0, np.int64), *(w[w != NO_SENTENCE] for w in wanted)])
        ids, first = np.unique(self._sentence_ids, return_index=True)
        keep = np.isin(ids, chosen)
        rows = first[keep].tolist()
        documents = [analysis.documents[d] for d in analysis.sentence_document[rows].tolist()]
        return pa.table(
            {
                "id": ids[keep],
                "text": pa.array([analysis.sentences[row] for row in rows], pa.string()),
                "document": pa.array([d.title or d.id for d in documents], pa.string()),
            }
        )


def _combine(rows: pa.Table) -> pa.Table:
    grouped = rows.group_by(["term", "other"], use_threads=False)
    combined = grouped.aggregate([([], "count_all"), ("sentence", "min")])
    return combined.rename_columns(["term", "other", "count", "sentence"])
