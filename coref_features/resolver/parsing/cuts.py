"""Where raw text must be cut although no space says so, and what the parser must not see.

spaCy's tokeniser leaves "Greg.he", "D." and "Finn.[4" whole, and so hides a name or a pronoun.
"""

import re
from collections.abc import Iterator

from extractors.english.abbreviations import (
    ABBREVIATIONS,
    LABELLED_NOUNS,
    LEADING_ABBREVIATIONS,
    SENTENCE_OPENERS,
)
from extractors.english.pronouns import PRONOUNS

Range = tuple[int, int]

_NUMBERS = r"\d{1,3}(?:(?:, ?|[–-])\d{1,3}){0,9}"
_NOTE = rf"\^\w{{1,20}}|{_NUMBERS}|[a-z]|(?:[Nn]ote|nb?) ?\d{{1,3}}|[a-z ]{{1,20}}(?: needed|\?)"
_FOOTNOTE = re.compile(
    rf"(?:(?<=\S)|(?<=[.,;] ))\[(?:{_NOTE})\](?::\s?{_NUMBERS}\b)?(?!\w)"
    r"|(?:(?<=[.,;:”\")])|(?<=[a-z]{3}))[⁰¹²³⁴-⁹†‡]+"
    r"|(?<=[a-z]{4}\.)\d{1,3}(?= [A-Z])"
)
_RULE = re.compile(r"([=*#~_+<>|-])\1{9,}")
_LONGEST_RUN = 100
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{2 * _LONGEST_RUN},}}")
_PRONOUNS = {form for form, pronoun in PRONOUNS.items() if pronoun.family and form.isalpha()}
_OPENERS = {word.lower() for word in SENTENCE_OPENERS} | {"my", "your"}
# These also end the names of hosts and files.
_SUFFIXES = {"in", "at", "as", "by", "a", "an", "today", "on"}
_GLUED = re.compile(r"(?<![\w./@\\:=-])([\w'’-]{1,40}[)\"”]?)([.!?]{1,3})(?=([A-Za-z]+)([ '’,]))")
_ABBREVIATED = re.compile(r"(?<![\w.])((?:[A-Za-z]{1,4}\.){1,4})[^\S\n]+(?=([A-Za-z]+)(?![\w.]))")
_LABEL = re.compile(rf"\b(?i:{'|'.join(sorted(LABELLED_NOUNS))}) [A-Z]\.(?=\s+[A-Z][a-z])")


def footnote_marks(text: str) -> Iterator[Range]:
    return (mark.span() for mark in _FOOTNOTE.finditer(text))


def rules(text: str) -> Iterator[Range]:
    """A row of one sign, of which spaCy would make as many tokens, in quadratic time."""
    return (row.span() for row in _RULE.finditer(text))


def long_run_cuts(text: str) -> Iterator[int]:
    """The tokeniser's time grows faster than the length of what has no space."""
    return (at for run in _LONG_RUN.finditer(text) for at in range(*run.span(), _LONGEST_RUN))


def hidden_stops(text: str) -> Iterator[Range]:
    """Punctuation that ends a sentence. Empty where a word keeps its own: "the U.S. She"."""
    for found in _GLUED.finditer(text):
        before, stop, after, _ = found.groups()
        is_abbreviation = stop == "." and (before in ABBREVIATIONS or before in ("www", "self"))
        opens = after in SENTENCE_OPENERS or after.lower() in _OPENERS - _SUFFIXES
        if not is_abbreviation and (opens or stop != ".") and (len(before) > 1 or len(after) > 1):
            yield found.span(2)
    for found in _ABBREVIATED.finditer(text):
        word, after, end = found[1][:-1], found[2], found.end(1)
        if len(word) == 1 and word != "v":
            if after in SENTENCE_OPENERS or after in ("he", "she", "they", "we", "My"):
                yield end - 1, end
        elif word not in LEADING_ABBREVIATIONS and ("." in word or word in ABBREVIATIONS):
            is_opener = after in SENTENCE_OPENERS and after.lower() in _PRONOUNS - {"i"} | {"the"}
            if is_opener:
                yield end, end
    yield from ((found.end() - 1, found.end()) for found in _LABEL.finditer(text))
