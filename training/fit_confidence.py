"""Fit the weights that turn a mined fact's evidence into its confidence.

python -m training.fit_confidence wiki.sqlite.work

The facts in `labelled_facts.tsv` were drawn from a build of the reference corpus, some at random
and some among the best of frequent terms, and are model-labelled. The report is cross-validated.
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from extractors.base.terms import term_id
from kb.write.staging import Staging
from pipelines.mining.counts import MergedCounts
from pipelines.mining.job import Corpus
from pipelines.scoring import confidence
from pipelines.scoring.assembly import Assembly
from pipelines.scoring.pairs import Origins, Pairs, Totals
from pipelines.scoring.semantics import Semantics
from pipelines.scoring.smoothing import add_smoothing
from pipelines.scoring.thesaurus import add_thesaurus

LABELS = Path(__file__).with_name("labelled_facts.tsv")
WEIGHTS = Path(confidence.__file__).with_suffix(".json")
BANDS = (0.0, 0.3, 0.5, 0.7, 0.9, 1.0)
FOLDS = 10
PENALTY = 0.15


def learn_semantics(counts: MergedCounts) -> Semantics:
    with tempfile.TemporaryDirectory() as folder:
        assembly = Assembly(counts, Staging(Path(folder)))
        semantics = add_thesaurus(assembly)
        add_smoothing(assembly, semantics)
    return semantics


def describe_relation(
    counts: MergedCounts, relation: str, semantics: Semantics
) -> tuple[Pairs, dict[str, np.ndarray]]:
    origins = Origins((source, pattern) for _, pattern, source in counts.origins)
    pairs = Pairs(origins.label(counts.read(relation)))
    expected = pairs.expected(Totals.of_others(counts.parts(relation)))
    return pairs, confidence.describe(pairs, expected, origins, semantics)


def read_labels(relation: str) -> dict[tuple[int, int], int]:
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return {
        (term_id(r["term"], "t" in r["names"]), term_id(r["other"], "o" in r["names"])): int(
            r["right"]
        )
        for r in rows
        if r["relation"] == relation
    }


def fit(signs: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Logistic regression. The first column is the constant, which is not penalised."""

    def loss(weights: np.ndarray) -> float:
        odds = signs @ weights
        return np.sum(np.logaddexp(0, odds) - right * odds) + PENALTY * weights[1:] @ weights[1:]

    return minimize(loss, np.zeros(signs.shape[1])).x


def fit_relation(relation: str, pairs: Pairs, signs: dict[str, np.ndarray]) -> dict[str, float]:
    labels = read_labels(relation)
    keys = list(zip(pairs.term.tolist(), pairs.other.tolist(), strict=True))
    rows = [row for row, key in enumerate(keys) if key in labels]
    right = np.array([labels[keys[row]] for row in rows])
    matrix = np.column_stack([values[rows] for values in signs.values()])
    fold, held_out = np.arange(len(rows)) % FOLDS, np.zeros(len(rows))
    for number in range(FOLDS):
        weights = fit(matrix[fold != number], right[fold != number])
        held_out[fold == number] = expit(matrix[fold == number] @ weights)
    band = np.searchsorted(BANDS[1:-1], held_out)
    cells = [
        f"{right[band == n].mean():.0%} of {(band == n).sum()}" if (band == n).any() else ""
        for n in range(len(BANDS) - 1)
    ]
    print(f"| {relation} |", " | ".join(cells), "|")
    return dict(zip(signs, fit(matrix, right).round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work_dir", help="the work folder of a build of the reference corpus")
    counts = Corpus.latest(parser.parse_args().work_dir).counts
    semantics = learn_semantics(counts)
    print("Share right, for confidence between", BANDS)
    names = [relation.name.lower() for relation in confidence.JUDGED]
    weights = {
        name: fit_relation(name, *describe_relation(counts, name, semantics)) for name in names
    }
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
