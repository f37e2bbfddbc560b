"""A document as word pieces, cut into windows that fit the encoder."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from coref_features.resolver.document import ParsedDocument, Token
from coref_features.resolver.encoder.transformer import LONGEST
from coref_features.resolver.learning.boosting import Indices

# Pieces that a window repeats from the one before, so that its first pronouns see antecedents.
_CONTEXT = 80
_NO_SPACE_BEFORE = frozenset([",", ".", "''", "-RRB-", "POS", "HYPH"])
_NO_SPACE_AFTER = frozenset(["``", "-LRB-", "HYPH", "$"])


class Pieces(NamedTuple):
    ids: Indices
    # Where each word's pieces start and end. Speakers' names and line breaks lie between words.
    starts: Indices
    ends: Indices


class Window(NamedTuple):
    """Words `start` to `end` are its own, and those from `context` on are encoded with them."""

    context: int
    start: int
    end: int


def word_pieces(parsed: ParsedDocument, pieces_of: Callable[[str], list[int]]) -> Pieces:
    """Spacing follows from the tokens, so a tokenised text is encoded just as the raw one is."""
    ids: list[int] = []
    starts, ends = [], []
    speakers, previous = parsed.document.speakers, None
    for token, text in zip(parsed.tokens, _spellings(parsed.tokens), strict=True):
        spaced = previous is None or _is_spaced(previous, token)
        if previous is None or previous.sentence != token.sentence:
            speaker = speakers[token.sentence] if speakers else ""
            if speaker and (previous is None or speaker != speakers[previous.sentence]):
                ids += pieces_of("\n") + pieces_of(speaker) + pieces_of(":")
            elif previous and previous.dep != "punct":
                ids += pieces_of("\n")
        starts.append(len(ids))
        ids += pieces_of(" " * spaced + text) or pieces_of(" ")
        ends.append(len(ids))
        previous = token
    return Pieces(*(np.array(values, dtype=np.intp) for values in (ids, starts, ends)))


def windows(parsed: ParsedDocument, pieces: Pieces) -> Iterator[Window]:
    """Each ends with a sentence, unless that would leave it less than half full."""
    starts, ends = pieces.starts.tolist(), pieces.ends.tolist()
    breaks = [sentence.end for sentence in parsed.document.sentences]
    start = 0
    while start < len(starts):
        context = bisect_left(starts, starts[start] - _CONTEXT)
        end = bisect_right(ends, starts[context] + LONGEST)
        whole = breaks[max(bisect_right(breaks, end) - 1, 0)]
        if (start + end) / 2 < whole <= end:
            end = whole
        yield Window(context, start, end)
        start = end


def _spellings(tokens: list[Token]) -> list[str]:
    """The parser cuts "didn't" before its "n", and the encoder learnt it cut after."""
    texts = [token.text for token in tokens]
    for n, token in enumerate(tokens[1:], 1):
        if token.lower == "n't":
            texts[n - 1], texts[n] = texts[n - 1] + token.text[0], token.text[1:]
    return texts


def _is_spaced(previous: Token, token: Token) -> bool:
    if previous.sentence != token.sentence:
        return True
    is_clitic = token.lower == "n't" or (token.lower[:1] == "'" and token.lower[1:].isalpha())
    closes = token.tag in _NO_SPACE_BEFORE or token.text in (":", ";", "%")
    return not (is_clitic or closes or previous.tag in _NO_SPACE_AFTER)
