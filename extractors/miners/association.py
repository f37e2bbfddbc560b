"""Nouns that occur together: in a window (HAL), and in Bunescu's "... Y. The X verb"."""

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner
from extractors.miners.evidence import Collector
from extractors.patterns.units import Unit, units_of

FLOORS = {"associated": 2, "follows": 2}
_WINDOW = 3  # noun phrases
_ANCHORS = 4  # noun phrases at the end of the sentence before


def extract(analysis: Analysis, evidence: Collector) -> None:
    phrases = analysis.phrases
    if not len(phrases):
        return
    heads, sentence = phrases.head_term, analysis.sentence[phrases.head]
    paragraph = np.cumsum(analysis.sentence_opens_paragraph)[sentence]
    for distance in range(1, _WINDOW + 1):
        near = paragraph[distance:] == paragraph[:-distance]
        at = np.flatnonzero(near & (heads[distance:] != heads[:-distance]))
        # A pair that straddles two sentences has no one sentence to show.
        within = sentence[at] == sentence[at + distance]
        for pair, examples in ((at[within], sentence[at[within]]), (at[~within], None)):
            evidence.add("associated", "window", heads[pair], heads[pair + distance], examples, 256)

    units = units_of(analysis)
    opens = (units.kind[:-2] == Unit.BOUNDARY) & (units.kind[2:] == Unit.FINITE_VERB)
    subjects = units.phrase[1:-1][opens & (units.phrase[1:-1] >= 0)]
    definite = (phrases.determiner == Determiner.DEFINITE) & ~phrases.is_name
    subjects = subjects[definite[subjects]]
    for distance in range(1, _ANCHORS + 1):
        x = subjects[subjects >= distance]
        y = x - distance
        keep = (sentence[y] == sentence[x] - 1) & (paragraph[y] == paragraph[x])
        keep &= heads[x] != heads[y]
        evidence.add("follows", "Y. The X", heads[x[keep]], heads[y[keep]], sentence[x[keep]], 8)
