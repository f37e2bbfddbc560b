"""Running the encoder over documents, a window at a time, and keeping what the network reads."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from coref_features.resolver.document import Kind
from coref_features.resolver.encoder.candidates import antecedent_rows, core
from coref_features.resolver.encoder.transformer import EncoderInput, EncoderOutput, Transformer
from coref_features.resolver.encoder.windows import Pieces, Window, windows, word_pieces
from coref_features.resolver.learning.boosting import Indices
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.parsing.parser import batched_by_size

_LEAST_LOG = -12.0  # attention is kept as a byte, from here to 0
_BATCH = 320  # pieces of short texts that are encoded at once


@dataclass(frozen=True, eq=False)
class PreparedText:
    """A document's rough mentions, with their candidates and the words that stand for them."""

    table: MentionTable
    pieces: Pieces
    candidates: Indices
    cores: Indices


@dataclass(frozen=True, eq=False)
class Passage:
    """One window of a text, and the mentions whose head is among its own words."""

    text: PreparedText
    window: Window
    rows: Indices

    @cached_property
    def anaphors(self) -> Indices:
        return self.rows[self.text.table.columns["kind"][self.rows] != Kind.VERB]

    @property
    def candidates(self) -> Indices:
        """Where a sentence is cut in two, some have not been encoded yet."""
        rows = self.text.candidates[self.anaphors]
        return np.where(self.text.cores[rows, 1] <= self.window.end, rows, -1)

    @cached_property
    def visible(self) -> Indices:
        """The anaphors and candidates that lie in the window, in order."""
        rows = np.setdiff1d(np.union1d(self.anaphors, self.candidates), [-1])
        first, last = self.text.cores[rows].T
        return rows[(first >= self.window.context) & (last <= self.window.end)]

    @cached_property
    def input(self) -> EncoderInput:
        ids, starts, ends = self.text.pieces
        offset = starts[self.window.context]
        heads = self.text.cores[self.visible, 1] - 1
        return EncoderInput(ids[offset : ends[self.window.end - 1]], starts[heads] - offset)


class Encoded(NamedTuple):
    states: NDArray[np.float16]  # for each of a passage's own words
    attention: NDArray[np.uint8]  # anaphor, candidate, then each head's attention both ways


class Encoder:
    def __init__(self, transformer: Transformer, cache: Path | None = None) -> None:
        """With a `cache` folder, no window is encoded twice, and none is held in memory."""
        self.transformer, self._cache = transformer, cache

    def passages(self, table: MentionTable, cataphors: bool = True) -> list[Passage]:
        if not len(table):
            return []
        pieces = word_pieces(table.parsed, self.transformer.pieces_of)
        cores = np.array([core(mention) for mention in table.mentions])
        text = PreparedText(table, pieces, antecedent_rows(table, cataphors), cores)
        order = np.argsort(table.keys["head_index"], kind="stable")
        heads = table.keys["head_index"][order]
        return [
            Passage(text, window, np.sort(order[slice(*np.searchsorted(heads, window[1:]))]))
            for window in windows(table.parsed, pieces)
        ]

    def encode(self, passages: Iterable[Passage]) -> Iterator[Encoded]:
        for batch in batched_by_size(passages, lambda each: len(each.input.pieces), _BATCH):
            yield from self._encode(batch)

    def _encode(self, batch: list[Passage]) -> list[Encoded]:
        new = [each for each in batch if not (self._cache and self._paths(each)[-1].exists())]
        outputs = self.transformer.run([passage.input for passage in new]) if new else []
        found = list(map(_pooled, new, outputs))
        if not self._cache:
            return found
        for passage, encoded in zip(new, found, strict=True):
            for path, values in zip(self._paths(passage), encoded, strict=True):
                np.save(partial := path.with_name(f"{uuid4()}.npy"), np.asarray(values))
                partial.replace(path)
        return [Encoded(*(np.load(path, "r") for path in self._paths(each))) for each in batch]

    def _paths(self, passage: Passage) -> list[Path]:
        assert self._cache
        text, (context, _, end) = passage.text, passage.window
        digest = hashlib.sha256(repr((self.transformer.layers, passage.window)).encode())
        parts = passage.input.pieces, text.pieces.starts[context:end], text.cores[passage.visible]
        for values in (*parts, passage.visible, passage.anaphors, passage.candidates):
            digest.update(values.tobytes())
        return [self._cache / f"{digest.hexdigest()[:32]}.{part}.npy" for part in Encoded._fields]


def _pooled(passage: Passage, output: EncoderOutput) -> Encoded:
    """A word's state is the mean of its pieces', and attention to a mention the sum of theirs."""
    (_, starts, ends), (context, start, end) = passage.text.pieces, passage.window
    offset, (heads, _, size) = starts[context], output.attention.shape
    words = _sums(starts[start:end] - offset, ends[start:end] - offset, size)
    states = (words @ output.states) / words.sum(axis=1)[:, None]

    visible, candidates = passage.visible, passage.candidates
    first, last = passage.text.cores[visible].T
    begins, lengths = starts[first] - offset, ends[last - 1] - starts[first]
    by_head = output.attention.reshape(heads, -1)

    def levels(sources: Indices, targets: Indices) -> NDArray[np.float32]:
        places, left = sources * size + begins[targets], lengths[targets]
        total = by_head.take(places, axis=1)
        for piece in range(1, left.max(initial=0)):
            longer = np.flatnonzero(left > piece)
            total[:, longer] += by_head.take(places[longer] + piece, axis=1)
        return 255.5 - np.log(total + np.exp(np.float32(_LEAST_LOG))) * (255 / _LEAST_LOG)

    # A pair with a mention outside the window keeps zeros.
    attention = np.zeros((*candidates.shape, 2 * heads), dtype=np.uint8)
    seen = np.nonzero(np.isin(candidates, visible) & np.isin(passage.anaphors, visible)[:, None])
    anaphors, others = np.searchsorted(visible, [passage.anaphors[seen[0]], candidates[seen]])
    attention[seen] = np.concatenate([levels(anaphors, others), levels(others, anaphors)]).T
    return Encoded(states.astype(np.float16), attention)


def _sums(starts: Indices, ends: Indices, size: int) -> sparse.csr_array:
    """A matrix that adds up each range of pieces."""
    pieces = np.arange(size)
    return sparse.csr_array((starts[:, None] <= pieces) & (pieces < ends[:, None]), dtype="f4")
