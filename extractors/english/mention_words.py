"""The words by which a mention given as a plain string is read and described."""

from extractors.english.pronouns import DEMONSTRATIVES, POSSESSIVES
from extractors.english.wordlists import HONORIFICS, words

ARTICLES = words("the a an")
DETERMINERS = (
    ARTICLES
    | DEMONSTRATIVES
    | POSSESSIVES
    | words("some any each every no both all another such 's")
)
# Those that a profile's look-up drops. It keeps the rest, as in "No Doubt" and "All Saints".
DROPPED_DETERMINERS = ARTICLES | DEMONSTRATIVES | words("my your his her its our their some")
# Their capital says only that the mention opened a sentence.
CAPITALISED_DETERMINERS = words("The A An This That These Those His Her Its")

POSTMODIFIER_OPENERS = words("of in on at for with from who which that")
# An "and" beyond one of these joins something other than the head.
COORDINATION_BREAKS = POSTMODIFIER_OPENERS - {"at"}
# Going back from the head, its premodifiers end at one of these.
PREMODIFIER_BREAKS = DETERMINERS | words(", ; : ( ) and or of in")

NAME_JOINTS = words("of for the de van von da la der bin &")
NAME_ENDINGS = words("inc corp ltd llc plc co jr sr ii iii")
# Unlike "general" or "king", these hardly ever open the name of anything but a person.
PERSONAL_TITLES = HONORIFICS | words(
    "president senator governor mayor judge professor minister secretary chancellor ambassador"
)

ACRONYMS_LIKE_PRONOUNS = words("US IT WHO")
PRONOUN_OF_GENDER = {"masculine": "he", "feminine": "she", "neuter": "it", "plural": "they"}
PERSON_NOUNS = ("man", "woman", "person")

# A thesaurus's own axes differ from build to build. Likeness to these nouns does not.
ANCHOR_NOUNS = (
    *("person", "woman", "leader", "company", "government", "team", "city", "country"),
    *("building", "animal", "plant", "food", "machine", "book", "song", "idea"),
    *("problem", "method", "event", "decision", "year", "amount", "disease", "side"),
)
