"""Fit the weights that turn a mined fact's evidence into its confidence.

python -m training.fit_confidence wiki.sqlite.work wikinews.sqlite.work craft.sqlite.work

The facts in `labelled_facts.tsv` are model-labelled. They were drawn from builds of the reference
corpus (some at random and some among the best of frequent terms), of Wikinews and of CRAFT's
training articles. One set of weights serves all three. The report is cross-validated.
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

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
CORPORA = ("wikipedia", "wikinews", "craft")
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


def read_labels(corpus: str, relation: str) -> dict[tuple[int, int], int]:
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return {
        (term_id(r["term"], "t" in r["names"]), term_id(r["other"], "o" in r["names"])): int(
            r["right"]
        )
        for r in rows
        if (r["corpus"], r["relation"]) == (corpus, relation)
    }


def fit(features: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Logistic regression. The first column is the constant, which is not penalised."""

    def loss(weights: np.ndarray) -> float:
        odds = features @ weights
        return np.sum(np.logaddexp(0, odds) - right * odds) + PENALTY * weights[1:] @ weights[1:]

    return minimize(loss, np.zeros(features.shape[1])).x


class Examples(NamedTuple):
    """The labelled facts of one relation that one corpus has."""

    features: dict[str, np.ndarray]
    right: np.ndarray


def examples(
    corpus: str, relation: str, pairs: PairEvidence, features: dict[str, np.ndarray]
) -> Examples:
    labels = read_labels(corpus, relation)
    keys = list(zip(pairs.term.tolist(), pairs.other.tolist(), strict=True))
    rows = [row for row, key in enumerate(keys) if key in labels]
    right = np.array([labels[keys[row]] for row in rows])
    return Examples({name: values[rows] for name, values in features.items()}, right)


def fit_relation(relation: str, found: dict[str, Examples]) -> dict[str, float]:
    matrix = np.vstack([np.column_stack([*each.features.values()]) for each in found.values()])
    right = np.concatenate([each.right for each in found.values()])
    corpora = np.repeat([*found], [len(each.right) for each in found.values()])
    fold, held_out = np.arange(len(right)) % FOLDS, np.zeros(len(right))
    for number in range(FOLDS):
        weights = fit(matrix[fold != number], right[fold != number])
        held_out[fold == number] = expit(matrix[fold == number] @ weights)
    band = np.searchsorted(BANDS[1:-1], held_out)
    for corpus in found:
        verdicts = [right[(band == n) & (corpora == corpus)] for n in range(len(BANDS) - 1)]
        cells = [f"{each.mean():.0%} of {len(each)}" if len(each) else "" for each in verdicts]
        print(f"| {relation} | {corpus} |", " | ".join(cells), "|")
    names = found[CORPORA[0]].features
    weights = dict(zip(names, fit(matrix, right).round(2).tolist(), strict=True))
    return {name: weight for name, weight in weights.items() if weight}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in CORPORA:
        parser.add_argument(name, help="the work folder of its build")
    arguments = parser.parse_args()
    found: dict[str, dict[str, Examples]] = {r.name.lower(): {} for r in confidence.JUDGED}
    for name in CORPORA:
        corpus = Corpus.latest(getattr(arguments, name))
        semantics = learn_semantics(corpus)
        for relation, by_corpus in found.items():
            described = describe_relation(corpus.counts, relation, semantics)
            by_corpus[name] = examples(name, relation, *described)
    print("Share right, for confidence between", BANDS)
    weights = {relation: fit_relation(relation, each) for relation, each in found.items()}
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
