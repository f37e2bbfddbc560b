"""The whole feature row beside NLTK's Wu-Palmer alone, on the same pairs, in CPU seconds.

python -m benchmarks.features --kb wiki.sqlite
"""

import argparse
import itertools
import random
import time
from pathlib import Path

import psutil
from sqlalchemy import Engine, event

from benchmarks.mention_pairs import Pair, batches, documents_of_pairs
from coref_features.lookup.phrases import read_phrases
from coref_features.service import FeatureService
from pipelines.sources.wordnet.install import find_wordnet, open_reader


def rate(service: FeatureService, work: list[list[Pair]]) -> float:
    began = time.process_time()
    for batch in work:
        service.features(batch)
    return sum(map(len, work)) / (time.process_time() - began)


def nltk_rates(pairs: list[Pair]) -> tuple[float, float]:
    """Cold and warm: the best score over all senses of the heads, which are given to it free."""
    sides = ([phrase.head for phrase in read_phrases(side)] for side in zip(*pairs, strict=True))
    heads = list(zip(*sides, strict=True))
    reader = open_reader(find_wordnet())
    rates = []
    for _ in range(2):
        began = time.process_time()
        for pair in heads:
            senses = itertools.product(*(reader.synsets(head, "n") for head in pair))
            max((a.wup_similarity(b) for a, b in senses), default=None)
        rates.append(len(heads) / (time.process_time() - began))
    return rates[0], rates[1]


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
    options = parser.parse_args()

    nouns = documents_of_pairs(options.data, common_nouns=True)[: options.documents]
    everything = documents_of_pairs(options.data, common_nouns=False)[: options.documents]
    pairs = [pair for document in nouns for pair in document]
    scattered = random.Random(0).sample(pairs, options.sample)
    with FeatureService(options.kb) as service:  # loads the analyser's model, as NLTK its index
        columns = len(service.features([("a start", "the start")]).names)
    before = psutil.Process().memory_info().rss
    workloads = {
        "common nouns, a document a call": nouns,
        "common nouns, 1,000 pairs a call": batches(nouns, 1000),
        f"NLTK's {options.sample:,} scattered pairs alone": [scattered],
        "all mentions, a document a call": everything,
    }
    rates, growth = {}, 0
    for name, work in workloads.items():
        with FeatureService(options.kb) as service:
            rates[name] = rate(service, work), rate(service, work)
            growth = max(growth, psutil.Process().memory_info().rss - before)
    peer = nltk_rates(scattered)

    print(f"{len(nouns)} documents, {len(pairs):,} pairs of common nouns, {columns} features\n")
    # Over all the pairs NLTK would soon have read its synsets, so both ratios use its warm rate.
    print("| Pairs a CPU-second | Cold | Warm | Cold ÷ warm NLTK | Warm ÷ warm NLTK |")
    print("|---|---|---|---|---|")
    print(f"| NLTK's Wu-Palmer alone | {peer[0]:,.0f} | {peer[1]:,.0f} | | 1 |")
    for name, (cold, warm) in rates.items():
        print(
            f"| {name} | {cold:,.0f} | {warm:,.0f} | {cold / peer[1]:.0f} | {warm / peer[1]:.0f} |"
        )
    print()
    flat = [pair for document in everything for pair in document]
    for size in (10, 1000, 50_000):
        cold, warm = statements(options.kb, flat[:size])
        print(f"{len(flat[:size]):,} pairs: {cold} statements cold, {warm} warm")
    print(f"Memory grew by {growth / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
