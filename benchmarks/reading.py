"""How fast the readers are, how clean the prose from wikitext is, and how both scale.

python -m benchmarks.reading speed     # CPU seconds a million words, for each format
python -m benchmarks.reading markup    # sentences with leftover markup; --show prints them
python -m benchmarks.reading hostile   # time on pages made to be slow, at two sizes
python -m benchmarks.reading sql       # generated SQL dumps, at two sizes
python -m benchmarks.reading wikidata  # real entities, beside a bare JSON parse
python -m benchmarks.reading shards    # 100,000 tiny files and one of 3 GB, cut into shards
"""

import argparse
import bz2
import csv
import json
import re
import resource
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from extractors.analyser import analyse
from extractors.base.documents import Document, Link, WikidataItem
from extractors.text.wikitext.cleaning import clean_page
from extractors.text.wikitext.templates import TooDeeplyNestedError
from pipelines.config.loading import configure
from pipelines.execution.progress import Progress
from pipelines.mining.shards import split_bundle
from pipelines.plan import make_plan
from pipelines.readers import ReadOptions, Tally, WikiPage, clean, find_inputs, read_records

# Wider than what the cleaner looks for, so that it also catches honest braces and bars.
LEFTOVER = re.compile(
    r"[{}|]|\[\[|\]\]|''|</?[A-Za-z!]|&#?\w+;|==|__[A-Z]|\[https?:|\b\d+px\b|\b(?:File|Image|"
    r"Category):\S|\b(?:style|class|colspan|align|url|title)=|\( ?[,;)]|^[*#:;!]"
)
HOSTILE = {
    "open links": "[[a|",
    "open pictures": "[[File:a ",
    "open references": "<ref>a\n",
    "open tables": "\n{|",
    "nested templates": "{{nowrap|" * 39 + "a" + "}}" * 39,
    "too deep templates": "{{a|",
    "apostrophes": "'",
    "parentheses": " (,",
    "headings": "\n=",
    "commas": ", ",
}


def read(paths: Iterable[Path]) -> Iterator[Document | Link | WikidataItem]:
    tally = Tally()
    for input in find_inputs(paths):
        for record in read_records(input, ReadOptions(), tally):
            yield from clean(record, tally)


def documents_in(paths: Iterable[Path]) -> list[Document]:
    return [item for item in read(paths) if isinstance(item, Document)]


def english_dumps(data: Path) -> list[Path]:
    return sorted((data / "dumps").glob("enwiki-*.xml*"))


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def speed(data: Path, folder: Path, show: bool) -> None:
    extracts = [data / "corpus" / part / "wiki_00.bz2" for part in ("enwiki-core", "enwiki-tail")]
    rows = [asdict(document) for document in documents_in(extracts[:1])]
    (folder / "text").write_text("\n\n".join(row["text"].replace("\n", "\n\n") for row in rows))
    (folder / "jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    pq.write_table(pa.Table.from_pylist(rows), folder / "parquet")
    with (folder / "csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    inputs = {name: [folder / name] for name in ("text", "jsonl", "csv", "parquet")}
    inputs |= {"wikiextractor": extracts, "xml": english_dumps(data)}
    print("format\tM words\tCPU s a M words\tof which bzip2")
    for name, paths in inputs.items():
        began = time.process_time()
        documents = documents_in(paths)
        seconds = time.process_time() - began
        millions = sum(len(document.text.split()) for document in documents) / 1e6
        packed = [path.read_bytes() for path in paths if path.suffix == ".bz2"]
        unpacking = sum(cpu_seconds(bz2.decompress, content) for content in packed)
        print(f"{name}\t{millions:.2f}\t{seconds / millions:.2f}\t{unpacking / millions:.2f}")


def markup(data: Path, folder: Path, show: bool) -> None:
    documents = iter(documents_in(english_dumps(data)))
    total, flagged = 0, []
    while batch := list(islice(documents, 50)):
        sentences = analyse(batch).sentences
        total += len(sentences)
        flagged += filter(LEFTOVER.search, sentences)
    if show:
        print("\n".join(flagged))
    print(f"{len(flagged):,} of {total:,} sentences ({len(flagged) / total:.2%}) are flagged")


def hostile(data: Path, folder: Path, show: bool) -> None:
    def clean_text(wikitext: str) -> None:
        with suppress(TooDeeplyNestedError):
            clean_page(WikiPage("1", "Page", wikitext))

    print("page of\tCPU s at 0.5 MB\tat 2 MB\tratio (4 is linear)")
    for name, unit in HOSTILE.items():
        small, large = (
            cpu_seconds(clean_text, unit * (size // len(unit))) for size in (2**19, 2**21)
        )
        print(f"{name}\t{small:.2f}\t{large:.2f}\t{large / small:.1f}")


def write_table(path: Path, table: str, columns: str, rows: Iterator[str]) -> None:
    with path.open("w") as file:
        definitions = ",\n".join(f"  `{column}` blob" for column in columns.split())
        file.write(f"CREATE TABLE `{table}` (\n{definitions}\n);\n")
        while batch := list(islice(rows, 10_000)):
            file.write(f"INSERT INTO `{table}` VALUES {','.join(batch)};\n")


def sql(data: Path, folder: Path, show: bool) -> None:
    """Articles, redirects, categories and other pages in English Wikipedia's rough shares."""
    print("pages\tcategorylinks rows\tlinks\tCPU s\tpeak memory growth, MB")
    floor = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    kinds = [(0, 0)] * 3 + [(0, 1)] * 5 + [(14, 0)] + [(1, 0)] * 18
    for pages in (130_000, 650_000):
        categories, stamp = pages // len(kinds), "'20260101000000'"
        page = (
            f"({n},{kinds[n % 27][0]},'A_title_number_{n}',{kinds[n % 27][1]},0,0.5,"
            f"{stamp},{stamp},{n},999,'wikitext',NULL)"
            for n in range(pages)
        )
        links = (
            f"({n // 3},'A SORT KEY','2026-01-01 00:00:00','','page',1,{n * 7919 % categories})"
            for n in range(3 * pages)
        )
        targets = (f"({n},14,'A_category_number_{n}')" for n in range(categories))
        write_table(
            folder / "page.sql",
            "page",
            "page_id page_namespace page_title page_is_redirect a b c d e f g h",
            page,
        )
        write_table(folder / "links.sql", "categorylinks", "cl_from a b c d e cl_target_id", links)
        write_table(folder / "targets.sql", "linktarget", "lt_id lt_namespace lt_title", targets)
        began = time.process_time()
        found = sum(1 for _ in read([folder]))
        seconds = time.process_time() - began
        growth = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - floor) / 1024
        print(f"{pages:,}\t{3 * pages:,}\t{found:,}\t{seconds:.1f}\t{growth:.0f}")


def wikidata(data: Path, folder: Path, show: bool) -> None:
    """The start of a real dump, repeated."""

    def parse(path: Path) -> None:
        with path.open() as file:
            for line in file:
                json.loads(line)

    [sample] = (data / "wikidata").glob("*-entities.json.bz2")
    lines = [line.rstrip(b",") for line in bz2.decompress(sample.read_bytes()).splitlines()[1:-1]]
    print("MB\titems\tCPU s\tof json.loads alone\tpeak memory growth, MB")
    floor = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for times in (4, 20):
        with (path := folder / "dump.json").open("wb") as file:
            file.writelines(line + b"\n" for line in lines * times)
        began = time.process_time()
        items = sum(1 for _ in read([path]))
        seconds = time.process_time() - began
        growth = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - floor) / 1024
        size, peer = path.stat().st_size / 1e6, cpu_seconds(parse, path)
        print(f"{size:.0f}\t{items:,}\t{seconds:.1f}\t{peer:.1f}\t{growth:.0f}")


def shards(data: Path, folder: Path, show: bool) -> None:
    texts = [d.text for d in documents_in([data / "corpus" / "enwiki-tail" / "wiki_00.bz2"])]
    (folder / "tiny").mkdir()
    for number, text in enumerate(islice(cycle(texts), 100_000)):
        (folder / "tiny" / f"{number}.txt").write_text(text[:300])
    bodies = cycle([json.dumps(text).encode() for text in texts])
    with (folder / "large").open("wb") as file:
        while (size := file.tell()) < 3 * 10**9:
            file.write(b'{"title": "%d", "text": %b}\n' % (size, next(bodies)))
    print("input\tshards\tleast and most M characters\tCPU s\tpeak memory so far, MB")
    for name in ("tiny", "large"):
        began = time.process_time()
        config = configure(None, [folder / name], {"kb": str(folder / f"{name}.sqlite")})
        sizes = []
        for split in make_plan(config, Progress()).text.splits:
            split_bundle(split)
            sizes += [shard.weight / 1e6 for shard in split.shards(split.entry.require_notes())]
        seconds = time.process_time() - began
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{name}\t{len(sizes)}\t{min(sizes):.1f}, {max(sizes):.1f}\t{seconds:.0f}\t{peak:.0f}"
        )


def main() -> None:
    parts = {part.__name__: part for part in (speed, markup, hostile, sql, wikidata, shards)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--show", action="store_true", help="print the flagged sentences")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](arguments.data, Path(folder), arguments.show)


if __name__ == "__main__":
    main()
