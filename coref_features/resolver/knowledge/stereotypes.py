"""A corpus's engineers are mostly "he", but the resolver must not hold that against a "she".

So a common noun keeps its chance of being a person, and loses the choice between the two, unless
it is male or female by definition.
"""

from collections.abc import Sequence

import numpy as np

from coref_features.mentions import Mention
from coref_features.resolver.learning.boosting import Columns, Indices
from extractors.english.gendered_nouns import is_gendered

GENDERS = tuple(f"agreement_{name}" for name in ("masculine", "feminine", "neuter", "plural"))
_FEMALE_AND_MALE = (0, 1)  # among Soon et al.'s classes


def debiased(mentions: Sequence[Mention], of_mentions: Columns) -> Columns:
    is_open = np.array([may_be_either(mention) for mention in mentions], dtype=bool)
    is_open &= ~np.isin(of_mentions["wordnet_soon_class_number"], _FEMALE_AND_MALE)
    half = (of_mentions[GENDERS[0]] + of_mentions[GENDERS[1]]) / 2
    return of_mentions | {n: np.where(is_open, half, of_mentions[n]) for n in GENDERS[:2]}


def gender_agreement(of_mentions: Columns, pairs: Indices) -> Columns:
    """The service's two features of this name, from the debiased profiles."""
    genders = np.column_stack([of_mentions[name] for name in GENDERS])
    a, b = genders[pairs[:, 0]], genders[pairs[:, 1]]
    same = np.vecdot(a, b)
    relative = same / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
    return {"agreement_gender": same, "agreement_gender_relative": relative}


def may_be_either(mention: Mention) -> bool:
    return mention.kind == "nominal" and not is_gendered((mention.lemma or "").lower())
