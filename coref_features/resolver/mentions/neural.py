"""What the accurate model's network said of a document, as columns for the trees.

It knows a mention by its head, so its scores hold whatever boundaries are chosen later.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Mention
from coref_features.resolver.learning.boosting import Columns, Indices
from coref_features.resolver.mentions.anchors import Anchor

LEFT_REACH, RIGHT_REACH = 12, 36
_UNLIKELY = -9.0  # the log chance of an edge that the network did not score


class _Offsets(NamedTuple):
    offsets: Indices
    is_right: NDArray[np.bool_]


# From the head outwards: first to the left, then to the right.
EDGE_OFFSETS = _Offsets(
    np.append(-np.arange(LEFT_REACH), np.arange(RIGHT_REACH)),
    np.arange(LEFT_REACH + RIGHT_REACH) >= LEFT_REACH,
)


@dataclass(frozen=True, eq=False)
class Encodings:
    """The encoder's own output. The last row of `candidates` and `attention` is for no mention."""

    layers: tuple[tuple[int, ...], tuple[int, ...]]  # of the states, and of the attention
    rows: dict[Anchor, int]
    states: NDArray[np.float16]  # for each word
    candidates: Indices  # for each mention, the rows of some earlier ones, padded with -1
    attention: NDArray[np.uint8]  # mention, candidate, then each head's attention both ways


@dataclass(frozen=True)
class NeuralScores:
    """Arrays have a row for each mention, and a last one for a mention that was not scored."""

    rows: dict[Anchor, int]
    of_mentions: Columns
    edges: NDArray[np.float32]  # the log chance of each of EDGE_OFFSETS
    candidates: Indices
    of_pairs: Columns  # a value for each candidate
    # The later mention that a pronoun may point to, or -1, and its log odds against all else.
    postcedents: Indices
    forward_odds: NDArray[np.float32]
    encodings: Encodings | None = None  # kept only on request, as they are large

    def rows_of(self, mentions: Sequence[Mention]) -> Indices:
        anchors = (Anchor(mention.head, mention.is_coordination) for mention in mentions)
        return np.array([self.rows.get(anchor, -1) for anchor in anchors], dtype=np.intp)

    def edge_scores(
        self, anchors: Sequence[Anchor], owners: Indices, distances: Indices, is_right: bool
    ) -> NDArray[np.float32]:
        rows = np.array([self.rows.get(anchor, -1) for anchor in anchors], dtype=np.intp)[owners]
        reach = RIGHT_REACH if is_right else LEFT_REACH
        scores = self.edges[rows, LEFT_REACH * is_right + distances.clip(max=reach - 1)]
        return np.fmax(np.where(distances < reach, scores, np.nan), np.float32(_UNLIKELY))

    def cataphors(self, rows: Indices) -> tuple[Indices, NDArray[np.float32]]:
        """The pairs of a pronoun and a later mention that are likelier than not, and their odds."""
        later = self.places(rows)[self.postcedents[rows]]
        found = np.flatnonzero((later > np.arange(len(rows))) & (self.forward_odds[rows] > 0))
        return np.column_stack([found, later[found]]), self.forward_odds[rows[found]]

    def places(self, rows: Indices) -> Indices:
        """For each row here, its place among `rows`, or -1."""
        places = np.full(len(self.candidates), -1)
        places[rows] = np.arange(len(rows))
        places[-1] = -1
        return places

    def pair_columns(self, rows: Indices, pairs: Indices) -> Columns:
        antecedents, anaphors = rows[pairs.T]
        is_it = (self.candidates[anaphors] == antecedents[:, None]) & (antecedents[:, None] >= 0)
        places, scored = is_it.argmax(axis=1), is_it.any(axis=1)
        return {
            name: np.where(scored, values[anaphors, places], np.float32("nan"))
            for name, values in self.of_pairs.items()
        }
