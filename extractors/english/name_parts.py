"""The words of a name that say most about what it names. Look-ups share this module."""

from extractors.english.wordlists import NAME_SUFFIXES


def first_word(name: str) -> str | None:
    """`Anna` for "Anna Lee" and "J. Anna Lee". A name of one word has none."""
    words = name.split()
    return next((word for word in words[:-1] if not word.endswith(".")), None)


def head_word(name: str) -> str | None:
    """`Lee` for "Anna Lee Jr.", and `Bank` for "Bank of England". A name of one word has none."""
    if " " not in name:
        return None
    words = name.partition(" of ")[0].split()
    return next((w for w in reversed(words) if w.lower() not in NAME_SUFFIXES), None)
