from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from extractors.miners.evidence import BatchCounts
from pipelines.mining import counts as counts_module
from pipelines.mining.counts import BUCKETS, MergedCounts, MinedShard, write_mined, write_run
from pipelines.mining.job import partitions_for

TERMS = np.random.default_rng(0).integers(2**63, size=300)


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    random, made = np.random.default_rng(1), {}
    for number in range(4):
        pairs = np.unique(random.integers((300, 3), size=(500, 2)), axis=0)
        rows = {"term": TERMS[pairs[:, 0]], "other": TERMS[pairs[:, 1]]}
        rows |= {name: random.integers(1, 4, len(pairs)) for name in ("count", "sentence")}
        spellings = ["Rare" if number == 0 else "usual"] * len(TERMS)
        terms = {"id": TERMS, "spelling": spellings, "is_name": TERMS < 0, "count": [2] * 300}
        mined = BatchCounts(
            {("part", f"p{number % 2}"): pa.table(rows)}, pa.table(terms), pa.table({"id": [1]}), 0
        )
        shard = MinedShard(str(tmp_path_factory.mktemp("shard")), "text")
        write_mined(mined, shard.folder)
        made[shard] = mined
    return made


@pytest.mark.parametrize("partitions", [1, 4, 128])
def test_merging_sums_then_prunes_whatever_the_partitions(
    shards, partitions, tmp_path, monkeypatch
):
    monkeypatch.setattr(counts_module, "_ROWS_BEFORE_FOLDING", 100)
    merged = MergedCounts(str(tmp_path), partitions, list(shards))
    runs = []
    if partitions > BUCKETS:
        runs = [MinedShard(str(tmp_path / name), "text") for name in "ab"]
        for run, group in zip(runs, (list(shards)[:3], list(shards)[3:]), strict=True):
            write_run(group, partitions, run.folder)
    for partition in range(partitions):
        merged.merge(partition, {"part": 4}, runs)

    expected, totals = Counter(), Counter()
    for mined in shards.values():
        for (_, pattern), table in mined.counts.items():
            for row in table.to_pylist():
                expected[row["term"], row["other"], pattern] += row["count"]
                totals[row["term"], row["other"]] += row["count"]
    rows = [row for part in merged.parts("part") for row in part.to_pylist()]
    found = [((row["term"], row["other"], row["pattern"]), row["count"]) for row in rows]
    assert found == sorted((key, n) for key, n in expected.items() if totals[key[:2]] >= 4)
    assert 0 < len(found) < len(expected)
    by_other = Counter()
    for (_, other, _), count in found:
        by_other[other] += count
    assert dict(zip(*merged.other_totals("part"), strict=True)) == by_other
    terms = merged.terms(TERMS[:20])
    assert terms["id"].to_pylist() == sorted(TERMS[:20])
    assert set(terms["spelling"].to_pylist()) == {"usual"}
    assert set(terms["count"].to_pylist()) == {8}


def test_partitions_follow_the_size():
    assert [partitions_for(n) for n in (0, 10**6, 80_400_000, 4_500_000_000)] == [1, 1, 16, 1024]
