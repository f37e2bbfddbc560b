"""The whole feature row beside NLTK's Wu-Palmer alone, on the same pairs, in CPU seconds.

python -m benchmarks.features --kb wiki.sqlite
"""

import argparse
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from sqlalchemy import Engine, event

from benchmarks.mention_pairs import Pair, batches, documents_of_pairs, new_pairs
from coref_features.lookup.phrases import read_phrases
from coref_features.service import FeatureService
from pipelines.sources.wordnet.install import find_wordnet, open_reader

COMMAND_PAIRS = 200_000
_WIDE_WINDOW = 61  # at which the common nouns make that many


def rate(service: FeatureService, work: list[list[Pair]]) -> float:
    began = time.process_time()
    for batch in work:
        service.features(batch)
    return sum(map(len, work)) / (time.process_time() - began)


def nltk_on(pairs: list[Pair]) -> Callable[[], float]:
    """A pass's rate: the best score over all senses of the heads, which are given to it free."""
    sides = ([phrase.head for phrase in read_phrases(side)] for side in zip(*pairs, strict=True))
    heads = list(zip(*sides, strict=True))
    reader = open_reader(find_wordnet())

    def one_pass() -> float:
        began = time.process_time()
        for pair in heads:
            senses = itertools.product(*(reader.synsets(head, "n") for head in pair))
            max((a.wup_similarity(b) for a, b in senses), default=None)
        return len(heads) / (time.process_time() - began)

    return one_pass


def command_rate(kb: str, pairs: list[Pair]) -> float:
    """Of `corefkb features --pairs`, from a file to a file and from start to exit."""
    with tempfile.TemporaryDirectory() as folder:
        given, written = Path(folder, "pairs.tsv"), Path(folder, "features.tsv")
        lines = ("\t".join(" ".join(m.text.split()) for m in pair) for pair in pairs)
        given.write_text("\n".join(lines), encoding="utf-8")
        command = [sys.executable, "-m", "corefkb", "features", "--kb", kb, "--pairs", str(given)]
        began = sum(os.times()[2:4])
        with written.open("wb") as output:
            subprocess.run(command, stdout=output, check=True)
        seconds = sum(os.times()[2:4]) - began
        with written.open("rb") as output:
            return (sum(1 for _ in output) - 1) / seconds


def one_by_one(kb: str, asked: list[Pair]) -> float:
    """A pair a call. No pair was asked before, but its mentions were."""
    with FeatureService(kb) as service:
        service.features(asked)
        return rate(service, [[pair] for pair in new_pairs(asked, len(asked))])


def cold(kb: str, pairs: list[Pair]) -> float:
    with FeatureService(kb) as service:
        return rate(service, [pairs])


def statements(kb: str, batch: list[Pair]) -> tuple[int, int]:
    """How many one batch issues, cold and then warm."""
    issued = []

    def count(*_: object) -> None:
        issued[-1] += 1

    with FeatureService(kb) as service:
        event.listen(Engine, "before_cursor_execute", count)
        for _ in range(2):
            issued.append(0)
            service.features(batch)
        event.remove(Engine, "before_cursor_execute", count)
    return issued[0], issued[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--documents", type=int, help="use only so many")
    parser.add_argument("--sample", type=int, default=2000, help="how many pairs NLTK is given")
    parser.add_argument("--rounds", type=int, default=3, help="whose median is shown")
    options = parser.parse_args()

    nouns = documents_of_pairs(options.data, common_nouns=True)[: options.documents]
    everything = documents_of_pairs(options.data, common_nouns=False)[: options.documents]
    pairs = [pair for document in nouns for pair in document]
    scattered = random.Random(0).sample(pairs, options.sample)
    with FeatureService(options.kb) as service:  # loads the analyser's model, as NLTK its index
        columns = len(service.features([("a start", "the start")]).names)
    before = psutil.Process().memory_info().rss
    workloads = {
        "Common nouns, a document a call": nouns,
        "Common nouns, 1,000 pairs a call": batches(nouns, 1000),
        "All mentions, a document a call": everything,
    }
    rates, growth = {}, 0
    for name, work in workloads.items():
        with FeatureService(options.kb) as service:
            rates[name] = rate(service, work), rate(service, work)
            growth = max(growth, psutil.Process().memory_info().rss - before)

    wide = documents_of_pairs(options.data, common_nouns=True, window=_WIDE_WINDOW)
    in_file = list(itertools.chain(*wide[: options.documents]))[:COMMAND_PAIRS]
    nltk = nltk_on(scattered)
    nltk()  # over all the pairs it would soon have read its synsets, so only its warm rate counts
    measures: dict[tuple[str, int], Callable[[], float]] = {
        ("NLTK's Wu-Palmer alone, warm", 0): nltk,
        (f"`corefkb features --pairs` on {len(in_file):,} pairs, start to exit", 150): (
            lambda: command_rate(options.kb, in_file)
        ),
        ("One warm pair a call", 5): lambda: one_by_one(options.kb, scattered),
        (f"{len(scattered):,} cold pairs of unrelated terms", 25): (
            lambda: cold(options.kb, scattered)
        ),
    }
    # In turns, so that a busy moment slows all alike.
    rounds = [[measure() for measure in measures.values()] for _ in range(options.rounds)]
    medians = list(map(statistics.median, zip(*rounds, strict=True)))
    peer = medians[0]

    print(f"{len(nouns)} documents, {len(pairs):,} pairs of common nouns, {columns} features\n")
    print("| Measure | Pairs a CPU-second | ÷ NLTK | Target |\n|---|--:|--:|--:|")
    for (name, target), own in zip(measures, medians, strict=True):
        print(f"| {name} | {own:,.0f} | {own / peer:.1f} | {target or ''} |")
    print("\n| Pairs a CPU-second | Cold | Warm | Cold ÷ NLTK | Warm ÷ NLTK |")
    print("|---|--:|--:|--:|--:|")
    for name, own in rates.items():
        cells = [f"{each:,.0f}" for each in (*own, *(each / peer for each in own))]
        print(f"| {name} | {' | '.join(cells)} |")
    print("\n| Pairs in one batch | SQL statements, cold | Warm |\n|--:|--:|--:|")
    flat = [pair for document in everything for pair in document]
    for size in (10, 1000, 50_000):
        first, again = statements(options.kb, flat[:size])
        print(f"| {len(flat[:size]):,} | {first} | {again} |")
    print(f"\nMemory grew by {growth / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
