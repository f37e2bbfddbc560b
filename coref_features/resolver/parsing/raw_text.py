"""From raw text to the words that spaCy parses, with offsets into the text as it was given."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from coref_features.resolver.parsing.cuts import (
    Range,
    footnote_marks,
    hidden_stops,
    long_run_cuts,
    rules,
)
from coref_features.resolver.parsing.turns import layout_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_BREAKS = tuple(re.compile(p) for p in (r"[.!?][\"”’)]*\s+(?=[\"“A-Z])", r"\s+"))
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\u2029")
# A short line that the next line does not carry on: a heading, a list item or a turn.
_LINE_BREAK = re.compile(r"[.!?:\"”’)\]][^\S\n]*\n")
# Each becomes one character that spaCy can take, so that offsets stay as they are.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff]")
SURROGATE = re.compile("[\ud800-\udfff]")


class RawText:
    def __init__(self, text: str) -> None:
        self.text = text
        readable = SURROGATE.sub("\ufffd", _INVISIBLE.sub(" ", text))
        self._turns, marks = layout_of(readable)
        readable = _without(readable, marks)
        footnotes = sorted([*footnote_marks(readable), *rules(readable)])
        self._readable = _without(readable, footnotes)
        # The tokens that spaCy is not shown, and those that `pieces` has shown it.
        self.marks: list[Range] = [*marks, *footnotes]
        self.words: list[Range] = []
        stops = list(hidden_stops(self._readable))
        self._cuts = sorted(
            {*(at for stop in stops for at in stop), *long_run_cuts(self._readable)}
        )
        self._sentence_ends = {end for _, end in stops}

    def pieces(self, nlp: "Language", longest: int) -> Iterator["Doc"]:
        return filter(len, (self._tokenise(nlp, *piece) for piece in self._ranges(longest)))

    def speakers_at(self, places: Sequence[int]) -> tuple[str, ...]:
        """None at all, for a text with one voice."""
        if not self._turns:
            return ()
        turns = (bisect_right(self._turns, at, key=lambda turn: turn.start) - 1 for at in places)
        return tuple(self._turns[turn].speaker for turn in turns)

    def starts_line(self, place: int) -> bool:
        return self.text[place - 1] == "\n"

    def _ranges(self, longest: int) -> Iterator[Range]:
        """Paragraphs and turns. A long one is cut at its last sentence's end in reach, or a space.

        Parsed with its heading, a first sentence that repeats the heading often falls apart.
        """
        text, start = self._readable, 0
        ends = {found.end() for found in _PARAGRAPH_BREAK.finditer(text)}
        for last in sorted({*ends, *(turn.start for turn in self._turns), len(text)}):
            while last - start > longest:
                end = start + longest
                for pattern in _BREAKS:
                    if found := [m.end() for m in pattern.finditer(text, start + 1, end)]:
                        end = found[-1]
                        break
                yield start, end
                start = end
            yield start, last
            start = last

    def _tokenise(self, nlp: "Language", start: int, end: int) -> "Doc":
        """Tokens without white space, which confuses the parser."""
        from spacy.tokens import Doc

        text = self._readable
        cuts = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
        words: list[str] = []
        spaces = []
        sentence_starts: list[bool | int | None] = []
        previous = start
        for left, right in pairwise([start, *cuts, end]):
            for token in nlp.make_doc(text[left:right]):
                if token.is_space:
                    continue
                first = left + token.idx
                breaks = "\n" in text[previous:first] and _LINE_BREAK.match(text, previous - 1)
                opens = previous in self._sentence_ends or (breaks and not token.is_lower)
                sentence_starts.append(True if not words or opens else None)
                previous = first + len(token)
                words.append(token.text)
                spaces.append(
                    text[previous : previous + 1].isspace() or previous in self._sentence_ends
                )
                self.words.append((first, previous))
        return Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=sentence_starts)


def _without(text: str, ranges: Sequence[Range]) -> str:
    """Spaces take the place of each range. The ranges are in order."""
    pieces, last = [], 0
    for start, end in ranges:
        pieces += [text[last:start], " " * (end - start)]
        last = end
    return "".join([*pieces, text[last:]])
