"""Cues to animacy and semantic class: relative pronouns, prepositions and a few verbs.

"Who" against "which" is after Ji and Lin (2009). A pattern's name ends in what it suggests.
"""

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner
from extractors.english.profile_cues import LOCATING_PREPOSITIONS, RELATIVE_CUES, VERB_CUES
from extractors.miners.evidence import Collector
from extractors.miners.neighbourhood import Neighbourhood, add_for_phrases

RELATION = "animacy"

_FREQUENT = 16  # one match in this many of the commonest patterns may serve as an example


def extract(analysis: Analysis, evidence: Collector) -> None:
    around, phrases = Neighbourhood(analysis), analysis.phrases
    before, following = around.previous(phrases.start), around.next(phrases.head)

    def add(pattern: str, chosen: np.ndarray, example_one_in: int = 1) -> None:
        add_for_phrases(
            analysis, evidence, RELATION, pattern, np.flatnonzero(chosen), example_one_in
        )

    # In "a man from Leeds who", the pronoun belongs to the earlier noun.
    attached = around.tagged(before, "IN") & around.tagged(
        around.previous(before), "NN", "NNS", "NNP", "NNPS", "VBN", "VBG"
    )
    relative = around.past(following, ",")
    codes = {word: n for n, words in enumerate(RELATIVE_CUES.values(), 1) for word in words}
    seen = around.coded(relative, codes)
    for number, pattern in enumerate(RELATIVE_CUES, 1):
        add(pattern, (seen == number) & (~attached | (pattern == "where:place")))

    verb = around.past(following, "RB")
    active = around.tagged(verb, "VBD", "VBZ", "VBP") & ~around.tagged(before, "IN", "TO")
    codes = {word: n for n, words in enumerate(VERB_CUES.values(), 1) for word in words}
    seen = around.coded(verb, codes) * active
    for number, pattern in enumerate(VERB_CUES, 1):
        add(pattern, seen == number)

    whole = ~around.tagged(following, "POS")
    add("during:event", around.has_lemma(before, ["during"]) & whole, 4)
    name = phrases.is_name & whole
    add("in:place", name & around.has_lemma(before, LOCATING_PREPOSITIONS), _FREQUENT)
    add("the:inanimate", name & _has_bare_article(analysis), _FREQUENT)


def _has_bare_article(analysis: Analysis) -> np.ndarray:
    """People's names take no article, unless an adjective comes too: "the young Mozart"."""
    phrases = analysis.phrases
    return (phrases.determiner == Determiner.DEFINITE) & (phrases.core == phrases.start + 1)
