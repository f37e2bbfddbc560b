"""The words that the resolvers' rules and features look for. Trained models depend on them."""

from extractors.english.pronouns import DEMONSTRATIVES
from extractors.english.wordlists import words

DEICTIC_ADVERBS = words("here there today tomorrow yesterday tonight")
# "'s" stands for any possessor.
DEFINITE_DETERMINERS = DEMONSTRATIVES | words("the 's")
INDEFINITE_DETERMINERS = words("a an some another")
QUANTIFIERS = words(
    """every each no any either neither everyone everybody nobody anyone anybody everything nothing
    anything"""
)
CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will"}

MASCULINE_HONORIFICS = words("mr mr. sir lord mister")
FEMININE_HONORIFICS = words("mrs mrs. ms ms. miss lady madam madame")
GENDERED_NOUNS = words("mom mum dad nun monk bride groom")
CORPORATE_DESIGNATORS = words("corp. corp inc. inc ltd. ltd co.")
INSIDE_NAMES = words("the of and de van von for 's ’s")

SPEECH_VERBS = words(
    """say tell ask reply answer add write state explain cry shout whisper declare remark note
    continue exclaim comment claim argue recall insist announce murmur mutter think call go"""
)

# Signs of an empty "it" (Lappin and Leass 1994).
WEATHER_VERBS = words("rain snow hail drizzle pour thunder")
RAISING_VERBS = words("seem appear happen turn follow matter take look sound")
AMBIENT_WORDS = words("time o'clock late early midnight noon raining snowing sunny")

# Verbs whose object is a likely antecedent (Mitkov 1998). The trained models use the first list.
INDICATING_VERBS = words(
    """discuss present illustrate identify summarise summarize examine describe define show check
    develop review report outline consider investigate explore assess analyse analyze"""
)
MORE_INDICATING_VERBS = words("synthesise synthesize study survey deal cover")

# Signs that a definite description is new to the discourse (Vieira and Poesio 2000).
CLAUSE_TAKING_NOUNS = words("fact result conclusion idea belief saying remark")
TIME_NOUNS = words("year month week day hour time morning afternoon night period quarter")
UNIQUENESS_MODIFIERS = words("first last best most maximum minimum only")

# Signs of bridging.
COMPARATIVE_MODIFIERS = words("other another same similar next last following previous further")
PARTITIVES = words("one some each any rest half both most many first second third")
