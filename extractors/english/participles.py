"""Participles that tell what a contracted verb before them stands for."""

from extractors.english.wordlists import words

# These have no passive, or seldom, so "she's gone" is "she has gone".
PERFECT_PARTICIPLES = words(
    """been got gotten had gone come become left arrived died fallen risen grown remained stayed
    returned appeared disappeared emerged escaped fled lived slept worked travelled traveled
    happened existed begun started stopped won agreed decided tried said learned learnt spoken
    succeeded failed resigned"""
)
# These are spelt like their infinitives, so "he'd put" may be "had" or "would".
UNCHANGED_PARTICIPLES = words(
    "put come become run set hurt cut let hit read shut quit spread cost split bet cast burst"
)
