"""Boosted trees over named columns: a classifier, and a ranker with a softmax over each group."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import DTypeLike, NDArray

# A column whose name ends in "_id" holds the codes of a category.
Columns = dict[str, NDArray[Any]]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

_BLOCK = 10_000  # rows scored at once, so that a book's pairs are never copied whole
# Early exit: after so many trees, a row is dropped if it is so far behind in log odds.
_EXIT_POINTS = (15, 30, 60, 110, 200)
_EXIT_MARGIN = 5.5


@dataclass(frozen=True)
class TreeParameters:
    """How many trees to train, and how large."""

    trees: int
    leaves: int = 31
    rate: float = 0.1
    column_share: float = 0.4
    smallest_leaf: int = 30
    penalty: float = 10.0
    seed: int = 0
    threads: int = 1
    # Trying one random threshold a column overfits less, where examples are few.
    random_splits: bool = False
    # Columns whose parameters can only raise the score, and only lower it.
    rising: tuple[str, ...] = ()
    falling: tuple[str, ...] = ()


class Trees:
    """A trained model. One with no trees, for want of examples, scores everything 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._booster = lightgbm.Booster(model_str=text) if text else None
        self.names: list[str] = self._booster.feature_name() if self._booster else []

    def score(self, columns: Columns) -> Floats:
        """Log odds. A column that is absent counts as unknown."""
        if self._booster is None or not row_count(columns):
            return np.zeros(row_count(columns))
        starts = range(0, row_count(columns), _BLOCK)
        blocks = (as_matrix(select(columns, slice(n, n + _BLOCK)), self.names) for n in starts)
        predict = self._booster.predict
        return np.concatenate([predict(block, raw_score=True, num_threads=1) for block in blocks])

    def score_with_early_exit(self, columns: Columns, offsets: Floats, groups: "Groups") -> Floats:
        """`offsets` plus the scores, but rows that fall far behind their group meet no more trees.

        Most of an anaphor's candidates are plainly wrong, so this saves most of the work.
        """
        scores = offsets.astype(np.float64)
        if self._booster is None:
            return scores
        size = self._booster.num_trees()
        stages = list(pairwise([0, *(point for point in _EXIT_POINTS if point < size), size]))
        for start, end in groups.blocks(_BLOCK):
            matrix = as_matrix(select(columns, slice(start, end)), self.names)
            own, rivals = scores[start:end], Groups(groups.of_row[start:end])
            active = np.arange(end - start)
            for first, last in stages:
                added = self._booster.predict(
                    matrix, first, last - first, raw_score=True, num_threads=1
                )
                own[active] += np.asarray(added)
                stays = (np.maximum(rivals.largest(own), 0) - own)[active] < _EXIT_MARGIN
                active, matrix = active[stays], matrix[stays]
                if not len(active):
                    break
        return scores

    def contributions(self, columns: Columns) -> Floats:
        """Each column's share of each row's score (SHAP values), in the order of `names`."""
        if self._booster is None or not row_count(columns):
            return np.zeros((row_count(columns), len(self.names)))
        matrix = as_matrix(columns, self.names)
        return np.asarray(self._booster.predict(matrix, pred_contrib=True, num_threads=1))[:, :-1]

    def gains(self) -> dict[str, float]:
        gains = self._booster.feature_importance("gain").tolist() if self._booster else []
        return dict(zip(self.names, gains, strict=True))


class Groups:
    """Runs of equal keys among rows, such as each anaphor's candidates."""

    def __init__(self, keys: NDArray[Any]) -> None:
        is_first = np.ones(len(keys), dtype=bool)
        is_first[1:] = keys[1:] != keys[:-1]
        self.starts = np.flatnonzero(is_first)
        self.of_row = np.cumsum(is_first) - 1

    def blocks(self, size: int) -> Iterator[tuple[int, int]]:
        """Ranges of about `size` rows, which split no group."""
        cuts = np.unique(self.starts[self.of_row[::size]])
        return pairwise([*cuts.tolist(), len(self.of_row)])

    def total(self, values: NDArray[Any]) -> Floats:
        """For each row, the sum over its group."""
        return np.bincount(self.of_row, values, len(self.starts))[self.of_row]

    def largest(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each row, the largest known value of its group."""
        return np.fmax.reduceat(values, self.starts)[self.of_row] if len(values) else values

    def count_before(self, flags: NDArray[Any]) -> NDArray[Any]:
        """For each row, how many earlier rows of its group are flagged."""
        # In single precision, a book's running total would swamp one row's share.
        running = np.cumsum(flags, axis=0, dtype=np.result_type(flags, np.intp)) - flags
        return running - running[self.starts][self.of_row]

    def rank(self, values: NDArray[Any]) -> Indices:
        """0 for the largest of each group. Ties go to the earlier row."""
        ranks = np.empty(len(values), dtype=np.intp)
        positions = np.arange(len(values)) - self.starts[self.of_row]
        ranks[np.lexsort((-values, self.of_row))] = positions
        return ranks

    def softmax(self, scores: Floats, *, may_abstain: bool) -> Floats:
        """With `may_abstain`, each group has one more choice, which scores 0."""
        weights = np.exp(np.clip(scores, -40, 40))
        return weights / (self.total(weights) + may_abstain)


def fit_classifier(
    columns: Columns,
    labels: NDArray[Any],
    parameters: TreeParameters,
    offsets: Floats | None = None,
) -> Trees:
    """The model learns what to add to `offsets`, which are log odds."""
    return _fit(columns, labels, parameters, "binary", offsets)


def fit_ranker(
    columns: Columns,
    labels: NDArray[Any],
    groups: Groups,
    parameters: TreeParameters,
    *,
    may_abstain: bool,
    offsets: Floats | None = None,
) -> Trees:
    """Maximise the chance of each group's right rows together, or of abstaining if it has none.

    The model learns what to add to `offsets`.
    """
    right = labels.astype(np.float64)
    base = np.zeros(len(right)) if offsets is None else offsets

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        predicted = groups.softmax(scores + base, may_abstain=may_abstain)
        wanted = predicted * right
        wanted /= groups.total(wanted) + 1e-30
        return predicted - wanted, predicted * (1 - predicted) + 1e-6

    return _fit(columns, labels, parameters, objective)


def sigmoid(scores: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(scores, -40, 40)))


def logit(chances: Floats) -> Floats:
    bounded = np.clip(chances, 0.005, 0.995)
    return np.log(bounded / (1 - bounded))


def column_names(text: str) -> list[str]:
    return text.split()


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values()), ()))


def from_rows(rows: Iterable[Mapping[str, float]], dtype: DTypeLike = np.float32) -> Columns:
    """Columns from rows that all have the same keys in the same order. No row is kept."""
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return {}
    values = chain.from_iterable(row.values() for row in chain([first], rows))
    matrix = np.fromiter(values, dtype).reshape(-1, len(first))
    return dict(zip(first, np.ascontiguousarray(matrix.T), strict=True))


def select(columns: Columns, rows: NDArray[Any] | slice, prefix: str = "") -> Columns:
    return {prefix + name: values[rows] for name, values in columns.items()}


def concatenate(parts: Sequence[Columns]) -> Columns:
    filled = [part for part in parts if row_count(part)]
    names = filled[0] if filled else ()
    return {name: np.concatenate([part[name] for part in filled]) for name in names}


def as_matrix(columns: Columns, names: Sequence[str]) -> NDArray[np.float32]:
    matrix = np.empty((row_count(columns), len(names)), dtype=np.float32, order="F")
    for position, name in enumerate(names):
        matrix[:, position] = columns.get(name, np.nan)
    return matrix


def _fit(
    columns: Columns,
    labels: NDArray[Any],
    parameters: TreeParameters,
    objective: str | Callable[..., Any],
    offsets: Floats | None = None,
) -> Trees:
    if not len(labels):
        return Trees("")
    names = list(columns)
    options: dict[str, Any] = {
        "num_leaves": parameters.leaves,
        "learning_rate": parameters.rate,
        "feature_fraction": parameters.column_share,
        "min_data_in_leaf": parameters.smallest_leaf,
        "min_sum_hessian_in_leaf": 1.0,
        "lambda_l2": parameters.penalty,
        "max_delta_step": 3.0,
        "max_bin": 63,
        "bin_construct_sample_cnt": 50_000,
        "feature_pre_filter": False,
        "cat_smooth": 20,
        "seed": parameters.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": parameters.threads,
        "metric": "none",
        "verbosity": -1,
    }
    if parameters.random_splits:
        options["extra_trees"] = True
    if parameters.rising or parameters.falling:
        options["monotone_constraints"] = [
            (name in parameters.rising) - (name in parameters.falling) for name in names
        ]
    data = lightgbm.Dataset(
        as_matrix(columns, names),
        labels.astype(np.float32),
        init_score=offsets,
        feature_name=names,
        categorical_feature=[name for name in names if name.endswith("_id")],
        params=options,
    )
    if not any(data.construct().feature_num_bin(name) > 1 for name in names):
        return Trees("")
    booster = lightgbm.train(options | {"objective": objective}, data, parameters.trees)
    return Trees(booster.model_to_string())
