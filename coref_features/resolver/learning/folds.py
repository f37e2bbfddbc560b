"""Out-of-fold training: a later stage learns from what an earlier one says of unseen documents."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Fitted = TypeVar("Fitted")


def cross_fit(
    items: Sequence[Item], fit: Callable[[Sequence[Item]], Fitted], folds: int
) -> tuple[Fitted, list[Fitted]]:
    """A model of all the items, and for each item a model that has not seen it."""
    whole = fit(items)
    folds = min(folds, len(items))
    if folds < 2:
        return whole, [whole] * len(items)
    partial = [
        fit([item for n, item in enumerate(items) if n % folds != fold]) for fold in range(folds)
    ]
    return whole, [partial[n % folds] for n in range(len(items))]
