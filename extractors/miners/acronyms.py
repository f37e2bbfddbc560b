"""Acronyms that a text defines: "the Internal Revenue Service (IRS)"."""

import re
from collections.abc import Iterator, Sequence, Set

from extractors.english.function_words import LEFT_OUT_OF_ACRONYMS

_BRACKETED = re.compile(
    r"""\((?:abbreviated (?:as |to )?|or |the )?"?((?:[A-Z][a-z]?[.&]?){2,8})s?"?[);,]"""
)
_WORD = re.compile(r"[^\s-]+")
_PUNCTUATION = frozenset('.,;:()"')
_CHARACTERS_A_LETTER = 22


def initials(name: str) -> str:
    """Gives "FBI" for "Federal Bureau of Investigation"."""
    return "".join(
        word[0] for word in _WORD.findall(name) if word not in LEFT_OUT_OF_ACRONYMS
    ).upper()


def defined_acronyms(text: str) -> Iterator[tuple[str, str]]:
    """Each acronym, with the words before its bracket whose initials spell it."""
    for match in _BRACKETED.finditer(text):
        letters = [letter.lower() for letter in match[1] if letter.isupper()]
        start = max(match.start() - _CHARACTERS_A_LETTER * len(letters), 0)
        before = text[start : match.start()].rpartition("\n")[2].rstrip(' "')
        candidates = list(_WORD.finditer(before))
        if start:  # the window may begin inside a word
            del candidates[:1]
        for skipped in (LEFT_OUT_OF_ACRONYMS, LEFT_OUT_OF_ACRONYMS - {"of"}):  # DOD counts its "of"
            first = _first_word([word[0] for word in candidates], letters, skipped)
            if first is not None:
                yield match[1], before[candidates[first].start() :]
                break


def _first_word(candidates: Sequence[str], letters: Sequence[str], skipped: Set[str]) -> int | None:
    """Walking backwards, each word gives the next letter, or is one that acronyms leave out."""
    left = len(letters)
    for place in reversed(range(len(candidates))):
        word = candidates[place]
        is_last = left == len(letters)
        if _PUNCTUATION.intersection(word if is_last else word.removesuffix(",")):
            return None
        if word.lower() in skipped:
            if is_last:
                return None
        elif word[0].lower() == letters[left - 1]:
            left -= 1
            if not left:
                return None if word in LEFT_OUT_OF_ACRONYMS else place
        else:
            return None
    return None
