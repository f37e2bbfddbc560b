"""Words that matter in Wikipedia's titles and in WordNet's definitions."""

from extractors.english.wordlists import words

# Nobody calls a thing by these: they only tie it to the rest of the category's name.
EMPTY_CATEGORY_HEADS = words("list establishment disestablishment introduction debut ending type")
UNITS_OF_TIME = words("year decade century millennium season month day")

# Regular expressions over titles.
LIST_TITLE = r"^Lists? of "
OVERVIEW_TITLE = (
    r"^(?:Lists?|Index|Outline|Glossary|Timeline|Comparison|History|Geography|Economy|Politics"
    r"|Demographics|Culture|Bibliography) of "
)
FICTIONAL_CATEGORY = r"(?i)fiction|characters|mytholog|legendary|deities"
LAST_COMPLEMENT = r"^.* (?:in|of|from|at) (?:the )?(\p{Lu}.*)$"

# WordNet knows these as nouns too: "a" is a vitamin, "or" a state, "who" an organisation.
GLOSS_FUNCTION_WORDS = words(
    """a an the of in on at to by for from with as or and but not no is are was were be been being
    has have having had do does can may will it its his her their who whose which that this these
    those there one two three any some more so than out over up down above while at us he i
    something someone somebody anything e g"""
)
# In "any of a kind of large dog", none of these says what is defined.
EMPTY_GLOSS_HEADS = words("kind type sort variety form member species number")
