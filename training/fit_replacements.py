"""Fits the chance that a replacement is right, for each shipped model.

    python -m training.fit_replacements

The examples are the replacements in OntoGUM's development part, judged by its chains.
"""

import argparse
import json
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import coreference_data as data
from benchmarks.rewriting import Judged, on_ontogum
from coref_features.resolver.api import Resolver
from coref_features.resolver.model import SHIPPED
from coref_features.resolver.output.calibration import WEIGHTS, evidence

_PENALTY = 2.0  # a few long chains hold many of the examples


def fit(judged: Sequence[Judged]) -> dict[str, float]:
    rows = [evidence(each.referent) for each in judged]
    values = np.array([list(row.values()) for row in rows], dtype=float)
    labels = np.array([each.is_right for each in judged], dtype=float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = values @ weights
        total = (np.logaddexp(0, odds) - labels * odds).sum() + _PENALTY * weights @ weights
        return total, values.T @ (expit(odds) - labels) + 2 * _PENALTY * weights

    weights = minimize(loss, np.zeros(values.shape[1]), jac=True).x
    return dict(zip(rows[0], weights.round(3).tolist(), strict=True))


def main() -> None:
    folder = data.argument_parser(__doc__).parse_args().data
    weights = {}
    for name in SHIPPED:
        model = data.model(argparse.Namespace(model=name))
        with Resolver(model=model) as resolver:
            weights[model.plain.scorer.kind] = fit(on_ontogum(resolver, folder, "dev")[0])
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
