"""Log odds that are added to the learned scores, where a training corpus has too few examples.

Pronouns can point forwards: "In his youth, Bach sang", and "I am tired," Bach said. And among many
people, "he" or "she" is more often one with a name, and one whose name suits it. The odds were
chosen on development data, and strong evidence outweighs them.
"""

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Kind, Number
from coref_features.resolver.learning.boosting import Columns, Floats
from coref_features.resolver.mentions.codes import FAMILY_CODES
from coref_features.resolver.mentions.features import NAMED_SUBJECT

_SUBJECT_TAKES_IT_UP = 3.5
_POINTS_BACK_AT_ANOTHER = -3.0
_SPEAKER_IS_I = 4.0
_LATER_SPEAKER_IS_I = 1.5  # named in another sentence
_PERSON_HAS_A_NAME = 0.75
_OTHER_GENDER = -2.5
_RARE_GENDER = 0.15  # a share of "he" and "she" together


def points_forward(columns: Columns) -> NDArray[np.bool_]:
    """A pronoun with the subject or speaker that follows it: these are always shortlisted."""
    awaited = _awaits_name(columns) & (columns["is_subject_ahead"] > 0)
    return _is_cataphor_of_name(columns) | awaited | _is_speaker(columns)


def prior_odds(columns: Columns) -> Floats:
    """For the second pass's rows."""
    has_noun = columns["chain_names"] + columns["chain_nominals"] > 0
    is_another = _awaits_name(columns) & has_noun & (columns["chain_is_subject_ahead"] == 0)
    speaker_odds = np.where(columns["sentence_distance"] == 0, _SPEAKER_IS_I, _LATER_SPEAKER_IS_I)
    is_named = _is_he_or_she(columns, "anaphor") & (columns["antecedent_kind"] == Kind.NAME)
    return (
        _SUBJECT_TAKES_IT_UP * _is_cataphor_of_name(columns)
        + _POINTS_BACK_AT_ANOTHER * is_another
        + speaker_odds * _is_speaker(columns)
        + _PERSON_HAS_A_NAME * is_named
        + _OTHER_GENDER * _is_other_gender(columns)
    )


def _is_speaker(columns: Columns) -> NDArray[np.bool_]:
    return (columns["is_quoted"] > 0) & (columns["antecedent_family"] == FAMILY_CODES["i"])


def _is_other_gender(columns: Columns) -> NDArray[np.bool_]:
    """Without knowledge, no pair is."""
    own, either = (columns.get(f"agreement_{name}", np.nan) for name in ("gender", "personal"))
    return _is_he_or_she(columns, "anaphor") & (own < _RARE_GENDER * either) & (either > 0.5)


def _is_he_or_she(columns: Columns, side: str) -> NDArray[np.bool_]:
    return columns[f"{side}_family"] == FAMILY_CODES["he"]


def _is_cataphor_of_name(columns: Columns) -> NDArray[np.bool_]:
    is_name = (columns["anaphor_kind"] == Kind.NAME) & (columns["anaphor_number"] != Number.PLURAL)
    return (columns["is_cataphor"] > 0) & _is_he_or_she(columns, "antecedent") & is_name


def _awaits_name(columns: Columns) -> NDArray[np.bool_]:
    return _is_he_or_she(columns, "anaphor") & (columns["anaphor_subject_after"] >= NAMED_SUBJECT)
