"""Agreement in person, number and gender: what a mention's words show, and what is known of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coref_features.resolver.document import Gender, Kind, Mention, Number

# The knowledge that gives the share of each pronoun, in the order of a `PronounFit`.
USAGE = ("agreement_masculine", "agreement_feminine", "agreement_neuter", "agreement_plural")
# Entity types that say nothing of whether the name is a person's.
_UNTYPED = ("", "NORP")
_SINGULAR_THEY = 0.02
_MISTYPED = 0.1


class PronounFit(NamedTuple):
    """How well "he", "she", "it" and "they" suit a mention, each from 0 to 1."""

    he: float
    she: float
    it: float
    they: float


def form_of(pronoun: Mention) -> int:
    """A third-person pronoun's place in a `PronounFit`."""
    return 3 if pronoun.gender is Gender.UNKNOWN else pronoun.gender - Gender.MASCULINE


def profile(mention: Mention, usage: Sequence[float] = ()) -> PronounFit:
    """Only grammar gives 0. Knowledge tells how a word is mostly used, and merely lowers one."""
    if mention.person != 3 or mention.is_empty or mention.kind is Kind.VERB:
        return PronounFit(0, 0, 0, 0)
    if mention.kind is Kind.PRONOUN or mention.gender is not Gender.UNKNOWN:
        return PronounFit(*(float(form == form_of(mention)) for form in range(4)))
    if mention.number is Number.PLURAL:
        # "The United States" is "it".
        return PronounFit(
            0, 0, _MISTYPED * (mention.kind is Kind.NAME and not mention.is_coordination), 1
        )
    if mention.kind is Kind.DEMONSTRATIVE:
        return PronounFit(0, 0, float(mention.number is Number.SINGULAR), 0)

    if usage and not any(map(math.isnan, usage)):
        he, she, it, they = (max(share / max(usage), 0.001) for share in usage)
    else:
        he, she, it, they = 1.0, 1.0, 1.0, _SINGULAR_THEY
    if mention.head.entity == "PERSON":
        it *= _MISTYPED
    elif mention.head.entity not in _UNTYPED:
        he, she = he * _MISTYPED, she * _MISTYPED
    return PronounFit(he, she, it, 1.0 if mention.number is Number.UNKNOWN else they)
