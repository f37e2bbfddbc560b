"""Counts on disk: written a shard at a time, merged a key partition at a time.

Rows are spread over `BUCKETS` row groups by the top bits of their term id, so a partition
reads only its share of each shard, and partitions in order are sorted by term.

A corpus with more partitions than buckets is merged in two passes. Groups of shards are first
summed into runs, which have a file for each bucket, and in it a row group for each partition.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from extractors.miners.evidence import BatchCounts
from pipelines.execution.files import open_to_read, open_to_write
from pipelines.execution.parquet import (
    open_parquet,
    parquet_writer,
    partition_of,
    read_table,
    split,
    write_row_groups,
    write_table,
)

BUCKETS = 64
SHARD_FILES = ("counts.parquet", "terms.parquet", "sentences.parquet")
_ROWS_BEFORE_FOLDING = 6_000_000
_COUNTS = pa.schema(
    {"label": pa.int32()} | dict.fromkeys(("term", "other", "count", "sentence"), pa.int64())
)
_TERMS = pa.schema(
    {"id": pa.int64(), "spelling": pa.string(), "is_name": pa.bool_(), "count": pa.int64()}
)
_TOTALS = pa.schema({"other": pa.int64(), "count": pa.int64()})

_Label = tuple[str, str, str]  # relation, pattern, source


@dataclass(frozen=True)
class MinedShard:
    folder: str
    source: str


def write_mined(mined: BatchCounts, folder: str) -> None:
    labels = sorted(mined.counts)
    tables = [
        mined.counts[label].add_column(
            0, "label", pa.array(np.full(mined.counts[label].num_rows, number, np.int32))
        )
        for number, label in enumerate(labels)
    ]
    counts = pa.concat_tables([_COUNTS.empty_table(), *tables])
    counts = counts.replace_schema_metadata({"labels": json.dumps(labels)})
    write_row_groups(split(counts, "term", BUCKETS), f"{folder}/counts.parquet")
    write_row_groups(split(mined.terms, "id", BUCKETS), f"{folder}/terms.parquet")
    write_table(mined.sentences, f"{folder}/sentences.parquet")


def write_run(shards: Sequence[MinedShard], partitions: int, folder: str) -> list[str]:
    """Sum some shards of one source, a bucket at a time. Returns the names of the files written."""
    names = []
    with ExitStack() as stack:
        counts, terms = (
            [stack.enter_context(open_parquet(f"{shard.folder}/{name}")) for shard in shards]
            for name in SHARD_FILES[:2]
        )
        for bucket in range(BUCKETS):
            labels: dict[_Label, int] = {}
            parts = (file.read_row_group(bucket, use_threads=False) for file in counts)
            rows = pa.concat_tables(_relabelled(part, "", labels) for part in parts)
            noted = {"labels": json.dumps([label[:2] for label in labels])}
            summed = _sum_counts(rows, list(labels)).replace_schema_metadata(noted)
            parts = (file.read_row_group(bucket, use_threads=False) for file in terms)
            own = slice(bucket * partitions // BUCKETS, (bucket + 1) * partitions // BUCKETS)
            for kind, table, key in (
                ("counts", summed, "term"),
                ("terms", _sum_terms(pa.concat_tables(parts)), "id"),
            ):
                names.append(f"{kind}-{bucket:02}.parquet")
                write_row_groups(split(table, key, partitions)[own], f"{folder}/{names[-1]}")
    return names


def usual_spellings(terms: pa.Table) -> pa.Table:
    """One row a term, sorted by id: its most frequent spelling and its whole count."""
    ranked = terms.sort_by(
        [("id", "ascending"), ("count", "descending"), ("spelling", "ascending")]
    )
    starts = np.flatnonzero(np.diff(ranked["id"].to_numpy(), prepend=-1))
    totals = np.add.reduceat(ranked["count"].to_numpy(), starts)
    return ranked.take(starts).set_column(3, "count", pa.array(totals))


@dataclass(frozen=True)
class MergedCounts:
    """The merged counts of a whole build. `partitions` is a power of two."""

    folder: str
    partitions: int
    shards: Sequence[MinedShard]

    def merge(
        self, partition: int, floors: Mapping[str, int], runs: Sequence[MinedShard] = ()
    ) -> list[str]:
        """Sum one partition, and return the names of the files written.

        `floors` gives, for a relation, the count below which a pair of terms is dropped.
        `runs` hold the shards' counts, and are needed with more partitions than buckets.
        """
        names = [f"{kind}-{partition:02}.parquet" for kind in ("counts", "terms")]
        labels: dict[_Label, int] = {}
        rows = (_relabelled(*part, labels) for part in self._shares("counts", partition, runs))
        counts = _fold(rows, _COUNTS, lambda table: _sum_counts(table, list(labels)))
        _write_relations(counts, list(labels), floors, f"{self.folder}/{names[0]}")
        del counts
        terms = (table for table, _ in self._shares("terms", partition, runs))
        write_table(usual_spellings(_fold(terms, _TERMS, _sum_terms)), f"{self.folder}/{names[1]}")
        return names

    def _shares(
        self, kind: str, partition: int, runs: Sequence[MinedShard]
    ) -> Iterator[tuple[pa.Table, str]]:
        """The partition's rows in each shard or run, with their source."""
        inputs, name = self.shards, kind
        if self.partitions > BUCKETS:
            bucket, first = divmod(partition, self.partitions // BUCKETS)
            inputs, name, size = runs, f"{kind}-{bucket:02}", 1
        else:
            size = BUCKETS // self.partitions
            first = partition * size
        groups = range(first, first + size)
        for each in inputs:
            yield read_table(f"{each.folder}/{name}.parquet", groups), each.source

    def read_partition(self, relation: str, partition: int) -> pa.Table:
        """Columns term, other, count, sentence, and pattern and source as dictionaries.

        All the rows of a term are in one partition, sorted by term and other.
        """
        with open_to_read(f"{self.folder}/counts-{partition:02}.parquet") as file:
            parquet = pq.ParquetFile(file)
            notes = json.loads(parquet.schema_arrow.metadata[b"notes"])
            table = parquet.read_row_groups(notes["groups"].get(relation, []), use_threads=False)
        labels = table["label"].to_numpy()
        table = table.drop_columns("label").replace_schema_metadata()
        for position, name in ((1, "pattern"), (2, "source")):
            names = pa.array([label[position] for label in notes["labels"]], pa.string())
            table = table.append_column(name, names.dictionary_encode().take(labels))
        return table

    def parts(self, relation: str) -> Iterator[pa.Table]:
        for partition in range(self.partitions):
            yield self.read_partition(relation, partition)

    def other_totals(self, relation: str) -> tuple[np.ndarray, np.ndarray]:
        """The terms that are the second of the relation, in order, and how often each is."""

        def add_up(rows: pa.Table) -> pa.Table:
            sums = rows.group_by("other", use_threads=False).aggregate([("count", "sum")])
            return sums.rename_columns(_TOTALS.names)

        sums = _fold((part.select(_TOTALS.names) for part in self.parts(relation)), _TOTALS, add_up)
        sums = sums.sort_by("other")
        return sums["other"].to_numpy(), sums["count"].to_numpy().astype(float)

    @cached_property
    def origins(self) -> list[tuple[str, str, str]]:
        """Every (relation, pattern, source) that was counted."""
        with open_to_read(f"{self.folder}/counts-00.parquet") as file:
            notes = json.loads(pq.ParquetFile(file).schema_arrow.metadata[b"notes"])
        return [(relation, pattern, source) for relation, pattern, source in notes["labels"]]

    def term_partition(self, partition: int) -> pa.Table:
        """Columns id, spelling, is_name and count, sorted by id."""
        return read_table(f"{self.folder}/terms-{partition:02}.parquet")

    def terms(self, ids: np.ndarray) -> pa.Table:
        """The same columns, for the terms among `ids`."""
        wanted = split(pa.table({"id": ids}), "id", self.partitions)
        return pa.concat_tables(
            table.filter(pc.is_in(table["id"], wanted[number]["id"]))
            for number, table in enumerate(map(self.term_partition, range(self.partitions)))
        )

    def partition_of(self, ids: np.ndarray) -> np.ndarray:
        return partition_of(ids, self.partitions)

    def sentences(self) -> Iterator[pa.Table]:
        """Columns id, text and document, a shard at a time. An id may come more than once."""
        for shard in self.shards:
            yield read_table(f"{shard.folder}/sentences.parquet")


def _relabelled(table: pa.Table, source: str, labels: dict[_Label, int]) -> pa.Table:
    """With its own labels' numbers among `labels`, which gains the new ones."""
    numbers = [
        labels.setdefault((relation, pattern, source), len(labels))
        for relation, pattern in json.loads(table.schema.metadata[b"labels"])
    ]
    column = pa.array(numbers, pa.int32()).take(table["label"])
    return table.set_column(0, "label", column).replace_schema_metadata()


def _fold(
    tables: Iterable[pa.Table], schema: pa.Schema, add_up: Callable[[pa.Table], pa.Table]
) -> pa.Table:
    """Add up as the tables come, so that memory follows the result and not the input."""
    held, waiting = [schema.empty_table()], 0
    for table in tables:
        held.append(table)
        waiting += table.num_rows
        if waiting > max(_ROWS_BEFORE_FOLDING, held[0].num_rows):
            held, waiting = [add_up(pa.concat_tables(held))], 0
    return add_up(pa.concat_tables(held))


def _sum_terms(rows: pa.Table) -> pa.Table:
    grouped = rows.group_by(["id", "spelling", "is_name"], use_threads=False)
    return grouped.aggregate([("count", "sum")]).rename_columns(_TERMS.names)


def _sum_counts(rows: pa.Table, labels: list[_Label]) -> pa.Table:
    """One row for each term, other and label, in that order.

    Most rows are distinct and must be sorted anyway, so one sort of a packed key beats hashing.
    """
    if not rows.num_rows:
        return rows
    ranks = [_ranks(rows["term"]), _ranks(rows["other"])]
    ranks.append(_sorted_places(labels)[rows["label"].to_numpy()])
    keys = np.ravel_multi_index(ranks, [int(rank.max()) + 1 for rank in ranks])
    del ranks
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    del keys
    firsts = order[starts]
    columns = {name: rows[name].to_numpy()[firsts] for name in ("label", "term", "other")}
    columns["count"] = np.add.reduceat(rows["count"].to_numpy()[order], starts)
    columns["sentence"] = np.minimum.reduceat(rows["sentence"].to_numpy()[order], starts)
    return pa.table(columns)


def _ranks(ids: pa.ChunkedArray) -> np.ndarray:
    """Small numbers that sort as the ids do."""
    encoded = ids.combine_chunks().dictionary_encode()
    places = np.argsort(np.argsort(encoded.dictionary.to_numpy())).astype(np.int32)
    return places[encoded.indices.to_numpy()]


def _sorted_places(labels: list[_Label]) -> np.ndarray:
    places = {label: place for place, label in enumerate(sorted(labels))}
    return np.array([places[label] for label in labels], dtype=np.int32)


def _write_relations(
    counts: pa.Table, labels: list[_Label], floors: Mapping[str, int], path: str
) -> None:
    """A row group a relation. Labels are renumbered in sorted order, whatever the shards' was."""
    ordered = sorted(labels)
    numbers = _sorted_places(labels)[counts["label"].to_numpy()]
    counts = counts.set_column(0, "label", pa.array(numbers))
    relations = sorted({label[0] for label in labels})
    notes = {"labels": ordered, "groups": {name: [n] for n, name in enumerate(relations)}}
    schema = _COUNTS.with_metadata({"notes": json.dumps(notes)})
    with open_to_write(path) as file, parquet_writer(file, schema) as writer:
        for relation in relations:
            wanted = np.array([label[0] == relation for label in ordered])[numbers]
            rows = _prune(counts.filter(wanted), floors.get(relation, 1))
            writer.write_table(rows, row_group_size=max(rows.num_rows, 1))


def _prune(rows: pa.Table, floor: int) -> pa.Table:
    if floor <= 1:
        return rows
    is_new = np.diff(rows["term"].to_numpy(), prepend=-1) != 0
    is_new |= np.diff(rows["other"].to_numpy(), prepend=-1) != 0
    pair = np.cumsum(is_new)
    return rows.filter(np.bincount(pair, weights=rows["count"].to_numpy())[pair] >= floor)
