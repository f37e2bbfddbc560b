"""What the tagger sees: features of each distinct word, and the tokens around each token."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from extractors.analyser.analysis import Indices, Mask

FEATURES = ("word", "capitalised", "shape", "prefix2", "prefix4", *(f"suffix{n}" for n in "12345"))
OFFSETS = np.array([-3, -2, -1, 0, 1, 2, 3])
SLOTS = len(OFFSETS) + 1  # the last is the nearest verb further left
_PADDING = int(np.abs(OFFSETS).max())
_LONGEST_SHAPE = 40


class _CharacterClasses(dict[int, str]):
    def __missing__(self, code: int) -> str:
        mark = chr(code)
        self[code] = "X" if mark.isupper() else "x" if mark.isalpha() else mark
        if mark.isdigit():
            self[code] = "d"
        return self[code]


_CLASSES = _CharacterClasses()


@lru_cache(maxsize=8192)
def _shorten(shape: str) -> str:
    return re.sub(r"(?<=xx)x+|(?<=XXX)X+|(?<=ddddd)d+", "", shape)


def feature_values(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """For each of `FEATURES`, its value for every word."""
    lower = list(map(str.lower, words))
    # A compound behaves like its last part, and its shape shows the hyphen.
    yield [word.rpartition("-")[2] or word if "-" in word else word for word in lower]
    yield words
    yield [_shorten(word[:_LONGEST_SHAPE].translate(_CLASSES)) for word in words]
    for length in (2, 4):
        yield [word[:length] for word in lower]
    for length in range(1, 6):
        yield [word[-length:] for word in lower]


def feature_rows(words: Sequence[str], rows: Sequence[Mapping[str, int]]) -> Indices:
    """Embedding rows, a feature by a word. Row 0 stands for an unknown value."""
    found = np.empty((len(FEATURES), len(words)), np.int32)
    zeros = [0] * len(words)
    for number, values in enumerate(feature_values(words)):
        found[number] = np.fromiter(map(rows[number].get, values, zeros), np.int32, len(words))
    return found


class TokenWindows:
    """The words in each token's slots. Beyond its sentence stands the word `len(is_verb)`."""

    def __init__(self, word: Indices, sentence_start: Indices, is_verb: Mask) -> None:
        lengths = np.diff(sentence_start)
        gaps = np.arange(1, len(lengths) + 1, dtype=np.int32) * _PADDING
        self._place = np.arange(len(word), dtype=np.int32) + np.repeat(gaps, lengths)
        self._padded = np.full(len(word) + (len(lengths) + 1) * _PADDING, len(is_verb), np.int32)
        self._padded[self._place] = word
        stops = np.append(is_verb, True)[self._padded]
        places = np.arange(len(stops), dtype=np.int32)
        self._last_verb = np.maximum.accumulate(places * stops)

    def of(self, tokens: Indices) -> Indices:
        place = self._place[tokens]
        return self._padded[np.column_stack([place[:, None] + OFFSETS, self._last_verb[place - 2]])]
