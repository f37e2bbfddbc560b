"""Joins mined counts, outright claims and corrections into facts, a partition at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.miners.evidence import NO_SENTENCE
from kb.schema.relations import Relation
from kb.threads import map_in_order
from pipelines.scoring.assembly import Assembly
from pipelines.scoring.association import strongest_associations
from pipelines.scoring.confidence import JUDGED, beyond_chance, borne_out, judge
from pipelines.scoring.matrices import rank_within
from pipelines.scoring.pairs import ROWS, Origins, Pairs, Totals
from pipelines.scoring.semantics import Semantics
from pipelines.sources.corrections import Blocks

# In a corpus of more uses than this, a pair seen once is chance unless a pattern states it.
_SMALL_CORPUS = 200_000
_NOT_MINED = -1.0
_SURE_PART = 0.85


def add_facts(assembly: Assembly, semantics: Semantics, blocks: Blocks) -> None:
    names = {relation.name.lower() for relation in Relation}
    origins = Origins(
        [
            (source, pattern)
            for relation, pattern, source in assembly.counts.origins
            if relation in names
        ]
        + [(claims.source, claims.pattern) for claims in assembly.claims]
    )
    ids = np.arange(len(origins.sources))
    assembly.staging.write(
        "origins", {"id": ids, "source": origins.sources, "pattern": origins.patterns}
    )
    scorers = list(
        map_in_order(
            lambda relation: _Scorer.make(relation, assembly, semantics, origins, blocks),
            Relation,
            assembly.cores,
        )
    )

    def score(partition: int) -> list[pa.Table]:
        terms = assembly.counts.term_partition(partition)
        tables = zip(*(scorer.score(partition, terms) for scorer in scorers), strict=True)
        # The sort is stable, so relations and others stay in order within a term.
        return [pa.concat_tables(parts).sort_by("term") for parts in tables]

    for facts, evidence in map_in_order(score, range(assembly.counts.partitions), assembly.cores):
        assembly.staging.write("facts", facts)
        assembly.staging.write("evidence", evidence)


@dataclass(frozen=True)
class _Scorer:
    relation: Relation
    assembly: Assembly
    semantics: Semantics
    origins: Origins
    blocks: Blocks
    mined: Callable[[int], pa.Table]
    term_totals: Totals | None  # when `mined` is only a selection
    other_totals: Totals

    @classmethod
    def make(
        cls,
        relation: Relation,
        assembly: Assembly,
        semantics: Semantics,
        origins: Origins,
        blocks: Blocks,
    ) -> "_Scorer":
        counts, shared = assembly.counts, (relation, assembly, semantics, origins, blocks)
        if relation == Relation.ASSOCIATED:
            rows = strongest_associations(counts, semantics, origins)
            owners = counts.partition_of(rows["term"].to_numpy())
            totals = semantics.window_totals
            return cls(*shared, lambda partition: rows.filter(owners == partition), totals, totals)
        name = relation.name.lower()
        totals = Totals.of_others(counts.parts(name))
        return cls(*shared, lambda n: origins.label(counts.read_partition(name, n)), None, totals)

    def score(self, partition: int, terms: pa.Table) -> tuple[pa.Table, pa.Table]:
        """The partition's rows for `facts` and for `evidence`."""
        mined = Pairs(self.mined(partition))
        expected = mined.expected(self.other_totals, self.term_totals)
        wanted = self._frequent_enough(mined, terms)
        if self.relation in JUDGED:
            confidence = judge(self.relation, mined, expected, self.origins, self.semantics)
        else:
            confidence = beyond_chance(mined.count, expected)
            floor = 1 if self.semantics.vocabulary.uses < _SMALL_CORPUS else 2
            wanted &= (mined.count >= floor) & (confidence > 0)
        # A judged confidence rests on vectors, whose last digits vary between machines. So it
        # decides what is kept only if the user asks for that.
        thresholds = self.assembly.thresholds
        by_count = self.relation in JUDGED and not thresholds.min_confidence
        strength = (mined.count if by_count else confidence) * wanted
        is_best = rank_within(mined.term, strength) < thresholds.facts_per_term
        if self.relation == Relation.PART and not by_count:
            is_best |= confidence >= _SURE_PART  # the limit is on the part, and many have a tail
        wanted &= is_best
        ppmi = np.log(np.maximum(mined.count / expected, 1))
        rows = mined.rows.append_column(
            "confidence", pa.array(confidence[mined.of_row], pa.float64())
        )
        rows = rows.append_column("ppmi", pa.array(ppmi[mined.of_row])).filter(wanted[mined.of_row])
        return self._combine(pa.concat_tables([rows, *self._claimed(partition)]))

    def _frequent_enough(self, pairs: Pairs, terms: pa.Table) -> np.ndarray:
        thresholds = self.assembly.thresholds
        floors = np.where(terms["is_name"], thresholds.min_name_count, thresholds.min_term_count)
        enough = (terms["count"].to_numpy() >= floors) | (floors <= 1)
        wanted = enough[np.searchsorted(terms["id"].to_numpy(), pairs.term)]
        wanted &= pairs.term != pairs.other
        if thresholds.min_term_count > 1:
            wanted &= self.semantics.vocabulary.rows(pairs.other) >= 0
        return wanted

    def _claimed(self, partition: int) -> list[pa.Table]:
        tables = []
        for claims in self.assembly.claims:
            if claims.relation == self.relation:
                mine = self.assembly.counts.partition_of(claims.terms) == partition
                mine &= claims.terms != claims.others
                size = int(mine.sum())
                origin = self.origins.numbers[claims.source, claims.pattern]
                confidence = np.broadcast_to(claims.confidence, len(mine))[mine]
                if claims.by_sense and self.relation == Relation.HYPERNYM:
                    pairs = claims.terms[mine], claims.others[mine]
                    confidence = confidence * borne_out(*pairs, self.semantics)
                columns = [claims.terms[mine], claims.others[mine], np.ones(size, np.int64)]
                columns += [np.full(size, NO_SENTENCE), np.full(size, origin, np.int32)]
                columns += [confidence.astype(float), np.full(size, _NOT_MINED)]
                tables.append(pa.table(columns, [*ROWS.names, "confidence", "ppmi"]))
        return tables

    def _combine(self, rows: pa.Table) -> tuple[pa.Table, pa.Table]:
        """The text is one witness and each claim another. A fact is wrong only if all are."""
        key = ["term", "other", "origin"]
        merged = {"count": "sum", "sentence": "min", "confidence": "max", "ppmi": "max"}
        rows = rows.group_by(key, use_threads=False).aggregate(list(merged.items()))
        rows = rows.rename_columns([*key, *merged]).sort_by([(name, "ascending") for name in key])
        pairs = Pairs(rows)
        is_mined = rows["ppmi"].to_numpy() != _NOT_MINED
        mined_rows = np.maximum(pairs.sum(is_mined), 1)
        doubt = np.log(np.maximum(1 - rows["confidence"].to_numpy(), 1e-9))
        confidence = 1 - np.exp(
            pairs.sum(doubt * ~is_mined) + pairs.sum(doubt * is_mined) / mined_rows
        )
        ppmi = pairs.sum(rows["ppmi"].to_numpy() * is_mined) / mined_rows

        keep = self.blocks.allow(self.relation, pairs.term, pairs.other)
        if self.relation in JUDGED:
            keep &= confidence >= self.assembly.thresholds.min_confidence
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
        shown = pc.and_(
            pc.not_equal(rows["sentence"], NO_SENTENCE), self.assembly.thresholds.sentences
        )
        evidence = rows.select([*key, "count"])
        evidence = evidence.append_column("sentence", pc.if_else(shown, rows["sentence"], None))
        evidence = evidence.append_column("relation", facts["relation"].take(pairs.of_row))
        return facts.filter(keep), evidence.filter(keep[pairs.of_row])
