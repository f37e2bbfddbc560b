"""Prepositions, relative pronouns, adverbs and the like, as the mining rules list them."""

from extractors.english.pronouns import DEMONSTRATIVES
from extractors.english.wordlists import words

# Those that make a grammatical context for the thesaurus.
PREPOSITIONS = ("of", "in", "to", "for", "with", "on", "by", "from", "at", "as", "into")
# These end the head phrase of a category's name.
POSTMODIFIER_OPENERS = words(
    """of in from by for at to on with about without under during between against into as via
    within near after before since among through over per across along who whose that which where
    whom abroad"""
)

LEFT_OUT_OF_ACRONYMS = words("of and for the in on to at a an & de du des la et")
LOWER_CASE_IN_HEADINGS = words("a an the and or of in on to at for &")

# After one of these, the tagger takes "crows," for a noun.
BEFORE_LISTED_NOUNS = words("especially including like notably particularly")
LIST_OPENERS = words("such e.g. e.g like include including especially notably")
# A line that ends in one of these goes on in the list below it.
BEFORE_LISTS = words("as like include includes included including are were namely")
# A pattern looks through every other adverb.
MEANINGFUL_ADVERBS = LIST_OPENERS | words(
    """not n't never no hardly rarely seldom rather as well up particularly mainly mostly wrongly
    mistakenly incorrectly falsely"""
)

SUBORDINATORS = words("that because although while if though")
CLAUSE_OPENERS = SUBORDINATORS | words("whereas whether")

# By the names of `extractors.analyser.analysis.Determiner`.
DETERMINERS = {
    "DEFINITE": words("the"),
    "INDEFINITE": words("a an"),
    "DEMONSTRATIVE": DEMONSTRATIVES,
    "POSSESSIVE": words("my your his her its our their whose"),
    "QUANTIFIER": words("some any every each all both either another many several few most"),
    "NEGATIVE": words("no neither"),
}

# Lemmas. Modals are known by their tag.
COPULAS = words("be")
PASSIVE_AUXILIARIES = words("be get")
AUXILIARIES = PASSIVE_AUXILIARIES | words("have do")
NEGATIONS = words("not n't never")
