"""Abbreviations, and the other words that tell where a sentence or a line ends."""

import re

from extractors.english.wordlists import words

# Abbreviations, without their period. A leading one never ends a sentence.
LEADING_ABBREVIATIONS = words(
    """Mr Mrs Ms Mx Messrs Mme Mlle Dr Prof Rev Fr Hon Gov Sen Rep Pres Gen Col Maj Capt Lt Sgt Cpl
    Adm Cmdr Brig Mt Ft vs v cf e.g i.e viz approx ca c b d r fl lit"""
)
NUMBER_ABBREVIATIONS = words("No Nos Op op Vol vol Fig fig pp p Ch ch est")
ABBREVIATIONS = (
    LEADING_ABBREVIATIONS
    | NUMBER_ABBREVIATIONS
    | words(
        """St Ste Jr Sr Inc Ltd Co Corp Bros Dept Univ Ave Blvd Rd Ph.D etc al sp spp var ed eds
        Jan Feb Aug Sep Sept Oct Nov Dec"""
    )
)
SENTENCE_OPENERS = words(
    """The A An This That These Those He She It They We I You His Her Its Their Our There In On At
    As By For From With After Before During Since When While Although Though If But And However Some
    Many Most Other Both Each All Also Today Later Then Because Despite According"""
)

CANNOT_END_A_LINE = re.compile(
    r"(?:,|\b(?:the|an?|of|and|or|as|in|to|by|with|from|including|like|is|was|"
    r"Mrs?\.|Ms\.|Dr\.|St\.|Prof\.|e\.g\.|i\.e\.|[A-Z]\.))$"
)

# A letter after one of these is a label, and no initial: "vitamin D. Julia says".
LABELLED_NOUNS = words(
    """vitamin hepatitis plan option type class grade group block gate wing section appendix annex
    exhibit schedule figure table phase series"""
)
