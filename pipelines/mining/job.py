"""The job: split, mine and merge, doing only what the work folder does not already hold."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from extractors.base.errors import InputError
from extractors.registry import floors
from pipelines.execution import files
from pipelines.execution.cache import CacheEntry, Lease, key_of
from pipelines.execution.runner import Runner
from pipelines.mining.corpus import Corpus
from pipelines.mining.counts import BUCKETS, MinedShard, write_run
from pipelines.mining.shards import Mining, Shard, Split, mine_shard, split_bundle
from pipelines.readers import Tally

_WORDS_A_PARTITION = 5_000_000
_SHARDS_A_RUN = 64  # at most, on average
_WORDS_AN_ITEM = 20  # an item of Wikidata brings as many terms and facts
# Below these, starting the workers would take longer than the work.
_LIGHT_BYTES = 3_000_000
_LIGHT_CHARACTERS = 2_000_000
_LIGHT_WORDS = 4_000_000


@dataclass
class CorpusSizes:
    """What was read, whether by this run or an earlier one."""

    by_source: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    tally: Tally = field(default_factory=Tally)

    def of(self, size: str) -> int:
        return sum(sizes[size] for sizes in self.by_source.values())


class MiningJob:
    """Making one only surveys the work folder. `run` does what is left."""

    def __init__(self, splits: Sequence[Split], mining: Mining) -> None:
        self._splits, self._mining = splits, mining
        self._whole: set[CacheEntry] = set()
        self.to_read: list[Split] = []
        self.to_mine: dict[CacheEntry, Shard] = {}
        self.sizes = CorpusSizes()
        # Identical files make identical bundles, which are mined once and counted twice.
        distinct = list({split.entry: split for split in splits}.values())
        pool = ThreadPoolExecutor(8)
        try:
            for split, unmined in zip(distinct, pool.map(self._survey, distinct), strict=True):
                if unmined is None:
                    self.to_read.append(split)
                else:
                    self.to_mine |= {shard.mined: shard for shard in unmined}
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    @property
    def reused(self) -> int:
        """How many shards need no mining, as far as is known."""
        return len(self._whole)

    def _survey(self, split: Split) -> list[Shard] | None:
        """The bundle's shards that are still to be mined, or None if it must be read."""
        if (notes := split.entry.notes()) is None:
            return None
        unmined = []
        for shard in split.shards(notes):
            if shard.mined in self._whole or shard.mined.is_whole():
                self._whole.add(shard.mined)
            else:
                unmined.append(shard)
        return unmined if all(shard.has_records() for shard in unmined) else None

    def run(self, runner: Runner, lease: Lease) -> Corpus:
        lease.add([*(split.entry for split in self._splits), *self._whole, *self.to_mine])
        self._read(runner)
        shards = [
            shard for split in self._splits for shard in split.shards(split.entry.require_notes())
        ]
        lease.add(shard.mined for shard in shards)
        self._mine(runner)
        for split in self._splits:
            for name in files.files_under(split.entry.folder):
                if name.endswith(".zst"):
                    files.remove_file(f"{split.entry.folder}/{name}")
        return self._merge(shards, runner, lease)

    def _read(self, runner: Runner) -> None:
        tasks = sorted(self.to_read, key=lambda split: -split.bundle.size)
        light = sum(split.bundle.size for split in tasks) < _LIGHT_BYTES
        runner.map("Reading", split_bundle, tasks, light, keep_going=True)
        for split in tasks:
            unmined = self._survey(split)
            if unmined is None:
                raise split.entry.vanished()
            self.to_mine |= {shard.mined: shard for shard in unmined}

    def _mine(self, runner: Runner) -> None:
        tasks = sorted(self.to_mine.values(), key=lambda shard: -shard.weight)
        light = sum(shard.weight for shard in tasks) < _LIGHT_CHARACTERS
        runner.map("Mining", partial(mine_shard, self._mining), tasks, light)

    def _add_up(self, shards: Sequence[Shard]) -> dict[str, list[tuple[str, str]]]:
        """Fill `sizes`, and list the shards that have text, links, items and topics."""
        sizes = self.sizes
        for split in self._splits:
            notes = split.entry.require_notes()
            sizes.tally.merge(Tally.from_dict(notes["tally"]))
            for content, count in notes["files"].items():
                if name := split.bundle.source or (count and content):
                    sizes.by_source[name]["files"] += count
        having: dict[str, list[tuple[str, str]]] = {
            "text": [],
            "links": [],
            "items": [],
            "topics": [],
        }
        for shard in sorted(shards, key=lambda shard: (shard.mined.key, shard.source)):
            notes = shard.mined.require_notes()
            sizes.tally.merge(Tally.from_dict(notes.pop("tally")))
            sizes.by_source[shard.source].update(notes)
            for kind in having:
                if notes["documents" if kind == "text" else kind]:
                    having[kind].append((shard.mined.key, shard.source))
        if self._splits and not any(map(sizes.of, ("words", "links", "items"))):
            reasons = "".join(f"\n  {line}" for line in sizes.tally.describe())
            raise InputError(
                f"The inputs hold no text at all. `corefkb text` shows what is read.{reasons}"
            )
        return having

    def _merge(self, shards: Sequence[Shard], runner: Runner, lease: Lease) -> Corpus:
        having = self._add_up(shards)
        words = self.sizes.of("words")
        partitions = partitions_for(words + _WORDS_AN_ITEM * self.sizes.of("items"))
        merged = CacheEntry(self._mining.work_dir, "merged", key_of(having, partitions))
        lease.add([merged])
        sizes = {"partitions": partitions, "words": words, "link_count": self.sizes.of("links")}
        merged.commit({**having, **sizes, "item_count": self.sizes.of("items")})
        corpus = Corpus.at(merged)
        runs = self._combine(having["text"], partitions, runner, lease)
        step = partial(_merge_part, merged, floors(self._mining.extractors), runs)
        tasks = [part for part in range(partitions) if not _part_of(merged, part).is_whole()]
        runner.map("Merging", step, tasks, light=words < _LIGHT_WORDS)
        return corpus

    def _combine(
        self, shards: Sequence[tuple[str, str]], partitions: int, runner: Runner, lease: Lease
    ) -> list[MinedShard]:
        """The first of two passes. Shards are grouped by key, so a new one disturbs one run."""
        if partitions <= BUCKETS:
            return []
        sizes = Counter(source for _, source in shards)
        groups = defaultdict(list)
        for key, source in shards:
            count = 1 << (sizes[source] // _SHARDS_A_RUN).bit_length()
            groups[source, int(key, 16) % count].append(key)
        work_dir = self._mining.work_dir
        runs = [
            (CacheEntry(work_dir, "combined", key_of(keys, partitions)), keys, source)
            for (source, _), keys in groups.items()
        ]
        lease.add(entry for entry, *_ in runs)
        missing = {entry: keys for entry, keys, _ in runs if not entry.is_whole()}
        tasks = sorted(missing.items(), key=lambda task: -len(task[1]))
        runner.map("Combining", partial(_write_run, partitions), tasks)
        return [MinedShard(entry.folder, source) for entry, _, source in runs]


def partitions_for(words: int) -> int:
    """A power of two that keeps a partition's memory about the same at any size."""
    return 2 ** round(math.log2(max(words / _WORDS_A_PARTITION, 1)))


def _part_of(merged: CacheEntry, part: int) -> CacheEntry:
    return replace(merged, part=f"part-{part:02}")


def _write_run(partitions: int, task: tuple[CacheEntry, list[str]]) -> None:
    run, keys = task
    shards = [MinedShard(CacheEntry(run.work_dir, "mined", key).folder, "") for key in keys]
    run.commit({}, write_run(shards, partitions, run.folder))


def _merge_part(
    merged: CacheEntry, floors: dict[str, int], runs: Sequence[MinedShard], part: int
) -> None:
    _part_of(merged, part).commit({}, Corpus.at(merged).counts.merge(part, floors, runs))
