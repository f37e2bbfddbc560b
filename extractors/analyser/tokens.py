"""Tokens and sentences.

Text is cut at white space into chunks, and each distinct chunk is tokenised once. Sentences
end between chunks, by what the chunks on either side look like.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, count

import numpy as np

from extractors.analyser.analysis import Indices, Tokens
from extractors.analyser.chunks import Chunks
from extractors.english.abbreviations import (
    ABBREVIATIONS,
    LEADING_ABBREVIATIONS,
    NUMBER_ABBREVIATIONS,
    SENTENCE_OPENERS,
)

MAX_SENTENCE_TOKENS = 1_000
MAX_SENTENCE_CHARACTERS = 10_000

_PLAIN = {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "‐": "-", "‑": "-", "…": "..."}
_PLAIN |= dict.fromkeys("\u00ad\u200b\ufeff", "")
_TOKEN = re.compile(
    r"""
      (?:https?://|www\.)\S*[\w/]
    | (?:[^\W\d_]\.){2,}(?:-\w++)*            # U.S., U.S.-based
    | '(?i:s|re|ve|ll|d|m)\b
    | [AC]\+\+ | [A-G]\#
    | \w++(?:
          (?: [-&@] | \.(?![A-Z][a-z]) | (?<=\d)[,:/–](?=\d) | '(?!(?i:s|re|ve|ll|d|m)\b) )
          \w++
      )*
    | \.{2,} | -{2,} | \S
    """,
    re.VERBOSE,
)
_CLOSERS = "\"')]»"
_OPENERS = "\"'([«¿"


class _Ending(IntEnum):
    NONE = 0
    STOP = 1  # "said."
    ABBREVIATION = 2  # "Inc.", which may end a sentence too
    BEFORE_NUMBER = 3  # "No."


class _Opening(IntEnum):
    NONE = 0
    DIGIT = 1
    CAPITAL = 2
    OPENER = 3  # "The", which a name does not go on with


# Whether a sentence ends, by the ending of one chunk and the opening of the next.
_BREAKS = np.array([[0, 0, 0, 0], [0, 1, 1, 1], [0, 0, 0, 1], [0, 0, 1, 1]], dtype=bool)


def plain(text: str) -> str:
    """The text with straight quotes, composed accents and no invisible characters."""
    if text.isascii():
        return text
    for mark, replacement in _PLAIN.items():
        text = text.replace(mark, replacement)
    return unicodedata.normalize("NFC", text)


def split_chunk(chunk: str) -> tuple[str, ...]:
    """`(Bach's),` gives `(`, `Bach`, `'s`, `)` and `,`. A hyphenated word stays whole."""
    if chunk.isalnum():
        return (chunk,)
    if chunk[-1] == "," and chunk[:-1].isalnum():
        return chunk[:-1], ","
    if chunk[-1] == "." and chunk[:-1].isalnum() and not _takes_period(chunk[:-1]):
        return chunk[:-1], "."
    tokens: list[str] = []
    for token in _TOKEN.findall(chunk):
        if token == "." and tokens and _takes_period(tokens[-1]):
            tokens[-1] += "."
        elif len(token) > 3 and token.endswith(("n't", "N'T")):
            tokens += token[:-3], token[-3:]
        else:
            tokens.append(token)
    return tuple(tokens)


def _takes_period(word: str) -> bool:
    return word in ABBREVIATIONS or (len(word) == 1 and word.isupper())


def _ending(chunk: str, tokens: Sequence[str]) -> _Ending:
    bare = chunk.rstrip(_CLOSERS)
    if not bare.endswith((".", "!", "?")):
        return _Ending.NONE
    last = tokens[len(bare) - len(chunk) - 1]
    if last in (".", "!", "?") or bare != chunk:
        return _Ending.STOP
    if last[:-1] in NUMBER_ABBREVIATIONS:
        return _Ending.BEFORE_NUMBER
    return _Ending.NONE if last[:-1] in LEADING_ABBREVIATIONS else _Ending.ABBREVIATION


def _opening(chunk: str) -> _Opening:
    bare = chunk.lstrip(_OPENERS)
    if bare[:1].isupper():
        return _Opening.OPENER if bare.rstrip(",") in SENTENCE_OPENERS else _Opening.CAPITAL
    return _Opening.DIGIT if bare[:1].isdigit() and chunk[0] != "(" else _Opening.NONE


def tokenise(texts: Sequence[str]) -> Tokens:
    """Each line of a text is a paragraph, and no sentence runs over its end."""
    paragraphs, paragraph_document = _paragraphs(texts)
    read = Chunks(paragraphs)
    chunks, chunk, paragraph_start = read.distinct, read.numbers, read.paragraph_start
    pieces = list(map(split_chunk, chunks))
    numbers: dict[str, int] = defaultdict(count().__next__)
    piece_word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(pieces)), np.int32)
    piece_count = np.fromiter(map(len, pieces), np.int32, len(pieces))

    bounds = _sentence_bounds(chunks, pieces, chunk, paragraph_start)
    starts, ends, sentences = bounds[:-1], bounds[1:], read.joined(bounds)
    lengths = np.add.reduceat(piece_count[chunk], starts)
    characters = np.fromiter(map(len, sentences), np.int64, len(sentences))
    kept = (lengths <= MAX_SENTENCE_TOKENS) & (characters <= MAX_SENTENCE_CHARACTERS)
    if not kept.all():
        chunk = chunk[np.repeat(kept, ends - starts)]
        sentences = [sentences[n] for n in np.flatnonzero(kept)]
        starts, lengths = starts[kept], lengths[kept]

    paragraph = np.searchsorted(paragraph_start, starts, side="right") - 1
    first_piece = np.cumsum(piece_count) - piece_count
    return Tokens(
        words=list(numbers),
        word=piece_word[ranges(first_piece[chunk], piece_count[chunk])],
        sentences=sentences,
        sentence_start=np.concatenate([[0], np.cumsum(lengths)]),
        sentence_document=paragraph_document[paragraph],
        sentence_opens_paragraph=paragraph_start[paragraph] == starts,
        running_words=len(read.numbers),
        overlong_sentences=int((~kept).sum()),
    )


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each pair, joined."""
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


def _paragraphs(texts: Sequence[str]) -> tuple[list[str], Indices]:
    """With single spaces, and the document of each."""
    paragraphs, documents = [], []
    for document, text in enumerate(texts):
        for line in plain(text).split("\n"):
            # Any other white space is not printable.
            if "  " in line or not line.isprintable():
                line = " ".join(line.split())
            if line := line.strip():
                paragraphs.append(line)
                documents.append(document)
    return paragraphs, np.array(documents, np.int32)


def _sentence_bounds(
    chunks: list[str], pieces: list[tuple[str, ...]], chunk: Indices, paragraph_start: Indices
) -> Indices:
    """The first chunk of each sentence, and then the number of chunks."""
    endings = np.zeros(len(chunks), np.int8)
    marked = [n for n, text in enumerate(chunks) if text[-1] in ".!?\"')]»"]
    endings[marked] = [_ending(chunks[n], pieces[n]) for n in marked]
    after = np.flatnonzero(endings[chunk[:-1]]) + 1
    distinct, which = np.unique(chunk[after], return_inverse=True)
    openings = np.array([_opening(chunks[n]) for n in distinct.tolist()], np.int8)
    opens = np.zeros(len(chunk) + 1, dtype=bool)
    opens[after] = _BREAKS[endings[chunk[after - 1]], openings[which]]
    opens[paragraph_start] = opens[-1] = True
    return np.flatnonzero(opens)
