"""The two steps that workers run on text: cut a bundle into shards, and mine a shard."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

import pyarrow as pa

from extractors.analyser import analyse
from extractors.base.documents import Document, Link, WikidataItem
from extractors.base.errors import InputError, JobError
from extractors.base.garbage import without_collecting
from extractors.miners.topics import Topic, find_topics
from extractors.registry import find_links, observe
from pipelines.execution import files
from pipelines.execution.cache import CacheEntry, checksum, code_version, key_of, require_same_code
from pipelines.execution.parquet import write_table
from pipelines.mining.bundles import Bundle
from pipelines.mining.corpus import ITEMS_FILE, LINKS_FILE, TOPICS_FILE, items_table, topics_table
from pipelines.mining.counts import SHARD_FILES, write_mined
from pipelines.mining.word2vec import TOKENS_FILE, write_tokens
from pipelines.readers import Record, Tally, Unreadable, WikiPage, clean, read_records

_CHARACTERS_A_WORD = 6
_RECORD_WEIGHT = 30

_RECORD_TYPES = (Document, WikiPage, Link, WikidataItem)
_FIELDS_OF: dict[type, Any] = {
    Document: attrgetter(*(field.name for field in fields(Document))),
    WikiPage: attrgetter(*(field.name for field in fields(WikiPage))),
    Link: tuple,
    WikidataItem: tuple,
}


@dataclass(frozen=True)
class Mining:
    """What a shard's counts depend on, besides its records."""

    work_dir: str
    extractors: tuple[str, ...]
    keep_tokens: bool
    version: str

    def entry(self, kind: str, *content: Any) -> CacheEntry:
        key = key_of(content, self.extractors, self.keep_tokens, self.version)
        return CacheEntry(self.work_dir, kind, key)


def mining_version() -> str:
    return code_version(
        "extractors", "pipelines.readers", "pipelines.mining", "pipelines.execution.parquet"
    )


@dataclass(frozen=True)
class Shard:
    mined: CacheEntry
    records: str  # the path of its text, which is deleted once it is mined
    checksum: int
    weight: int
    source: str

    def has_records(self) -> bool:
        return checksum(self.records) == self.checksum


@dataclass(frozen=True)
class Split:
    """The task of cutting one bundle."""

    bundle: Bundle
    mining: Mining
    shard_words: int
    entry: CacheEntry

    @classmethod
    def of(cls, bundle: Bundle, mining: Mining, shard_words: int) -> "Split":
        return cls(bundle, mining, shard_words, mining.entry("split", bundle.key, shard_words))

    def shards(self, notes: dict[str, Any]) -> list[Shard]:
        return [
            Shard(
                mined=CacheEntry(self.mining.work_dir, "mined", shard["key"]),
                records=_records_path(self.entry, shard["key"]),
                checksum=shard["checksum"],
                weight=shard["weight"],
                source=self.bundle.source or shard["content"],
            )
            for shard in notes["shards"]
        ]


def _records_path(split: CacheEntry, key: str) -> str:
    return f"{split.folder}/{key}.json.zst"


class _Cutter:
    """Ends a shard where the content says so, as rsync does.

    After an edit in the middle of a large file, the later boundaries soon fall where they fell
    before, and the shards between them are found in the cache.
    """

    def __init__(self, task: Split, content: str) -> None:
        self._task, self._content = task, content
        self._target = task.shard_words * _CHARACTERS_A_WORD
        self._rows: list[Any] = []
        self._weight = 0
        self.shards: list[dict[str, Any]] = []

    def add(self, record: Record) -> None:
        mark, weight = _mark_and_weight(record)
        kind = type(record)
        self._rows.append((_RECORD_TYPES.index(kind), _FIELDS_OF[kind](record)))
        self._weight += weight
        filled = self._weight / self._target
        if filled >= 2 / 3:
            draw = zlib.crc32(mark.encode("utf-8", "replace")) / 2**32
            if filled >= 4 / 3 or draw < 2 * weight / self._target:
                self.flush()

    def flush(self) -> None:
        if not self._rows:
            return
        text = json.dumps(self._rows).encode()
        key = self._task.mining.entry("mined", hashlib.sha256(text).hexdigest()).key
        packed = pa.Codec("zstd", 1).compress(text, asbytes=True)
        files.write_bytes(_records_path(self._task.entry, key), packed)
        notes = {"key": key, "checksum": zlib.crc32(packed), "weight": self._weight}
        self.shards.append({**notes, "content": self._content})
        self._rows, self._weight = [], 0


def _mark_and_weight(record: Record) -> tuple[str, int]:
    """Some text that tells the record from others, and its cost in characters of prose."""
    if isinstance(record, Link):
        return f"{record.origin}\t{record.target}", _RECORD_WEIGHT
    if isinstance(record, WikidataItem):
        return record.id, _RECORD_WEIGHT + len(record.label) + sum(map(len, record.aliases))
    if isinstance(record, WikiPage):  # about half of it is markup
        return record.title, _RECORD_WEIGHT + len(record.wikitext) // 2
    return record.title + record.text[:200], _RECORD_WEIGHT + len(record.text)


def split_bundle(task: Split) -> None:
    require_same_code(task.mining.version, mining_version())
    cutters = {content: _Cutter(task, content) for content in ("text", "wiki", "wikidata")}
    file_counts = dict.fromkeys(cutters, 0)
    tally, unreadable = Tally(), Unreadable()
    for member in task.bundle.members:
        content, empty = "text", True
        with unreadable.noting(member.input.paths[0]):
            for record in read_records(member.input, task.bundle.options, tally):
                if isinstance(record, WikidataItem):
                    content = "wikidata"
                elif not isinstance(record, Document) or record.encyclopedic:
                    content = "wiki"
                cutters[content].add(record)
                empty = False
        file_counts[content] += 0 if empty else len(member.input.paths)
        if not member.is_unchanged():
            raise InputError(f"{member.input.name} changed while it was being read. Build again.")
    unreadable.raise_any()
    for cutter in cutters.values():
        cutter.flush()
    shards = [shard for cutter in cutters.values() for shard in cutter.shards]
    task.entry.commit({"shards": shards, "files": file_counts, "tally": tally.to_dict()})


@without_collecting()
def mine_shard(mining: Mining, shard: Shard) -> None:
    require_same_code(mining.version, mining_version())
    if shard.mined.is_whole():  # Beam ran the step twice, or another build shares the folder
        return
    tally = Tally()
    documents: list[Document] = []
    links: list[Link] = []
    items: list[WikidataItem] = []
    topics: list[Topic] = []
    for record in _read_shard(shard):
        for cleaned in clean(record, tally):
            if isinstance(cleaned, Link):
                links.append(cleaned)
            elif isinstance(cleaned, WikidataItem):
                items.append(cleaned)
            else:
                documents.append(cleaned)
    folder, names, words = shard.mined.folder, [LINKS_FILE], 0
    if documents:
        analysis = analyse(documents)
        if analysis.overlong_sentences:
            place = f"{documents[0].title or documents[0].id} or after"
            tally.skip("overlong sentence", place, analysis.overlong_sentences)
        links.extend(find_links(analysis, mining.extractors))
        if "aliases" in mining.extractors and (topics := list(find_topics(analysis))):
            write_table(topics_table(topics), f"{folder}/{TOPICS_FILE}")
            names.append(TOPICS_FILE)
        mined = observe(analysis, mining.extractors).count()
        write_mined(mined, folder)
        names.extend(SHARD_FILES)
        words = mined.words
        if mining.keep_tokens:
            write_tokens(analysis, folder)
            names.append(TOKENS_FILE)
    write_table(_count_links(links), f"{folder}/{LINKS_FILE}")
    if items:
        write_table(items_table(items), f"{folder}/{ITEMS_FILE}")
        names.append(ITEMS_FILE)
    sizes = {"documents": len(documents), "words": words, "links": len(links), "items": len(items)}
    shard.mined.commit({**sizes, "topics": len(topics), "tally": tally.to_dict()}, names)


def _read_shard(shard: Shard) -> Iterator[Record]:
    packed = files.read_bytes(shard.records)
    if zlib.crc32(packed) != shard.checksum:
        raise JobError(f"{shard.records} was damaged after it was written. Build again.")
    for kind, values in json.load(pa.CompressedInputStream(pa.BufferReader(packed), "zstd")):
        yield _RECORD_TYPES[kind](*values)


def _count_links(links: Sequence[Link]) -> pa.Table:
    names = list(Link._fields)
    table = pa.table({n: pa.array(map(attrgetter(n), links), pa.string()) for n in names})
    counted = table.group_by(names, use_threads=False).aggregate([([], "count_all")])
    return counted.rename_columns([*names, "count"])
