"""Running RoBERTa's lower layers, for hidden states and the attention between mentions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.encoder.files import TOKENIZER, WEIGHTS
from coref_features.resolver.encoder.graph import Layers, open_session
from coref_features.resolver.learning.boosting import Indices

LONGEST = 510  # word pieces, between the two that mark the start and the end
_START, _END, _FIRST_POSITION = 0, 2, 2
_EMBEDDINGS = "roberta.embeddings.{}_embeddings.weight"
_PIECES_IN_WORD = 12  # the rest of an address or a formula says nothing more


@dataclass(frozen=True)
class EncoderInput:
    """Word pieces to encode, and those among them whose attention is wanted."""

    pieces: Indices
    queries: Indices


class EncoderOutput(NamedTuple):
    states: NDArray[np.float32]  # piece, then each layer's units
    attention: NDArray[np.float32]  # each layer's heads, query, piece


class Transformer:
    def __init__(
        self, folder: Path, layers: Layers, threads: int = 0, quantised: bool = True
    ) -> None:
        """With no number of `threads`, OMP_NUM_THREADS or else every core is used."""
        from safetensors import safe_open
        from tokenizers import Tokenizer

        self.layers = layers
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self.pieces_of = lru_cache(maxsize=1 << 16)(self._pieces_of)
        # Left on disk, as a text uses few of its 150 MB.
        self._words = safe_open(folder / WEIGHTS, "np").get_slice(_EMBEDDINGS.format("word"))
        with safe_open(folder / WEIGHTS, "np") as file:
            positions, segments = (
                file.get_tensor(_EMBEDDINGS.format(name)) for name in ("position", "token_type")
            )
            self._positions = positions[_FIRST_POSITION:] + segments[0]
            self._session = open_session(
                lambda name: file.get_tensor(f"roberta.{name}"),
                layers,
                threads or _threads(),
                quantised,
            )

    def run(self, batch: Sequence[EncoderInput]) -> list[EncoderOutput]:
        """Each sequence gets the very values that it would get alone."""
        marked = [np.array([_START, *each.pieces, _END]) for each in batch]
        sizes = np.array([len(pieces) for pieces in marked])
        inputs = {
            "embedded": np.concatenate([self._embedded(pieces) for pieces in marked]),
            "ones": np.ones((sizes.sum(), 1), dtype=np.float32),
            "sizes": sizes,
            "rows_by_text": [each.queries + 1 for each in batch],
        }
        found, count = self._session.run(None, inputs), len(self.layers.states)
        states = np.split(np.concatenate(found[:count], axis=1), sizes.cumsum()[:-1])
        return [
            EncoderOutput(own[1:-1], np.concatenate([layer[:, :, 1:-1] for layer in attention]))
            for own, *attention in zip(states, *found[count:], strict=True)
        ]

    def _embedded(self, pieces: Indices) -> NDArray[np.float32]:
        words = np.concatenate([self._words[piece : piece + 1] for piece in pieces.tolist()])
        return words + self._positions[: len(pieces)]

    def _pieces_of(self, word: str) -> list[int]:
        readable = word[:100].encode("utf-8", "replace").decode()
        # "<s>" in a text is text, and no mark.
        found = self._tokenizer.encode(
            readable, add_special_tokens=False, encode_special_tokens=True
        )
        return list(found.ids[:_PIECES_IN_WORD])


def _threads() -> int:
    value = os.environ.get("OMP_NUM_THREADS", "")
    return int(value) if value.isdecimal() else 0
