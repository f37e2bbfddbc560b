"""Words near a noun that suggest its gender, animacy or class."""

from extractors.english.wordlists import words

# Reflexive, possessive and nominative, each as masculine, feminine, neuter and plural.
THIRD_PERSON = (
    ("himself", "herself", "itself", "themselves"),
    ("his", "her", "its", "their"),
    ("he", "she", "it", "they"),
)
MASCULINE_KIN = words("son husband brother")
FEMININE_KIN = words("daughter wife sister née")
REPORTING_VERBS = words(
    """say state announce claim admit confirm reveal explain declare insist deny write recall feel
    think believe know realize realise decide hope wish promise agree fear"""
)

# By the name of their pattern.
RELATIVE_CUES = {
    "who:animate": ("who", "whom"),
    "which:inanimate": ("which",),
    "where:place": ("where",),
    "when:time": ("when",),
}
VERB_CUES = {
    "speaks:animate": ("say", "write", "believe", "think", "tell", "ask", "marry", "want", "know"),
    "lives:animate": ("die", "eat", "live", "feed", "hunt", "sleep"),
    "happens:event": ("occur", "happen", "last", "begin", "end"),
}
LOCATING_PREPOSITIONS = words("in near throughout")
