"""Words in an encyclopedia's titles, first sentences and headings."""

import re

from extractors.english.wordlists import words

NOT_A_TOPIC = re.compile(r"(Lists?|Index|Outline|Timeline|History|Glossary) of |\d+s?( BC)?$")
NAMED_THING = re.compile(
    r"\b(album|song|single|band|film|movie|novel|book|play|musical|opera|poem|series|show|episode"
    r"|magazine|newspaper|comics|character|video game|company|singer|rapper|surname|crater)\)$"
)

LIST_TITLE = re.compile("(?:Lists?|Index|Outline|Timeline|Glossary) of ")
APPENDIX = re.compile(
    r"(?:see also|references?|(?:foot)?notes(?: and references)?|references and notes|citations|"
    r"sources|bibliography|further reading|external links?|works cited|related pages|"
    r"other websites)",
    re.IGNORECASE,
)

SIGN_OF_A_CLAUSE = re.compile(
    r"\b(?:is|are|was|were|ha[sd]|have|can|may|will|do|does|did|not|[Hh]e|[Ss]he|[Ii]t|[Tt]hey|"
    r"We|I|You|Th(?:is|ere|ese)|such|like|including|other|\w+ed)\b"
)
HEADING_NOUN = re.compile(
    r"\b(?:life|career|history|years|education|death|legacy|reception|links|reading|listings?|"
    r"culture|background|works|awards|development|stations|layout|summary|also|response|era|"
    r"period|season|performance|information|description|production|design)\.?$"
)

DISAMBIGUATION_QUALIFIER = "(disambiguation)"
DISAMBIGUATION = re.compile(
    r"\b(?:may|can|might|could) (?:also )?(?:refer to|mean|stand for|be:)|\brefers? to:"
    r"|\bis an? (?:name,|(?:[\w-]+ ){0,3}(?:surname|(?:family|given|first|last) name)\b)"
)
PLACE = re.compile(r"\b(?:state|kingdom|continent|city|island|region|province|empire|territory)\b")
COUNTRY = re.compile(r"\b(?:country|nation|sovereign state|republic|monarchy)\b")
NO_DEMONYMS = words("Christian Catholic Jewish Islamic Atlantic Pacific Arctic Sunni Arabic")
NOT_A_PERSON = words("The A An and & in on to for with Church")
FORMS_OF_ADDRESS = words("Pope Doctor Saint Lord Lady Captain Prince Princess Queen Man Woman")
HOW_KNOWN = words("also better commonly formerly now then popularly otherwise")
# An article with more of the first than of the second may be a biography.
PERSONAL_PRONOUNS = words("he his him she her")
NEUTER_PRONOUNS = words("it its")
