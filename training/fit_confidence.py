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
import pyarrow as pa
from scipy.optimize import minimize
from scipy.special import expit

from extractors.base.terms import term_id
from kb.write.staging import Staging
from pipelines.config.model import Thresholds
from pipelines.execution.cache import Lease
from pipelines.execution.progress import Progress
from pipelines.execution.runner import Runner
from pipelines.execution.runner_options import RunnerOptions
from pipelines.mining.corpus import Corpus
from pipelines.mining.counts import MergedCounts
from pipelines.scoring import confidence
from pipelines.scoring.association import find_associations
from pipelines.scoring.pairs import Origins, PairEvidence, TermTotals
from pipelines.scoring.semantics import Semantics
from pipelines.scoring.thesaurus import build_thesaurus
from pipelines.steps.scheduler import Scheduler
from pipelines.steps.task import Step

LABELS = Path(__file__).with_name("labelled_facts.tsv")
WEIGHTS = Path(confidence.__file__).with_suffix(".json")
BANDS = (0.0, 0.3, 0.5, 0.7, 0.9, 1.0)
FOLDS = 10
PENALTY = 0.15


def learn_semantics(corpus: Corpus) -> Semantics:
    """As a build with the default thresholds learns them. The results go to a temporary folder."""
    steps = [Step("thesaurus", build_thesaurus, tables=["neighbours", "vectors"])]
    steps.append(Step("association", find_associations, tables=["vectors"]))
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(RunnerOptions(workers=1), folder, Progress())
        scheduler = Scheduler(corpus, Thresholds(), runner, Lease(folder, "fitting"))
        return Semantics.load(scheduler.run(steps, Staging(Path(folder, "staging"))))


def describe_relation(
    counts: MergedCounts, relation: str, semantics: Semantics
) -> tuple[PairEvidence, dict[str, np.ndarray]]:
    origins = Origins((source, pattern) for _, pattern, source in counts.origins)
    pairs = PairEvidence(origins.label(pa.concat_tables(counts.parts(relation))))
    expected = pairs.expected(TermTotals(*counts.other_totals(relation)))
    return pairs, confidence.fact_features(pairs, expected, origins, semantics)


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


def fit(features: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Logistic regression. The first column is the constant, which is not penalised."""

    def loss(weights: np.ndarray) -> float:
        odds = features @ weights
        return np.sum(np.logaddexp(0, odds) - right * odds) + PENALTY * weights[1:] @ weights[1:]

    return minimize(loss, np.zeros(features.shape[1])).x


def fit_relation(
    relation: str, pairs: PairEvidence, features: dict[str, np.ndarray]
) -> dict[str, float]:
    labels = read_labels(relation)
    keys = list(zip(pairs.term.tolist(), pairs.other.tolist(), strict=True))
    rows = [row for row, key in enumerate(keys) if key in labels]
    right = np.array([labels[keys[row]] for row in rows])
    matrix = np.column_stack([values[rows] for values in features.values()])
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
    return dict(zip(features, fit(matrix, right).round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work_dir", help="the work folder of a build of the reference corpus")
    corpus = Corpus.latest(parser.parse_args().work_dir)
    counts, semantics = corpus.counts, learn_semantics(corpus)
    print("Share right, for confidence between", BANDS)
    names = [relation.name.lower() for relation in confidence.JUDGED]
    weights = {
        name: fit_relation(name, *describe_relation(counts, name, semantics)) for name in names
    }
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
