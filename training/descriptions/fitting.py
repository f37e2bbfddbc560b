"""Fitting the two models to examples' rows."""

import random
from collections.abc import Sequence

import numpy as np

from coref_features.resolver.descriptions import knowledge
from coref_features.resolver.descriptions.scoring import PRIOR, first_columns
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Floats,
    Groups,
    TreeParameters,
    Trees,
    column_names,
)
from training.descriptions.examples import Rows

FIRST = TreeParameters(
    trees=260,
    leaves=20,
    rate=0.07,
    column_share=0.35,
    random_splits=True,
    rising=(
        *knowledge.FAVOURING,
        *column_names(
            "fit loose_fit fit_share loose_fit_share class_share anaphor_referred_identity"
        ),
        *column_names("salience salience_share noun_heads_name noun_said_of_it"),
    ),
    falling=(
        *knowledge.OPPOSING,
        *(
            f"{fit}_{name}"
            for fit in ("fit", "loose_fit")
            for name in ("behind", "rivals", "nearer")
        ),
        *column_names("sentences anaphor_noun_introduced"),
    ),
)
SECOND = TreeParameters(
    trees=80,
    leaves=6,
    rate=0.06,
    column_share=0.7,
    smallest_leaf=40,
    rising=tuple(column_names("pairs_direct pairs_with_indirect uses_last uses_before uses_after")),
    falling=("pairs_elsewhere",),
)
# A knowledge base of format 1 has none of the first, and an older server none of the second.
_HIDDEN = {"referred": 0.15, "stated": 0.08}


def training_columns(rows: Rows, rng: random.Random) -> Columns:
    """Each group of knowledge that a user may lack is hidden from some examples."""
    hidden = {group for group, share in _HIDDEN.items() if rng.random() < share}
    columns = {
        name: np.full_like(values, np.nan) if hidden & set(name.split("_")) else values
        for name, values in rows.candidates.columns.items()
    }
    return first_columns(rows.candidates._replace(columns=columns))


def fit(
    examples: Sequence[Rows],
    columns: Sequence[Columns],
    parameters: TreeParameters,
    offsets: Sequence[Floats] | None = None,
) -> Trees:
    """`columns` and `offsets` have an item for each example."""
    known = np.concatenate([each.known for each in examples])
    keys = np.concatenate(
        [n << 32 | each.candidates.description for n, each in enumerate(examples)]
    )
    start = np.concatenate(offsets) if offsets else np.full(len(known), PRIOR)
    return boosting.fit_ranker(
        boosting.select(boosting.concatenate(columns), known),
        np.concatenate([each.right for each in examples])[known],
        Groups(keys[known]),
        parameters,
        may_abstain=True,
        offsets=start[known],
    )
