"""What the analyser knows of a batch of documents, as parallel arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from extractors.base.documents import Document
from extractors.base.terms import Lexicon

Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]

_FEW_LEMMAS = 6  # up to here, comparing with each is faster than a look-up

# Penn Treebank tags. `Analysis.tag` holds positions in this tuple.
TAGS = (
    *("NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "CD", "DT", "PDT", "PRP", "PRP$", "POS"),
    *("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "RB", "RBR", "RBS", "RP", "IN", "TO", "CC"),
    *("WDT", "WP", "WP$", "WRB", "EX", "FW", "UH", "SYM", "LS", "GW", "HYPH", "$"),
    *(",", ".", ":", "``", "''", "-LRB-", "-RRB-"),
)


@cache
def tag_mask(*tags: str) -> Mask:
    """Which of `TAGS` are among those given."""
    return np.isin(TAGS, tags)


def with_tags(tag: Indices, *tags: str) -> Mask:
    """Which entries of `tag` are among those given. Translating bytes beats indexing fivefold."""
    table = tag_mask(*tags).tobytes().ljust(256, b"\0")
    return np.frombuffer(bytearray(tag.astype(np.int8, copy=False).data).translate(table), bool)


class Determiner(IntEnum):
    NONE = 0
    DEFINITE = 1  # the
    INDEFINITE = 2  # a, an
    DEMONSTRATIVE = 3  # this, those
    POSSESSIVE = 4  # her, Bach's
    QUANTIFIER = 5  # some, every, three
    NEGATIVE = 6  # no, neither


@dataclass(frozen=True)
class Phrases:
    """Base noun phrases in text order. They never overlap, and pronouns are not among them.

    In "the sour cherry trees", `start` is at "the", `core` at "cherry" and `head` at "trees";
    `term` is "cherry tree" and `head_term` "tree". A name stays whole, so in "the composer
    Johann Sebastian Bach" there are two phrases, and both terms of the second are the full name.
    "Bach's organ" is two phrases, with the "'s" between them.
    """

    start: Indices  # first token
    core: Indices  # first token of the noun compound or name
    head: Indices  # last token
    term: Indices  # in the lexicon
    head_term: Indices  # in the lexicon
    is_name: Mask
    plural: Mask
    determiner: Indices

    def __len__(self) -> int:
        return len(self.start)


@dataclass(frozen=True, eq=False)
class Tokens:
    """What is known of a batch without a model."""

    words: list[str]  # the distinct tokens, as written
    word: Indices  # for each token, in `words`

    # One entry a sentence. Each document's sentences are adjacent and in order.
    sentences: Sequence[str]
    sentence_start: Indices  # first token; one more entry closes the last sentence
    sentence_document: Indices
    sentence_opens_paragraph: Mask

    running_words: int = 0  # between spaces, as a corpus's size is given
    overlong_sentences: int = 0  # dropped for passing the limits in `tokens`


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis(Tokens):
    documents: Sequence[Document]
    lexicon: Lexicon
    phrases: Phrases

    # One entry a token.
    tag: Indices  # in `TAGS`
    lemma: Indices  # in the lexicon: lower case but for acronyms, and never marked as a name
    sentence: Indices

    def has_tag(self, *tags: str) -> Mask:
        """Which tokens have one of the tags."""
        return with_tags(self.tag, *tags)

    def lexicon_mask(self, lemmas: Iterable[str]) -> Mask:
        """Which entries of the lexicon are among the common words given."""
        mask = np.zeros(len(self.lexicon), dtype=bool)
        mask[[n for n in map(self.lexicon.find, lemmas) if n is not None]] = True
        return mask

    def has_lemma(self, *lemmas: str) -> Mask:
        """Which tokens have one of the lemmas."""
        if len(lemmas) > _FEW_LEMMAS:
            return self.lexicon_mask(lemmas).take(self.lemma)
        found = np.zeros(len(self.lemma), dtype=bool)
        for number in map(self.lexicon.find, lemmas):
            if number is not None:
                found |= self.lemma == number
        return found

    def has_head(self, lemmas: Iterable[str]) -> Mask:
        """Which phrases have one of the common nouns as their head."""
        return self.lexicon_mask(lemmas).take(self.phrases.head_term)
