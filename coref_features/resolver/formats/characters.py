"""Mentions as offsets in characters, and their passage to and from tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from coref_features.resolver.document import Chain, Document, Span

Offsets = tuple[int, int]
CharacterChains = Sequence[Sequence[Offsets]]

_WORD = re.compile(r"['’]?\w+|\S")


def in_characters(document: Document, chains: Iterable[Chain]) -> CharacterChains:
    return [[document.characters(span) for span in chain] for chain in chains]


def in_tokens(document: Document, chains: CharacterChains) -> tuple[Chain, ...]:
    """For a document that was `cut` at these mentions."""
    return tuple(tuple(sorted({_covering(document, m) for m in chain})) for chain in chains)


def rough_words(text: str) -> list[Offsets]:
    """Good enough to tell a pronoun from a name, where no parser is loaded."""
    return [match.span() for match in _WORD.finditer(text)]


def cut(id: str, text: str, words: Sequence[Offsets], chains: CharacterChains) -> Document:
    """The words, split so that every mention is exactly a run of tokens. One sentence holds all."""
    starts = {start for chain in chains for start, _ in chain}
    ends = {end for chain in chains for _, end in chain}
    edges = sorted(starts.union(ends, *words))
    offsets = tuple(
        (start, end)
        for start, end in pairwise(edges)
        if start in starts or end in ends or not text[start:end].isspace()
    )
    return Document(id, text, offsets, (Span(0, len(offsets)),) if offsets else ())


def grown(document: Document, chains: CharacterChains) -> tuple[Chain, ...]:
    """Each mention as the tokens that it touches, and each such span once.

    Of the mentions that come to one span, the longest keeps it, and then the first.
    """
    owners: dict[Span, int] = {}
    mentions = [(mention, number) for number, chain in enumerate(chains) for mention in chain]
    for mention, number in sorted(mentions, key=lambda each: each[0][0] - each[0][1]):
        owners.setdefault(_covering(document, mention), number)
    kept: list[list[Span]] = [[] for _ in chains]
    for span, number in sorted(owners.items()):
        if span.start < span.end:
            kept[number].append(span)
    # Training learns from its documents whether the scheme marks singletons, so none is made here.
    fewest = 1 if any(len(chain) == 1 for chain in chains) else 2
    return tuple(tuple(chain) for chain in kept if len(chain) >= fewest)


def respaced(chains: CharacterChains, text: str, other: str) -> CharacterChains:
    """The same mentions in `other`, which differs from their `text` in white space alone."""
    here, there = visible(text), visible(other)
    return [
        [
            (there[bisect_left(here, start)], there[bisect_left(here, end) - 1] + 1)
            for start, end in c
        ]
        for c in chains
    ]


def visible(text: str) -> list[int]:
    """Where the characters are that a tokeniser keeps."""
    return [index for index, character in enumerate(text) if not is_blank(character)]


def is_blank(text: str) -> bool:
    return not text.replace("\ufeff", "").replace("\u200b", "").strip()


def _covering(document: Document, mention: Offsets) -> Span:
    return Span(
        bisect_right(document.offsets, mention[0], key=lambda token: token[1]),
        bisect_left(document.offsets, mention[1], key=lambda token: token[0]),
    )
