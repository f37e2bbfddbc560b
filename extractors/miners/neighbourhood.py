"""Steps left and right from many tokens at once, without leaving their sentences."""

from collections.abc import Iterable, Mapping

import numpy as np

from extractors.analyser.analysis import TAGS, Analysis, Indices, Mask, tag_mask
from extractors.miners.evidence import Collector

FINITE_VERBS = ("VBD", "VBZ", "VBP", "MD")
VERBS = (*FINITE_VERBS, "VB", "VBN", "VBG")


class Neighbourhood:
    """A step off either end of a sentence lands on `outside`, which has no tag or lemma."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.outside = len(analysis.word)
        self._tag = np.append(analysis.tag, np.int8(len(TAGS)))
        self._lemma = np.append(analysis.lemma, np.int32(-1))
        self._opens = np.zeros(self.outside + 2, dtype=bool)
        self._opens[analysis.sentence_start] = self._opens[-1] = True

    def next(self, tokens: Indices) -> Indices:
        return np.where(self._opens[tokens + 1], self.outside, tokens + 1)

    def previous(self, tokens: Indices) -> Indices:
        return np.where(self._opens[tokens], self.outside, tokens - 1)

    def past(self, tokens: Indices, *tags: str, most: int = 1) -> Indices:
        """The tokens, each moved on while it has one of the tags."""
        tokens = tokens.copy()
        moving = np.flatnonzero(self.tagged(tokens, *tags))
        for _ in range(most):
            tokens[moving] = self.next(tokens[moving])
            moving = moving[self.tagged(tokens[moving], *tags)]
        return tokens

    def tagged(self, tokens: Indices, *tags: str) -> Mask:
        return np.append(tag_mask(*tags), False)[self._tag[tokens]]

    def has_lemma(self, tokens: Indices, lemmas: Iterable[str]) -> Mask:
        return self.coded(tokens, dict.fromkeys(lemmas, 1)) > 0

    def coded(self, tokens: Indices, codes: Mapping[str, int]) -> Indices:
        """The code of each token's lemma, or 0."""
        lexicon = self.analysis.lexicon
        table = np.zeros(len(lexicon) + 1, np.int8)
        for lemma, code in codes.items():
            if (number := lexicon.find(lemma)) is not None:
                table[number] = code
        return table[self._lemma[tokens]]


def add_for_phrases(
    analysis: Analysis,
    evidence: Collector,
    relation: str,
    pattern: str,
    chosen: Indices,
    example_one_in: int = 1,
) -> None:
    """Count the chosen phrases for their terms, and compounds for their heads as well."""
    phrases = analysis.phrases
    compounds = chosen[phrases.term[chosen] != phrases.head_term[chosen]]
    terms = np.concatenate([phrases.term[chosen], phrases.head_term[compounds]])
    sentences = analysis.sentence[phrases.head[np.concatenate([chosen, compounds])]]
    evidence.add(relation, pattern, terms, sentences=sentences, example_one_in=example_one_in)
