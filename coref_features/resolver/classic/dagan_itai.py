"""Dagan and Itai 1990: put each candidate in the pronoun's place, and ask the corpus.

It re-ranks another algorithm's best three, as Dagan et al. did for Lappin and Leass in 1995.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from coref_features.resolver.classic.discourse import (
    Discourse,
    Proposal,
    Ranking,
    is_anaphoric_pronoun,
)
from coref_features.resolver.document import Gender, Kind, Mention, Reason

_CONTENDERS = 3
# A runner-up wins if its pointwise mutual information with the verb is this much higher.
_MARGIN = 1.0
_NOUNS = (Kind.NAME, Kind.NOMINAL)


def over(ranking: Ranking) -> Ranking:
    def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
        proposals = iter(ranking(discourse, pronoun))
        contenders = list(islice(proposals, _CONTENDERS))
        fits = [verb_fit(discourse, pronoun, each.antecedent) for each in contenders]
        if better := next((n for n, fit in enumerate(fits) if fit - fits[0] > _MARGIN), None):
            antecedent, reasons = contenders.pop(better)
            verb = discourse.records[discourse.position[pronoun]].verb
            statement = f"the corpus has it with “{verb}” far more than the first choice"
            yield Proposal(antecedent, (Reason(statement, fits[better] - fits[0]), *reasons))
        yield from chain(contenders, proposals)

    return rank


def verb_fit(discourse: Discourse, pronoun: Mention, candidate: Mention) -> float:
    """By the latest noun of the candidate's entity. NaN if unknown."""
    fits = discourse.shared(_fits).get(pronoun, {})
    entity = discourse.entity(candidate)
    return next((fits[m] for m in reversed(fits) if discourse.entity(m) == entity), math.nan)


def _fits(discourse: Discourse) -> dict[Mention, dict[Mention, float]]:
    """For each "it" and "they", how strongly the corpus puts each noun before it in its place."""
    pairs = [
        (noun, pronoun)
        for pronoun in filter(is_anaphoric_pronoun, discourse.mentions)
        if pronoun.gender not in (Gender.MASCULINE, Gender.FEMININE)
        for noun in discourse.before(pronoun)
        if noun.kind in _NOUNS
    ]
    if discourse.service is None or not pairs:
        return {}
    rows = np.array([[discourse.position[mention] for mention in pair] for pair in pairs])
    matrix = discourse.service.document_features(discourse.records, rows, groups=["context"])
    fits: dict[Mention, dict[Mention, float]] = {}
    for (noun, pronoun), fit in zip(pairs, matrix["context_verb_fit"].tolist(), strict=True):
        fits.setdefault(pronoun, {})[noun] = fit
    return fits
