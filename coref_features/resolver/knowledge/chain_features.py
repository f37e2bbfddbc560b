"""Knowledge joined with what the text says of a chain.

A corpus has too few links between different nouns for trees to find these combinations alone.
"""

import numpy as np

from coref_features.resolver.knowledge.stereotypes import GENDERS
from coref_features.resolver.learning.boosting import Columns, Groups, Indices
from coref_features.resolver.mentions.provisional import ProvisionalChains

_IS_A = (
    "wordnet_subsumes",
    "mined_instance_of",
    "mined_hypernym",
    "wikipedia_instance_of",
    "wikipedia_alias",
)
_UNRELATED_COSINE = 0.5


def redescription(pairs: Indices, columns: Columns) -> Columns:
    """A short definite phrase for what a recent chain is known to be: Alaska, "the state"."""
    is_a = np.fmax.reduce([columns[name] for name in _IS_A])
    cosine = np.fmax(columns["mined_cosine"], columns["mined_type_cosine"])
    alike = np.fmax(is_a, 1.4 * (cosine - _UNRELATED_COSINE).clip(0))
    fit = columns["chain_invites_redescription"]
    best = Groups(pairs[:, 1]).largest(fit * alike)
    # The class of a name is often all that is known of it.
    same_class = columns["chain_agreement_semantic_class"] * (columns["chain_names"] > 0)
    return {
        "agreement_redescribes": fit * same_class,
        "mined_any_is_a": is_a,
        "mined_redescribes": fit * is_a,
        "mined_redescribes_loosely": fit * alike,
        "mined_redescribes_best": (fit * alike) ** 2 / (best + 1e-6),
    }


def chain_profiles(provisional: ProvisionalChains, pairs: Indices, of_mentions: Columns) -> Columns:
    """The antecedent's whole chain so far, against the anaphor and what later refers to it."""
    profiles = {
        "agreement_profile_gender": list(GENDERS),
        "agreement_profile_class": [n for n in of_mentions if n.startswith("agreement_class_")],
        "mined_profile_likeness": [n for n in of_mentions if n.startswith("mined_like_")],
    }
    last = provisional.latest(pairs)
    columns = {}
    for name, parts in profiles.items():
        values = np.nan_to_num(np.column_stack([of_mentions[part] for part in parts]))
        past, future = (
            provisional.so_far(values)[last],
            (provisional.to_come(values) + values)[pairs[:, 1]],
        )
        lengths = np.linalg.norm(past, axis=1) * np.linalg.norm(future, axis=1)
        cosines = np.vecdot(past, future) / lengths.clip(min=1e-9)
        columns[f"chain_{name}"] = np.where(lengths > 1e-6, cosines, np.nan)
    return columns
