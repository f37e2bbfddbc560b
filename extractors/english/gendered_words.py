"""Words that would have to change if a person in a text changed gender."""

from extractors.english.wordlists import FEMININE_WORDS, MASCULINE_WORDS, words

GENDERED_WORDS = (
    MASCULINE_WORDS
    | FEMININE_WORDS
    | words(
        """man men woman women boy boys girl girls male female gentleman brothers sisters sons
        daughters wives husbands widower fiancé bride groom marry marries married marrying marriage
        divorced pregnant birth beard monk nun priest bishop archbishop cardinal abbot knighted
        kings queens actor chairman congressman spokesman businessman statesman batsman"""
    )
)


# The subject, object and possessive forms, by gender.
PRONOUN_FORMS = {"masculine": ("he", "him", "his"), "feminine": ("she", "her", "her")}
FEMININE_FORMS = {"he": "she", "him": "her", "his": "her", "himself": "herself"}
