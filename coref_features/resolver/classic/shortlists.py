"""The candidates and features that the tournament and cluster ranking share with the default model.

Its first pass is the single-candidate classifier that chooses who competes. Nothing else that the
first pass believes is passed on, apart from which mentions' knowledge speaks for a candidate.
"""

from coref_features.resolver.knowledge.service import group_of
from coref_features.resolver.learning.boosting import Columns
from coref_features.resolver.linking.scorer import Pass
from coref_features.resolver.mentions.detection import LabelledMentions

Shortlist = tuple[LabelledMentions, Pass]

_FROM_THE_FIRST_PASS = ("first_", "chain_", "future_")


def pair_columns(rows: Pass) -> Columns:
    return {
        name: values
        for name, values in rows.columns.items()
        if group_of(name) or not name.startswith(_FROM_THE_FIRST_PASS)
    }


def is_of_anaphor(name: str) -> bool:
    """Whether a column is the same for all of an anaphor's candidates."""
    return name.startswith("anaphor_") and not name.endswith(("_shared", "_extra_words"))
