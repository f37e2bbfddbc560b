"""Fit the weights that tell "the book", which is the novel, from "the plot", which is not.

python -m training.fit_referred wiki.sqlite.work

The pairs in `labelled_references.tsv` were drawn from a build of Wikipedia and Wikinews, and are
model-labelled. The report is cross-validated.
"""

import argparse
import csv
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.special import expit

from extractors.base.terms import term_id
from extractors.miners.referred import RELATION, TYPES
from pipelines.mining.corpus import Corpus
from pipelines.mining.counts import MergedCounts
from pipelines.scoring import referred
from pipelines.scoring.pairs import Origins, PairEvidence
from pipelines.scoring.referred_cues import Features, TypeCounts, type_features
from pipelines.scoring.semantics import Semantics
from training.fit_confidence import fit, learn_semantics

LABELS = Path(__file__).with_name("labelled_references.tsv")
WEIGHTS = Path(referred.__file__).with_suffix(".json")
BANDS = (0.0, 0.3, 0.5, 0.7, 0.9, 1.0)
FOLDS = 10


def read_labels(level: str) -> dict[tuple[int, int], int]:
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return {
        (term_id(r["term"], r["is_name"] == "1"), term_id(r["noun"], False)): int(r["right"])
        for r in rows
        if r["level"] == level
    }


def fit_level(
    level: str, terms: np.ndarray, nouns: np.ndarray, features: Features
) -> dict[str, float]:
    labels = read_labels(level)
    keys = list(zip(terms.tolist(), nouns.tolist(), strict=True))
    rows = [row for row, key in enumerate(keys) if key in labels]
    right = np.array([labels[keys[row]] for row in rows])
    matrix = np.column_stack([values[rows] for values in features.values()]).astype(float)
    # By noun, since so many of the features are the noun's alone.
    fold, held_out = nouns[rows] % FOLDS, np.zeros(len(rows))
    for number in range(FOLDS):
        weights = fit(matrix[fold != number], right[fold != number])
        held_out[fold == number] = expit(matrix[fold == number] @ weights)
    band = np.searchsorted(BANDS[1:-1], held_out)
    cells = [
        f"{right[band == n].mean():.0%} of {(band == n).sum()}" if (band == n).any() else ""
        for n in range(len(BANDS) - 1)
    ]
    print(f"| {level} |", " | ".join(cells), "|")
    return dict(zip(features, fit(matrix, right).round(2).tolist(), strict=True))


def fit_weights(counts: MergedCounts, semantics: Semantics) -> dict[str, dict[str, float]]:
    """Types come first, since a name is judged by its types."""
    seen, ids = TypeCounts(counts, semantics.vocabulary), semantics.vocabulary.ids
    features = type_features(seen, semantics)
    of_types = fit_level("type", ids[seen.type], ids[seen.noun], features)
    scores = referred.TypeScores.of(seen, referred.estimate(of_types, features))

    origins = Origins((source, pattern) for _, pattern, source in counts.origins)
    pairs = PairEvidence(origins.label(pa.concat_tables(counts.parts(RELATION))))
    types = pa.concat_tables(counts.parts(TYPES))
    features = referred.bearer_features(pairs, types, origins, scores, semantics)
    return {"type": of_types, "bearer": fit_level("bearer", pairs.term, pairs.other, features)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work_dir", help="the work folder of a build of Wikipedia and Wikinews")
    corpus = Corpus.latest(parser.parse_args().work_dir)
    print("Share right, for confidence between", BANDS)
    weights = fit_weights(corpus.counts, learn_semantics(corpus))
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
