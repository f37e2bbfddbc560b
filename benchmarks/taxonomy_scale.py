"""The taxonomy step on generated wikis that are a share of English Wikipedia's size.

python -m benchmarks.taxonomy_scale 0.01 0.1
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipelines.execution.parquet import write_table
from pipelines.mining.corpus import LINKS_FILE

CATEGORIES, ARTICLES = 2_000_000, 7_000_000
# Links for each category, and for each article. An anchor is one shard's count of one text.
PARENTS, MEMBERSHIPS, REDIRECTS, ANCHORS = 2.5, 6, 1.6, 12
ROWS = 200_000
SYLLABLES = [
    first + second for first in "bdfgklmnprstvz" for second in ("a", "el", "in", "o", "ur")
]
# A made-up word goes between the two halves.
CATEGORY_SHAPES = [
    ("People from ", ""),
    ("Buildings and structures in ", " County"),
    ("", " football players"),
    ("20th-century ", " women writers"),
    ("Populated places in ", " by district"),
    ("Films directed by ", ""),
    ("University of ", " alumni"),
    ("Transport in ", ""),
    ("", " Province"),
    ("", " geography stubs"),
]


def words(numbers: np.ndarray) -> pa.Array:
    """A different capitalised word for each number."""
    digits = [numbers // len(SYLLABLES) ** place % len(SYLLABLES) for place in range(5)]
    syllables = pa.array(SYLLABLES)
    return pc.utf8_capitalize(pc.binary_join_element_wise(*map(syllables.take, digits), ""))


def category_titles(numbers: np.ndarray) -> pa.Array:
    before, after = (
        pa.array(half).take(numbers % len(half)) for half in zip(*CATEGORY_SHAPES, strict=True)
    )
    return pc.binary_join_element_wise(before, words(numbers), after, "")


def article_titles(numbers: np.ndarray, variant: int | np.ndarray = 0) -> pa.Array:
    """Variants are other names of the same article."""
    return pc.binary_join_element_wise(words(numbers % 5000 + variant), words(numbers), " ")


def generate(share: float) -> Iterator[pa.Table]:
    random = np.random.default_rng(0)
    categories, articles = int(CATEGORIES * share), int(ARTICLES * share)

    def popular(size: int, below: int | np.ndarray) -> np.ndarray:
        return (random.random(size) ** 2 * below).astype(np.int64)

    def in_turn(pages: int, each: float) -> Iterator[np.ndarray]:
        for start in range(0, int(pages * each), ROWS):
            yield (np.arange(start, min(start + ROWS, int(pages * each))) / each).astype(np.int64)

    def table(kind: str, origins: pa.Array, targets: pa.Array) -> pa.Table:
        constant = {"kind": kind, "count": 1}
        columns = {name: pa.repeat(value, len(origins)) for name, value in constant.items()}
        return pa.table({"origin": origins, "target": targets} | columns)

    for children in in_turn(categories, PARENTS):
        # Most parents come earlier. One link in 200 has its reverse too, which makes a cycle.
        parents = popular(len(children), children)
        below, above = np.r_[children, parents[::200]], np.r_[parents, children[::200]]
        yield table("subcategory", category_titles(below), category_titles(above))
    for pages in in_turn(articles, MEMBERSHIPS):
        parents = popular(len(pages), categories)
        yield table("category", article_titles(pages), category_titles(parents))
    for pages in in_turn(articles, REDIRECTS):
        variant = 1 + np.arange(len(pages)) % 2
        yield table("redirect", article_titles(pages, variant), article_titles(pages))
    for pages in in_turn(articles, ANCHORS):
        targets, variant = popular(len(pages), articles), popular(len(pages), 5)
        yield table("anchor", article_titles(targets, variant), article_titles(targets))


def measure(folder: Path) -> dict[str, float]:
    """Runs in a process of its own, so that the peak memory is the step's."""
    from kb.write.staging import Staging
    from pipelines.config.model import BuildConfig
    from pipelines.execution.cache import Lease
    from pipelines.execution.progress import Progress, quiet_libraries
    from pipelines.execution.runner import Runner
    from pipelines.execution.runner_options import RunnerOptions
    from pipelines.mining.corpus import Corpus
    from pipelines.mining.counts import MergedCounts, MinedShard
    from pipelines.sources.registry import source_steps
    from pipelines.sources.wikipedia.source import WikipediaSource
    from pipelines.steps.scheduler import Scheduler

    counts = MergedCounts(str(folder / "counts"), 1, [])
    counts.merge(0, {})
    paths = sorted(folder.glob(f"links-*/{LINKS_FILE}"))
    links = sum(pq.ParquetFile(path).metadata.num_rows for path in paths)
    corpus = Corpus("", counts, [MinedShard(str(path.parent), "wiki") for path in paths], 0, links)
    config, progress = BuildConfig(), Progress()
    steps = source_steps({"wikipedia": WikipediaSource(config, progress)}, corpus)
    runner = Runner(RunnerOptions(workers=2), str(folder), progress)
    scheduler = Scheduler(corpus, config.thresholds, runner, Lease(str(folder), "benchmark"))
    before = resource.getrusage(resource.RUSAGE_SELF)
    with quiet_libraries(), runner:
        scheduler.run(steps, Staging(folder / "staging"))
    driver, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return {
        "links": links,
        "driver_seconds": driver.ru_utime + driver.ru_stime - before.ru_utime - before.ru_stime,
        "worker_seconds": workers.ru_utime + workers.ru_stime,
        "peak_mb": driver.ru_maxrss / 1024,
    }


def run(share: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        for number, links in enumerate(generate(share)):
            write_table(links, f"{folder}/links-{number:05}/{LINKS_FILE}")
        command = [sys.executable, "-m", "benchmarks.taxonomy_scale", "--measure", folder]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shares", nargs="*", type=float, default=[0.01, 0.1])
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure(arguments.measure)))
        return
    print("| Share | Links | Driver CPU s | Workers CPU s | CPU s a million links | Peak MB |")
    print("|---|---|---|---|---|---|")
    peaks = {}
    for share in sorted(arguments.shares):
        result = run(share)
        links, driver, workers = (result[n] for n in ("links", "driver_seconds", "worker_seconds"))
        peaks[share] = result["peak_mb"]
        print(
            f"| {share} | {links:,} | {driver:.1f} | {workers:.1f} "
            f"| {(driver + workers) / links * 1e6:.1f} | {peaks[share]:,.0f} |",
            flush=True,
        )
    if len(peaks) > 1:
        (small, low), (large, high) = list(peaks.items())[-2:]
        whole = high + (high - low) / (large - small) * (1 - large)
        print(f"\nPeak memory, projected in a line to the whole: {whole / 1024:.1f} GB")


if __name__ == "__main__":
    main()
