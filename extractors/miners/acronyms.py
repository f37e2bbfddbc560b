"""Acronyms that a text defines: "the Internal Revenue Service (IRS)".

Initials are tried first. Science also takes letters from inside words, as in "bromodeoxyuridine
(BrdU)", which are matched much as by Schwartz and Hearst (2003).
"""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cache

from extractors.english.function_words import LEFT_OUT_OF_ACRONYMS

_SHORT = r"[\"“]?((?=[\w.&-]{0,5}[A-Z])[^\W_][\w.&-]{1,15}+)[\"”]?"
_CUE = r"(?:abbreviated (?:as |to )?|(?:also |commonly |better )?known as |here(?:in)?after,? |or )"
_BRACKETED = re.compile(rf"[(\[]{_CUE}?(?:the )?{_SHORT}[)\];,]")
_SET_OFF = re.compile(rf", {_CUE}(?:the )?{_SHORT}(?:,| for short|$|(?<=\.))", re.MULTILINE)
# The other way round. The short form is the word before the match.
_IN_BRACKETS = re.compile(
    r"\((?:(?<=[A-Z\d.] \()|(?<=[A-Z]s \())"
    r"(?:short for |for )?(?:the )?([^\W\d][\w' &,-]{5,90}+)[);]"
)
_STANDS_FOR = re.compile(r"(?:stands|short) for (?:the )?[\"“]?([^\W\d][\w' &-]{5,90}+)")
_SHORT_BEFORE = re.compile(rf"(?<![\w.&-]){_SHORT}(?:, which|,| is)? $")
_NUMERAL = re.compile("[IVX]+")
_WORD = re.compile(r"[^\s/-]+")
_PUNCTUATION = frozenset('.,;:()[]"“”')
_CHARACTERS_A_LETTER = 22


def initials(name: str) -> str:
    """Gives "FBI" for "Federal Bureau of Investigation"."""
    return "".join(
        word[0] for word in _WORD.findall(name) if word not in LEFT_OUT_OF_ACRONYMS
    ).upper()


def defined_acronyms(text: str) -> Iterator[tuple[str, str]]:
    """Each acronym, with the words next to it that spell it."""
    for match in (*_BRACKETED.finditer(text), *_SET_OFF.finditer(text)):
        if short := _as_acronym(match[1]):
            start = max(match.start() - _CHARACTERS_A_LETTER * len(short), 0)
            _, line_break, before = text[start : match.start()].rpartition("\n")
            if start and not line_break:  # the window may begin inside a word
                before = before.partition(" ")[2]
            if long := _spelt_by_end(short, before.rstrip(' "”')):
                yield short, long
    explained = _STANDS_FOR.finditer(text) if "stands for" in text or "short for" in text else ()
    for match in (*_IN_BRACKETS.finditer(text), *explained):
        before = text[max(match.start() - 30, 0) : match.start()]
        if before[-10:].islower() or not (found := _SHORT_BEFORE.search(before)):
            continue
        if short := _as_acronym(found[1]):
            ends = [word.end() for word in _WORD.finditer(match[1])]
            # Only a bracket shows where the long form ends.
            for end in ends[-1:] if match.re is _IN_BRACKETS else ends[::-1]:
                if _spelt_by_end(short, match[1][:end]) == match[1][:end]:
                    yield short, match[1][:end]
                    break


def _as_acronym(word: str) -> str:
    """Without a sentence's full stop. Empty for an ordinary word."""
    if word.count(".") == 1:
        word = word.removesuffix(".")
    is_marked = not word[1:].islower() or any(map(str.isdigit, word))
    letters = sum(map(str.isalpha, word))
    return word if is_marked and 2 <= letters <= 10 and not _NUMERAL.fullmatch(word) else ""


def _spelt_by_end(short: str, text: str) -> str:
    """The last words of the text, if they spell the short form."""
    if short[-1] == "s" and short[-2].isupper():
        short = short[:-1]
    candidates = list(_WORD.finditer(text))
    for place in reversed(range(len(candidates))):
        word = candidates[place][0]
        is_last = place == len(candidates) - 1
        if _PUNCTUATION.intersection(word if is_last else word.removesuffix(",")):
            opens = word[0] in '"“' and not _PUNCTUATION.intersection(word[1:])
            inside = [_WORD.search(text, candidates[place].start() + 1)] if opens else []
            candidates[: place + 1] = filter(None, inside)
            break
    words = [word[0] for word in candidates]
    if not words or words[-1].lower() in LEFT_OUT_OF_ACRONYMS:
        return ""
    capitals = [letter.lower() for letter in short if letter.isupper()]
    first = None
    if short[0].isupper() and len(capitals) > 1 and not any(map(str.isdigit, short)):
        for skipped in (LEFT_OUT_OF_ACRONYMS, LEFT_OUT_OF_ACRONYMS - {"of"}):  # DOD counts its "of"
            first = _by_initials(words, capitals, skipped) if first is None else first
    if first is None:
        first = _by_inner_letters(words, "".join(filter(str.isalnum, short.lower())))
    if first is None or short in words[first:]:
        return ""
    long = text[candidates[first].start() :]
    return long if len(long) > len(short) + 2 else ""


def _by_initials(words: Sequence[str], letters: Sequence[str], skipped: Set[str]) -> int | None:
    """Walking backwards, each word gives the next letter, or is one that acronyms leave out."""
    left = len(letters)
    for place in reversed(range(len(words))):
        word = words[place]
        if word.lower() in skipped:
            continue
        if word[0].lower() != letters[left - 1]:
            return None
        left -= 1
        if not left:
            return None if word in LEFT_OUT_OF_ACRONYMS else place
    return None


def _by_inner_letters(words: Sequence[str], letters: str) -> int | None:
    """Each word gives its initial, and perhaps more letters. A long name may have one to spare."""

    @cache
    def spells(place: int, done: int, spare: bool) -> bool:
        if place == len(words):
            return done == len(letters)
        word, position = words[place].lower(), 0
        if word.startswith(letters[done : done + 1] or " "):
            for taken, letter in enumerate(letters[done:], done + 1):
                if not (position := word.find(letter, position) + 1):
                    break
                if spells(place + 1, taken, spare):
                    return True
        if done and word in LEFT_OUT_OF_ACRONYMS:
            return spells(place + 1, done, spare)
        return bool(done and spare and words[place][0].isupper()) and spells(place + 1, done, False)

    starts = [
        place
        for place in reversed(range(len(words)))
        if words[place][0].lower() == letters[0]
        and words[place].lower() not in LEFT_OUT_OF_ACRONYMS
    ]
    for spare in (False, True)[: 1 + (len(letters) > 2)]:
        for place in starts:
            if spells(place, 0, spare and words[place][0].isupper()):
                return place
    return None
