"""What a small layer costs: in CoNLL points, in time for features, and in time to build.

python -m benchmarks.stacking --work stacking --large wiki.sqlite
"""

import bz2
import gc
import json
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks import coreference_data as data
from benchmarks.measuring import measure_build
from benchmarks.mention_pairs import Pair, documents_of_pairs
from coref_features.resolver import formats, metrics
from coref_features.resolver.api import Resolver
from coref_features.resolver.knowledge.service import open_service
from coref_features.service import FeatureService
from pipelines.build import build

PARTS = ("accuracy", "features", "building")
_NEWS_WORDS = 10_000
_SINGLE_PAIRS = 300


def write_texts(path: Path, texts: Sequence[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


def news(folder: Path, words: int) -> list[str]:
    texts = []
    with bz2.open(min((folder / "more-text" / "wikinews").iterdir()), "rt") as lines:
        while words > 0:
            texts.append(json.loads(next(lines))["text"])
            words -= len(texts[-1].split())
    return texts


def accuracy(corpus, model, base: str | None, layers: Mapping[str, Path]) -> None:
    def counts(kb):
        with closing(open_service(kb)) as service:
            return data.metric_counts(Resolver(service, model=model), corpus)

    data.print_header("Layer", "CoNLL", "Change (95% interval)")
    alone = counts(base)
    data.print_row("None", f"{100 * metrics.score(alone)['conll'].f1:.2f}", "")
    for label, kb in layers.items():
        found = counts(kb)
        change = metrics.bootstrap(found, alone)
        interval = f"{100 * change.gain:+.2f} ({100 * change.low:+.2f} to {100 * change.high:+.2f})"
        data.print_row(label, f"{100 * metrics.score(found)['conll'].f1:.2f}", interval)


def cold_and_warm(work: list[list[Pair]], kbs: Sequence[str | Path | None]) -> np.ndarray:
    """Each one's seconds. They take turns call by call, so that a busy spell falls on all."""
    seconds = np.zeros((len(kbs), 2))
    with ExitStack() as held:
        services = [held.enter_context(FeatureService(kb)) for kb in kbs]
        for warmth, (call, pairs) in product(range(2), enumerate(work)):
            for turn in np.roll(range(len(kbs)), call):
                began = time.process_time()
                services[turn].features(pairs)
                seconds[turn, warmth] += time.process_time() - began
    return seconds


def features(documents, base: str | None, layers: Mapping[str, Path]) -> None:
    kbs = [base, *layers.values()]
    single = [[pair] for pairs in documents for pair in pairs[::500]][:_SINGLE_PAIRS]
    cold_and_warm([documents[0][:1000]], kbs)  # loads the analyser's model
    data.print_header("CPU time", "Layer", "Cold", "Warm")
    for name, work in (("A document a call", documents), ("A pair a call", single)):
        # A full collection walks every layer's cache, and would fall on one of them.
        gc.collect()
        gc.disable()
        alone, *stacked = cold_and_warm(work, kbs)
        gc.enable()
        data.print_row(name, "None", *(f"{seconds:.2f} s" for seconds in alone))
        for label, times in zip(layers, stacked, strict=True):
            data.print_row("", label, *(f"{ratio:.2f}×" for ratio in times / alone))


def building(text: Path, folder: Path, bases: Mapping[str, str], repeats: int) -> None:
    def run(*options: str) -> list[float]:
        shutil.rmtree(folder, ignore_errors=True)
        measured = measure_build([text], folder / "layer.sqlite", "--quiet", *options)
        return [measured["cpu_seconds"], measured["kb_bytes"]]

    # Alone, it would otherwise take in WordNet, which is most of so small a build.
    ways = {"None, without WordNet": ["--no-wordnet"]}
    ways |= {label: ["--base", base] for label, base in bases.items()}
    found = np.min([[run(*options) for options in ways.values()] for _ in range(repeats)], axis=0)
    data.print_header("Base", "CPU seconds", "Ratio", "File")
    for label, (seconds, size) in zip(ways, found, strict=True):
        data.print_row(label, seconds, f"{seconds / found[0][0]:.2f}×", f"{size / 1e6:.1f} MB")


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the layers")
    parser.add_argument("--large", help="a large knowledge base to build on as well")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--documents", type=int, help="time the features of only so many")
    parser.add_argument("--repeats", type=int, default=3, help="of each timed build")
    arguments = parser.parse_args()
    work, base = arguments.work, arguments.kb
    work.mkdir(parents=True, exist_ok=True)
    gum = arguments.data / "coref" / "ontogum-dev.conllu.gz"
    texts = {
        "News": write_texts(work / "news.jsonl", news(arguments.data, _NEWS_WORDS)),
        # Their words alone, as a user would mine the documents that are to be resolved.
        "The documents themselves": write_texts(
            work / "own.jsonl", [each.document.text for each in formats.read(gum)]
        ),
    }
    layers = {}
    for label, text in texts.items():
        report = build(text, text.with_suffix(".sqlite"), base=base or "starter")
        layers[f"{label}, {report.sources[0]['words']:,} words"] = text.with_suffix(".sqlite")
    if "accuracy" in arguments.parts:
        accuracy(data.parsed_corpus(gum), data.model(arguments), base, layers)
    if "features" in arguments.parts:
        documents = documents_of_pairs(arguments.data, common_nouns=False)[: arguments.documents]
        features(documents, base, layers)
    if "building" in arguments.parts:
        bases = {"The starter": base or "starter"}
        bases |= {Path(arguments.large).name: arguments.large} if arguments.large else {}
        building(texts["News"], work / "timed", bases, arguments.repeats)


if __name__ == "__main__":
    main()
