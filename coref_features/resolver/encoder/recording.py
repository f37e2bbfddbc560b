"""Keeping the encoder's output for a whole document, so that bridging need not encode it again."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from coref_features.resolver.document import ParsedDocument
from coref_features.resolver.encoder.candidates import rough_mentions
from coref_features.resolver.encoder.encoding import Encoded, Encoder, Passage
from coref_features.resolver.encoder.graph import HEADS, WIDTH
from coref_features.resolver.mentions.anchors import Anchor, find_anchors
from coref_features.resolver.mentions.neural import Encodings


def recording(
    encoder: Encoder, passages: Sequence[Passage], encoded: Iterator[Encoded]
) -> tuple[Encodings, Iterator[Encoded]]:
    """A document's encodings, which fill as its share of `encoded` is read from the iterator."""
    table, layers = passages[0].text.table, encoder.transformer.layers
    shape = len(table) + 1, passages[0].text.candidates.shape[1]
    kept = Encodings(
        layers,
        {Anchor(m.head, m.is_coordination): row for row, m in enumerate(table.mentions)},
        np.zeros((len(table.parsed.tokens), WIDTH * len(layers.states)), dtype=np.float16),
        np.full(shape, -1),
        np.zeros((*shape, 2 * HEADS * len(layers.attention)), dtype=np.uint8),
    )

    def filling() -> Iterator[Encoded]:
        for passage, found in zip(passages, encoded, strict=False):
            kept.states[passage.window.start : passage.window.end] = found.states
            kept.candidates[passage.anaphors] = passage.candidates
            kept.attention[passage.anaphors] = found.attention
            yield found

    return kept, filling()


def encodings_of(encoder: Encoder, parsed: ParsedDocument) -> Encodings | None:
    """What the detector would keep, without running its networks. None if nothing may refer."""
    if not (passages := encoder.passages(rough_mentions(parsed, find_anchors(parsed)))):
        return None
    kept, encoded = recording(encoder, passages, encoder.encode(passages))
    deque(encoded, maxlen=0)
    return kept
