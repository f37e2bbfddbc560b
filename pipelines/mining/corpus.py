"""What mining leaves for the other sources and for scoring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_type_hints

import pyarrow as pa

from extractors.base.documents import WikidataItem
from extractors.miners.topics import Topic
from pipelines.execution.cache import CacheEntry
from pipelines.execution.parquet import read_table
from pipelines.mining.counts import MergedCounts, MinedShard

LINKS_FILE = "links.parquet"
ITEMS_FILE = "items.parquet"
TOPICS_FILE = "topics.parquet"


def items_table(items: Sequence[WikidataItem]) -> pa.Table:
    types = {str: pa.string(), int: pa.int32(), list[str]: pa.list_(pa.string())}
    schema = pa.schema({name: types[hint] for name, hint in get_type_hints(WikidataItem).items()})
    return pa.table([list(column) for column in zip(*items, strict=True)], schema=schema)


def topics_table(topics: Sequence[Topic]) -> pa.Table:
    types = {
        bool: pa.bool_(),
        int: pa.int64(),
        int | None: pa.int64(),
        list[str]: pa.list_(pa.string()),
    }
    schema = pa.schema(
        {n: types.get(hint, pa.string()) for n, hint in get_type_hints(Topic).items()}
    )
    return pa.table([[getattr(topic, n) for topic in topics] for n in schema.names], schema=schema)


@dataclass(frozen=True)
class Corpus:
    key: str  # in the cache
    counts: MergedCounts
    link_shards: Sequence[MinedShard]
    words: int
    link_count: int
    item_shards: Sequence[MinedShard] = ()  # those that have an `ITEMS_FILE`
    item_count: int = 0
    topic_shards: Sequence[MinedShard] = ()  # those that have a `TOPICS_FILE`

    def topics(self, shards: slice = slice(None)) -> Iterator[pa.Table]:
        """What each article says of its topic, with the fields of `Topic` as columns."""
        return (read_table(f"{shard.folder}/{TOPICS_FILE}") for shard in self.topic_shards[shards])

    def links(self) -> Iterator[pa.Table]:
        """Columns kind, origin, target, count and source. One link may be in several tables."""
        for shard in self.link_shards:
            table = read_table(f"{shard.folder}/{LINKS_FILE}")
            yield table.append_column("source", pa.repeat(shard.source, table.num_rows))

    @classmethod
    def at(cls, merged: CacheEntry) -> "Corpus":
        notes = merged.require_notes()
        text, links, items, topics = (
            [
                MinedShard(CacheEntry(merged.work_dir, "mined", key).folder, source)
                for key, source in keys
            ]
            for keys in (
                notes["text"],
                notes["links"],
                notes.get("items", ()),
                notes.get("topics", ()),
            )
        )
        counts = MergedCounts(merged.folder, notes["partitions"], text)
        sizes = notes["words"], notes["link_count"]
        return cls(merged.key, counts, links, *sizes, items, notes.get("item_count", 0), topics)

    @classmethod
    def latest(cls, work_dir: str | Path) -> "Corpus":
        """The newest in a local work folder, for running a scoring step by itself."""
        entries = Path(work_dir).glob("merged/*/entry.json")
        newest = max(entries, key=lambda path: path.stat().st_mtime)
        return cls.at(CacheEntry(str(work_dir), "merged", newest.parent.name))
