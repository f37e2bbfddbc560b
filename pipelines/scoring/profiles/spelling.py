"""Tells women's first names from men's by their letters, as learnt from the corpus's own names."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

_PENALTY = 3.0
_STEPS = 60


class SpellingModel:
    """A logistic regression over a word's endings, openings and letter triples."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self.share = lru_cache(maxsize=50_000)(self._share)

    @classmethod
    def fit(cls, words: Sequence[str], labels: np.ndarray, worth: np.ndarray) -> "SpellingModel":
        numbers: dict[str, int] = {}
        rows = [[numbers.setdefault(p, len(numbers)) for p in _pieces(word)] for word in words]
        columns = np.array([column for row in rows for column in row], np.int64)
        cells = np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_array(cells, shape=(len(rows), len(numbers)))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = matrix @ weights
            cost = worth @ (np.logaddexp(0, odds) - labels * odds) + _PENALTY * weights @ weights
            return cost, (worth * (expit(odds) - labels)) @ matrix + 2 * _PENALTY * weights

        fitted = np.zeros(len(numbers))
        if numbers:
            fitted = minimize(
                loss, fitted, method="L-BFGS-B", jac=True, options={"maxiter": _STEPS}
            ).x
        return cls(dict(zip(numbers, fitted.tolist(), strict=True)))

    def _share(self, word: str) -> float:
        odds = sum(self.weights.get(piece, 0.0) for piece in _pieces(word))
        return 0.5 + 0.5 * math.tanh(odds / 2)


def _pieces(word: str) -> list[str]:
    marked = f"<{word.lower()[:30]}>"
    triples = [marked[at : at + 3] for at in range(len(marked) - 2)]
    return [marked[-2:], marked[-4:], marked[-5:], marked[:4], marked[:5], *triples]
