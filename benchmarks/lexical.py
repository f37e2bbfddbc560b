"""The lexical development sets, with each measure from raw counts up to the combined score.

python -m benchmarks.lexical   # builds the reference corpus without WordNet and with it
python -m benchmarks.lexical --kb text-only.sqlite --with-wordnet wiki.sqlite
"""

import argparse
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.stats import spearmanr

from benchmarks.profiles import balanced_accuracy, labelled
from corefkb import build
from kb.read.scores import MEASURES, score_pairs
from kb.store import Store, open_store

HYPERNYM_SETS = [f"hypernym-{name}" for name in ("bless", "eval", "leds", "shwartz", "wbless")]
OTHER_SETS = ["part-bless", "similar-simlex-nouns", "similar-wordsim", "object-keller-lapata"]
COLUMNS = ["count", "patterns", "ppmi", "svd", "cosine", "association", "combined"]


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    """Tied pairs enter together, so the order of the file cannot matter."""
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.append(scores[order][1:] != scores[order][:-1], True))
    right = np.cumsum(labels[order])[ends]
    return float(np.diff(right, prepend=0) @ (right / (ends + 1)) / labels.sum())


def evaluate(store: Store, path: Path, measure: str) -> tuple[float, float]:
    """The figure, with unknown pairs ranked last, and the share that is unknown."""
    relation = path.name.partition("-")[0]
    if measure not in MEASURES[relation]:
        return np.nan, np.nan
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    with store.read() as knowledge:
        found = score_pairs(knowledge, relation, [(r[0], r[1]) for r in rows], measure)
    scores = np.array([-1e9 if score is None else score for score in found])
    gold = np.array([float(row[2]) for row in rows])
    is_graded = relation in ("similar", "object")
    figure = spearmanr(scores, gold)[0] if is_graded else average_precision(scores, gold)
    return figure, found.count(None) / len(found)


def animacy(store: Store, path: Path) -> tuple[float, float]:
    with store.read() as knowledge:
        rows = labelled(knowledge, path)
    return balanced_accuracy(rows), np.mean([profile.animate is None for *_, profile in rows])


def built(data: Path, folder: Path, *, wordnet: bool) -> Path:
    """The two builds share their mining. The one with WordNet has the categories too."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / ("with-wordnet.sqlite" if wordnet else "text-only.sqlite")
    names = ("corpus", "categories") if wordnet else ("corpus",)
    inputs = [f"{name}={data / name}" for name in names]
    build(inputs, path, work_dir=folder / "work", wordnet=wordnet)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", help="built with --no-wordnet")
    parser.add_argument("--with-wordnet", help="the same corpus, built with WordNet")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--folder", type=Path, default=user_cache_path("corefkb") / "lexical")
    arguments = parser.parse_args()
    if not arguments.kb:
        places = arguments.data, arguments.folder
        arguments.kb = built(*places, wordnet=False)
        arguments.with_wordnet = arguments.with_wordnet or built(*places, wordnet=True)
    text_only = open_store(arguments.kb)
    richer = open_store(arguments.with_wordnet) if arguments.with_wordnet else None

    def row(name: str) -> list[float]:
        path = arguments.data / "lexical" / f"{name}.tsv"
        ladder = [evaluate(text_only, path, measure) for measure in COLUMNS]
        beside = evaluate(richer, path, "combined")[0] if richer else np.nan
        return [*(figure for figure, _ in ladder), ladder[-1][1], beside]

    table = {name: row(name) for name in HYPERNYM_SETS}
    table["**hypernym mean**"] = list(np.mean(list(table.values()), axis=0))
    table |= {name: row(name) for name in OTHER_SETS}
    path = arguments.data / "lexical/animacy-gum.tsv"
    beside = animacy(richer, path)[0] if richer else np.nan
    table["animacy-gum"] = [*[np.nan] * (len(COLUMNS) - 1), *animacy(text_only, path), beside]
    print("| Set |", " | ".join([*COLUMNS, "unknown", "with WordNet"]), "|")
    print("|---" * (len(COLUMNS) + 3) + "|")
    for name, figures in table.items():
        print(f"| {name} |", " | ".join("" if np.isnan(f) else f"{f:.3f}" for f in figures), "|")


if __name__ == "__main__":
    main()
