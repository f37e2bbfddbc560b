"""A resolved document cut into passages for search, each of which names what it speaks of."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from coref_features.limits import SMALLEST_CHUNK
from coref_features.resolver.document import ResolvedDocument, Span
from coref_features.resolver.output.entities import entities_of
from coref_features.resolver.output.rewriting import (
    Replace,
    Replacement,
    Rewriter,
    applied,
    without_overlaps,
)
from coref_features.results import ChainEntity
from extractors.base.errors import InputError


@dataclass(frozen=True)
class Chunk:
    """`text` is the original's characters from `start` to `end`, with the replacements made."""

    id: str
    document: str
    start: int
    end: int
    text: str
    entities: tuple[ChainEntity, ...]  # those with a name
    replacements: tuple[Replacement, ...]


def check_size(size: int) -> None:
    if size < SMALLEST_CHUNK:
        raise InputError(f"a chunk's size counts characters, and must be {SMALLEST_CHUNK} or more.")


def chunks_of(
    found: ResolvedDocument, size: int, replace: Replace = "pronouns", min_score: float = 0
) -> list[Chunk]:
    """Each has at most `size` characters, unless one word is longer."""
    check_size(size)
    cutter = _Cutter(found, size, replace, min_score)
    return [cutter.chunk(span, number) for number, span in enumerate(cutter.spans(), 1)]


class _Cutter:
    def __init__(self, found: ResolvedDocument, size: int, replace: Replace, least: float) -> None:
        self._document, self._size = found.document, size
        self._entities = found.entities or entities_of(found, None)
        self._rewriter = Rewriter(found, least)
        self._replacements = self._rewriter.replacements(replace)
        self._named = [each for each in self._rewriter.referents if each.naming.words]
        self._full_names = list(map(self._rewriter.for_noun, self._named))

    def spans(self) -> Iterator[Span]:
        """As many sentences as fit, or as many paragraphs if those fill half the chunk."""
        ends = [end for sentence in self._document.sentences for end in self._ends_within(sentence)]
        start, taken = 0, 0
        while taken < len(ends):
            last = taken
            while last + 1 < len(ends) and self._length(Span(start, ends[last + 1])) <= self._size:
                last += 1
            for earlier in range(last, taken - 1, -1) if last + 1 < len(ends) else ():
                if 2 * self._length(Span(start, ends[earlier])) < self._size:
                    break
                if "\n\n" in self._gap_before(ends[earlier]).replace("\r", ""):
                    last = earlier
                    break
            yield Span(start, ends[last])
            start, taken = ends[last], last + 1

    def chunk(self, span: Span, number: int) -> Chunk:
        start, end = self._document.characters(span)
        replacements = self._replacements_in(span)
        chains = dict.fromkeys(self._named[n].chain for n in self._named_in(span))
        return Chunk(
            f"{self._document.id}#{number}",
            self._document.id,
            start,
            end,
            applied(self._document.text, replacements, start, end),
            tuple(dict.fromkeys(self._entities[chain] for chain in chains)),
            tuple(replacements),
        )

    def _ends_within(self, span: Span) -> Iterator[int]:
        """A sentence that is too long is halved at a space, until its parts fit."""
        inner = range(span.start + 1, span.end) if self._length(span) > self._size else ()
        spaces = [index for index in inner if self._gap_before(index)] or inner
        if not spaces:
            yield span.end
            return
        for part in pairwise([span.start, spaces[len(spaces) // 2], span.end]):
            yield from self._ends_within(Span(*part))

    def _gap_before(self, token: int) -> str:
        offsets = self._document.offsets
        return self._document.text[offsets[token - 1][1] : offsets[token][0]]

    def _length(self, span: Span) -> int:
        start, end = self._document.characters(span)
        growth = (len(each.text) - (each.end - each.start) for each in self._replacements_in(span))
        return end - start + sum(growth)

    def _named_in(self, span: Span) -> range:
        first, last = (
            bisect_left(self._named, at, key=lambda each: each.mention.head.index) for at in span
        )
        return range(first, last)

    def _replacements_in(self, span: Span) -> list[Replacement]:
        """Those asked for, and a name for each thing that the chunk would otherwise not name."""
        start, end = self._document.characters(span)
        first, last = (
            bisect_left(self._replacements, at, key=lambda each: each.start) for at in (start, end)
        )
        asked: Sequence[Replacement] = self._replacements[first:last]
        named = {each.chain for each in asked}
        added: dict[int, Replacement] = {}
        for n in self._named_in(span):
            referent, full = self._named[n], self._full_names[n]
            if referent.own and referent.own.words >= referent.naming.words:
                named.add(referent.chain)
            elif full:
                added.setdefault(referent.chain, full)
        every = [*asked, *(each for chain, each in added.items() if chain not in named)]
        return without_overlaps(each for each in every if start <= each.start and each.end <= end)
