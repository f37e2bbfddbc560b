"""Joins mined counts, outright claims and corrections into facts, a partition at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.miners.evidence import NO_SENTENCE
from kb.read.corrections import Corrections
from kb.read.records import CorrectionRow
from kb.schema.relations import REFERRED_FLOOR, ROLE_PAIRS, Relation
from pipelines.config.model import Thresholds
from pipelines.scoring.confidence import JUDGED, beyond_chance, corpus_agreement, judge
from pipelines.scoring.matrices import rank_within
from pipelines.scoring.pairs import ROWS, Origins, PairEvidence, TermTotals
from pipelines.scoring.referred import judge_references
from pipelines.scoring.semantics import Semantics
from pipelines.steps.task import Task

# In a corpus of more uses than this, a pair seen once is chance unless a pattern states it.
_SMALL_CORPUS = 200_000
_NOT_MINED = -1.0
_SURE_PART = 0.85


def score_facts(task: Task) -> None:
    scorers, terms = task.shared(_load_scorers), task.counts.term_partition(task.number)
    claims = task.earlier.partition("claims", task.number)
    scored = (scorer.score(task, terms, claims) for scorer in scorers)
    for table, parts in zip(("facts", "evidence"), zip(*scored, strict=True), strict=True):
        # The sort is stable, so relations and others stay in order within a term.
        task.stage(table, pa.concat_tables(parts).sort_by("term"))
    if task.number == 0:
        origins = scorers[0].origins
        ids = np.arange(len(origins.sources))
        task.stage("origins", {"id": ids, "source": origins.sources, "pattern": origins.patterns})


def _mined(task: Task, relation: Relation) -> pa.Table:
    if relation != Relation.ASSOCIATED:
        return task.counts.read_partition(relation.name.lower(), task.number)
    return next(iter(task.earlier.partition("associations", task.number)), ROWS.empty_table())


def _load_scorers(task: Task) -> list["_FactScorer"]:
    results = task.earlier
    rows = results.read("corrections").drop_columns("id").to_pylist()
    corrections = Corrections(CorrectionRow(**row) for row in rows)
    origins = Origins(results.notes("origins"))
    shared = (task.thresholds, Semantics.load(results), origins, corrections)
    saved, scorers = results.arrays("totals"), []
    for relation in Relation:
        totals = TermTotals(*(saved[f"{relation.name.lower()} {n}"] for n in ("ids", "sums")))
        scorers.append(_FactScorer(relation, totals, *shared))
    return scorers


@dataclass(frozen=True)
class _FactScorer:
    relation: Relation
    other_totals: TermTotals
    thresholds: Thresholds
    semantics: Semantics
    origins: Origins
    corrections: Corrections

    def score(
        self, task: Task, terms: pa.Table, claims: Sequence[pa.Table]
    ) -> tuple[pa.Table, pa.Table]:
        """One partition's rows for `facts` and for `evidence`."""
        mined = PairEvidence(self.origins.label(_mined(task, self.relation)))
        # Only a term's strongest associations are here, but their totals are the same both ways.
        term_totals = self.other_totals if self.relation == Relation.ASSOCIATED else None
        expected = mined.expected(self.other_totals, term_totals)
        wanted = self._frequent_enough(mined, terms)
        if self.relation in JUDGED:
            confidence = judge(self.relation, mined, expected, self.origins, self.semantics)
        elif self.relation == Relation.REFERRED:
            confidence = judge_references(task, mined, self.origins, self.semantics)
            wanted &= confidence >= min(self.thresholds.min_confidence, REFERRED_FLOOR)
        else:
            confidence = beyond_chance(mined.count, expected)
            floor = 1 if self.semantics.vocabulary.uses < _SMALL_CORPUS else 2
            wanted &= (mined.count >= floor) & (confidence > 0)
        # A judged confidence rests on vectors, whose last digits vary between machines. So it
        # decides what is kept only if the user asks for that.
        thresholds = self.thresholds
        is_judged = self.relation in (*JUDGED, Relation.REFERRED)
        by_count = is_judged and not thresholds.min_confidence
        strength = (mined.count if by_count else confidence) * wanted
        if self.relation in ROLE_PAIRS:  # a common verb's surest partners are too rare to be met
            strength = (mined.count - expected) * wanted
        is_best = rank_within(mined.term, strength) < thresholds.facts_per_term
        if self.relation == Relation.PART and not by_count:
            is_best |= confidence >= _SURE_PART  # the limit is on the part, and many have a tail
        wanted &= is_best
        ppmi = np.log(np.maximum(mined.count / expected, 1))
        rows = mined.rows.append_column(
            "confidence", pa.array(confidence[mined.of_row], pa.float64())
        )
        rows = rows.append_column("ppmi", pa.array(ppmi[mined.of_row])).filter(wanted[mined.of_row])
        relation = int(self.relation)  # each table of claims is of one relation
        stated = (table for table in claims if table["relation"][:1].to_pylist() == [relation])
        return self._combine(pa.concat_tables([rows, *map(self._claimed, stated)]))

    def _frequent_enough(self, pairs: PairEvidence, terms: pa.Table) -> np.ndarray:
        thresholds = self.thresholds
        floors = np.where(terms["is_name"], thresholds.min_name_count, thresholds.min_term_count)
        enough = (terms["count"].to_numpy() >= floors) | (floors <= 1)
        wanted = enough[np.searchsorted(terms["id"].to_numpy(), pairs.term)]
        wanted &= pairs.term != pairs.other
        if thresholds.min_term_count > 1:
            wanted &= self.semantics.vocabulary.rows(pairs.other) >= 0
        return wanted

    def _allowed(self, terms: np.ndarray, others: np.ndarray) -> np.ndarray:
        allowed = np.ones(len(terms), dtype=bool)
        concerned = np.array(list(self.corrections.denying([self.relation])), dtype=np.int64)
        for row in np.flatnonzero(np.isin(terms, concerned)):
            pair = int(terms[row]), int(others[row])
            allowed[row] = not self.corrections.denies(self.relation, *pair)
        return allowed

    def _claimed(self, claims: pa.Table) -> pa.Table:
        claims = claims.filter(pc.not_equal(claims["term"], claims["other"]))
        size, confidence = claims.num_rows, claims["confidence"].to_numpy().copy()
        by_sense = claims["by_sense"].to_numpy()
        if self.relation == Relation.HYPERNYM and by_sense.any():
            terms, others = (claims[name].to_numpy()[by_sense] for name in ("term", "other"))
            confidence[by_sense] *= corpus_agreement(terms, others, self.semantics)
        claims = claims.append_column("count", pa.array(np.ones(size, np.int64)))
        claims = claims.append_column("sentence", pa.array(np.full(size, NO_SENTENCE)))
        rows = self.origins.label(claims)
        rows = rows.append_column("confidence", pa.array(confidence.astype(float)))
        return rows.append_column("ppmi", pa.array(np.full(size, _NOT_MINED)))

    def _combine(self, rows: pa.Table) -> tuple[pa.Table, pa.Table]:
        """A noisy-or of the text and each claim: a fact is wrong only if all of them are."""
        key = ["term", "other", "origin"]
        merged = {"count": "sum", "sentence": "min", "confidence": "max", "ppmi": "max"}
        rows = rows.group_by(key, use_threads=False).aggregate(list(merged.items()))
        rows = rows.rename_columns([*key, *merged]).sort_by([(name, "ascending") for name in key])
        pairs = PairEvidence(rows)
        is_mined = rows["ppmi"].to_numpy() != _NOT_MINED
        mined_rows = np.maximum(pairs.sum(is_mined), 1)
        doubt = np.log(np.maximum(1 - rows["confidence"].to_numpy(), 1e-9))
        confidence = 1 - np.exp(
            pairs.sum(doubt * ~is_mined) + pairs.sum(doubt * is_mined) / mined_rows
        )
        ppmi = pairs.sum(rows["ppmi"].to_numpy() * is_mined) / mined_rows

        keep = self._allowed(pairs.term, pairs.other)
        if self.relation in JUDGED:
            keep &= confidence >= self.thresholds.min_confidence
        facts = pa.table(
            {
                "term": pairs.term,
                "relation": np.full(len(pairs), self.relation, np.int16),
                "other": pairs.other,
                "count": pairs.sum(pairs.row_counts * is_mined).astype(np.int64),
                "patterns": pairs.distinct(self.origins.family[pairs.origin]),
                "ppmi": pa.array(ppmi, pa.float64(), mask=pairs.sum(is_mined) == 0),
                "confidence": confidence.round(4),
            }
        )
        shown = pc.and_(pc.not_equal(rows["sentence"], NO_SENTENCE), self.thresholds.sentences)
        evidence = rows.select([*key, "count"])
        evidence = evidence.append_column("sentence", pc.if_else(shown, rows["sentence"], None))
        evidence = evidence.append_column("relation", facts["relation"].take(pairs.of_row))
        return facts.filter(keep), evidence.filter(keep[pairs.of_row])
