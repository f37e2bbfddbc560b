"""A batch's tagged tokens, with the questions that the rules for names and phrases ask."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache

import numpy as np

from extractors.analyser.analysis import Indices, Mask, with_tags
from extractors.analyser.model import TaggerVocabulary
from extractors.english import function_words, wordlists


class Is(IntEnum):
    """What a word is, whatever its capitals."""

    COMMON_NOUN = 0
    RARELY_CAPITALISED = auto()
    PARTICLE = auto()
    NAME_SUFFIX = auto()
    HONORIFIC = auto()
    TITLE = auto()
    TITLE_MODIFIER = auto()
    DESIGNATOR = auto()
    DATE = auto()
    OF = auto()
    THE = auto()
    NAME_POSSESSOR = auto()
    CLAUSE_OPENER = auto()
    NOT_A_NOUN = auto()
    FOR = auto()
    EXAMPLE = auto()


@cache
def _properties(vocabulary: TaggerVocabulary) -> dict[str, int]:
    members = {
        Is.COMMON_NOUN: vocabulary.common_nouns,
        Is.RARELY_CAPITALISED: vocabulary.rarely_capitalised,
        Is.PARTICLE: wordlists.PARTICLES,
        Is.NAME_SUFFIX: wordlists.NAME_SUFFIXES,
        Is.HONORIFIC: wordlists.HONORIFICS,
        Is.TITLE: wordlists.TITLES,
        Is.TITLE_MODIFIER: wordlists.TITLE_MODIFIERS,
        Is.DESIGNATOR: wordlists.DESIGNATORS,
        Is.DATE: wordlists.MONTHS | wordlists.WEEKDAYS,
        Is.OF: wordlists.words("of"),
        Is.THE: wordlists.words("the"),
        Is.FOR: wordlists.words("for"),
        Is.EXAMPLE: wordlists.words("example instance"),
        Is.NAME_POSSESSOR: wordlists.NAME_POSSESSORS,
        Is.CLAUSE_OPENER: function_words.CLAUSE_OPENERS,
        Is.NOT_A_NOUN: wordlists.words("* # | = + _ / \\ < > ~ • · – — ' \" ( ) [ ] { } ; : ,"),
    }
    bits: dict[str, int] = defaultdict(int)
    for property, words in members.items():
        for word in words:
            bits[word] |= 1 << property
    return dict(bits)


class Stream:
    def __init__(
        self,
        vocabulary: TaggerVocabulary,
        words: Sequence[str],
        word: Indices,
        tag: Indices,
        sentence_start: Indices,
    ) -> None:
        self.words, self.word, self.tag = words, word, tag
        self.lower = [text.lower() for text in words]
        properties = _properties(vocabulary)
        self._bits = np.array([properties.get(text, 0) for text in self.lower], np.uint16)[word]
        self.capitalised = np.array([text[0].isupper() for text in words], bool)[word]
        self.first, self.last = sentence_start[:-1], sentence_start[1:] - 1

    def where(self, *properties: Is) -> Mask:
        return self._bits & sum(1 << property for property in properties) != 0

    def tagged(self, *tags: str) -> Mask:
        return with_tags(self.tag, *tags)

    def after(self, mask: Mask) -> Mask:
        """Which tokens come right after one of the mask's, in the same sentence."""
        shifted = np.empty_like(mask)
        shifted[1:] = mask[:-1]
        shifted[self.first] = False
        return shifted

    def before(self, mask: Mask) -> Mask:
        """Which tokens come right before one of the mask's, in the same sentence."""
        shifted = np.empty_like(mask)
        shifted[:-1] = mask[1:]
        shifted[self.last] = False
        return shifted

    def runs(self, mask: Mask) -> tuple[Indices, Indices]:
        """The first and the last token of each unbroken run."""
        return np.flatnonzero(mask & ~self.after(mask)), np.flatnonzero(mask & ~self.before(mask))

    def at(self, tokens: Indices) -> Mask:
        mask = np.zeros(len(self.word), dtype=bool)
        mask[tokens] = True
        return mask
