"""A small pattern language over units, run as regular expressions with one character a unit.

A pattern is a row of words, `<classes>`, and the operators `( | ) ? {m,n} (?= (?!`.
`X=` and `Y=` capture the class that follows. Repetition is always bounded, and so matching
takes linear time.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner
from extractors.analyser.tokens import ranges
from extractors.patterns.units import Marker, Unit, Units, units_of


@dataclass(frozen=True)
class Pattern:
    name: str
    reliability: float  # roughly, how often a single match is right
    shape: str
    cue: str  # a sentence is only tried if it has one of these words or <classes>; "" tries all
    example: str
    finds: tuple[str, str]  # in the example


class PhraseForm(NamedTuple):
    is_name: bool
    plural: bool
    determiner: Determiner
    marker: Marker


_FORMS = [PhraseForm(*form) for form in product((False, True), (False, True), Determiner, Marker)]
_MANY_SENTENCES = 0.3
_FIRST_FORM = 0x4000
_PIECE = re.compile(r"[XY]=<\w+>|<\w+>|\(\?[=!]|\{\d+,\d+\}|[()|?]|[^\s()|?<{]+")

ClassDefinition = str | Callable[[PhraseForm], bool]
_SHARED_CLASSES: dict[str, ClassDefinition] = {
    "phrase": lambda form: True,
    "noun": lambda form: not form.is_name and form.determiner != Determiner.NEGATIVE,
    "name": lambda form: form.is_name,
    "item": lambda form: form.determiner != Determiner.NEGATIVE and form.marker != Marker.OTHER,
    "and": "(and | or | as well as)",
    "list": "<item> (<comma> <item>){0,24} (<comma>? <and> <item>)?",
    "is": "(is | was | are | were)",
    # Where a subject can stand: after an opening adverbial, or at the start of a clause.
    "clause": "(<boundary> ((<preposition> (<phrase> | <other>)){0,2} <comma>)? | that | because)",
}


class Matcher:
    def __init__(self, patterns: Sequence[Pattern], classes: Mapping[str, ClassDefinition]) -> None:
        self._patterns = patterns
        self._classes = {**_SHARED_CLASSES, **classes}
        shapes = [d for d in self._classes.values() if isinstance(d, str)]
        shapes += [f"{pattern.shape} {pattern.cue}" for pattern in patterns]
        words = {piece for piece in _PIECE.findall(" ".join(shapes)) if piece[0].islower()}
        self._words = {word: number for number, word in enumerate(sorted(words), start=1)}
        self._expressions = [re.compile(self._translate(pattern.shape)) for pattern in patterns]
        self._cues = np.zeros((len(patterns), _FIRST_FORM + len(_FORMS)), dtype=bool)
        for is_cue, pattern in zip(self._cues, patterns, strict=True):
            is_cue[[code for piece in pattern.cue.split() for code in self._codes(piece)]] = True

    def matches(self, analysis: Analysis) -> Iterator[tuple[Pattern, list[re.Match[str]]]]:
        """Each pattern's matches. Their positions are those of `units_of(analysis)`."""
        units = units_of(analysis)
        numbers = np.array([self._words.get(w.lower(), 0) for w in analysis.words] or [0])
        is_token = ~units.is_any(Unit.PHRASE, Unit.BOUNDARY)
        words = np.zeros(len(is_token), dtype=np.int32)
        words[is_token] = numbers[analysis.word[units.token[is_token]]]
        codes = _codes_of(analysis, units, words)
        text = codes.astype("<u2").tobytes().decode("utf-16-le")
        boundaries = np.flatnonzero(units.kind == Unit.BOUNDARY)
        listed = np.flatnonzero(self._cues.any(axis=0).take(codes))
        cued, sentence_ends = codes[listed], np.searchsorted(boundaries, listed)

        for pattern, expression, is_cue in zip(
            self._patterns, self._expressions, self._cues, strict=True
        ):
            if not pattern.cue:
                yield pattern, list(expression.finditer(text))
                continue
            is_tried = np.zeros(len(boundaries), dtype=bool)
            is_tried[sentence_ends[is_cue.take(cued)]] = True
            closing = np.flatnonzero(is_tried)
            if len(closing) > _MANY_SENTENCES * len(boundaries):  # one search is then faster
                found = list(expression.finditer(text))
                ends = np.searchsorted(boundaries, [m.start() for m in found], side="right")
                yield pattern, list(compress(found, is_tried[ends].tolist()))
                continue
            spans = zip(boundaries[closing - 1].tolist(), boundaries[closing].tolist(), strict=True)
            yield pattern, [m for a, b in spans for m in expression.finditer(text, a, b + 1)]

    def _translate(self, shape: str) -> str:
        return "".join(map(self._translate_piece, _PIECE.findall(shape)))

    def _translate_piece(self, piece: str) -> str:
        if piece[1:2] == "=":
            return f"(?P<{piece[0]}>{self._translate_piece(piece[2:])})"
        if piece[0] != "<" and piece not in self._words:
            return "(?:" if piece == "(" else piece
        if piece[0] == "<" and isinstance(definition := self._classes.get(piece[1:-1]), str):
            return f"(?:{self._translate(definition)})"
        return "[" + "".join(f"\\u{code:04x}" for code in self._codes(piece)) + "]"

    def _codes(self, piece: str) -> Sequence[int]:
        """Of a word, or of a class of single units."""
        if piece in self._words:
            first = self._words[piece] * len(Unit)
            return range(first, first + len(Unit))
        if callable(definition := self._classes.get(piece[1:-1])):
            return [_FIRST_FORM + n for n, form in enumerate(_FORMS) if definition(form)]
        return range(Unit[piece[1:-1].upper()], (len(self._words) + 1) * len(Unit), len(Unit))


def _codes_of(analysis: Analysis, units: Units, words: np.ndarray) -> np.ndarray:
    phrases = analysis.phrases
    forms = np.ravel_multi_index(
        (phrases.is_name, phrases.plural, phrases.determiner, units.marker),
        (2, 2, len(Determiner), len(Marker)),
    )
    codes = words * len(Unit) + units.kind
    is_phrase = units.phrase >= 0
    codes[is_phrase] = _FIRST_FORM + forms[units.phrase[is_phrase]]
    return codes


def captured(units: Units, matches: Sequence[re.Match[str]], group: str) -> "Captures":
    spans = np.array([match.span(group) for match in matches], dtype=np.int64).reshape(-1, 2)
    match, positions = spread(spans[:, 0], spans[:, 1])
    is_phrase = units.phrase[positions] >= 0
    return Captures(match[is_phrase], positions[is_phrase])


class Captures(NamedTuple):
    """The phrases that one group of a pattern took, in order."""

    match: np.ndarray
    unit: np.ndarray

    def where(self, keep: np.ndarray) -> "Captures":
        return Captures(self.match[keep], self.unit[keep])

    def pair_with(self, others: "Captures") -> tuple[np.ndarray, np.ndarray]:
        """The units of every pair that shares a match."""
        first = np.searchsorted(others.match, self.match, side="left")
        mine, theirs = spread(first, np.searchsorted(others.match, self.match, side="right"))
        return self.unit[mine], others.unit[theirs]


def spread(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every position in the ranges, beside the number of its range."""
    sizes = ends - starts
    return np.repeat(np.arange(len(starts)), sizes), ranges(starts, sizes)
