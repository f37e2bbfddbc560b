"""The runs of characters between spaces. Arrow numbers them far faster than a dictionary does."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from extractors.analyser.analysis import Indices

_ERRORS = "surrogatepass"  # a caller's string need not be valid Unicode


class Chunks:
    def __init__(self, paragraphs: Sequence[str]) -> None:
        """Each paragraph has its chunks with one space between them."""
        import pyarrow as pa  # slow to import, and most look-ups analyse no text
        import pyarrow.compute as pc

        encoded = pa.array([each.encode(errors=_ERRORS) for each in paragraphs], pa.large_binary())
        by_paragraph = pc.split_pattern(encoded, " ")
        self._in_order = by_paragraph.values
        numbered = self._in_order.dictionary_encode()
        self.distinct = _decoded(numbered.dictionary)
        self.numbers: Indices = numbered.indices.to_numpy()
        self.paragraph_start: Indices = by_paragraph.offsets.to_numpy()[:-1].astype(np.int64)

    def joined(self, bounds: Indices) -> list[str]:
        """The text from each bound to the next."""
        import pyarrow as pa
        import pyarrow.compute as pc

        runs = pa.LargeListArray.from_arrays(bounds, self._in_order)
        return _decoded(pc.binary_join(runs, pa.scalar(b" ", pa.large_binary())))


def _decoded(texts: Any) -> list[str]:
    encoded = texts.to_numpy(zero_copy_only=False)
    return b"\n".join(encoded).decode(errors=_ERRORS).split("\n") if len(encoded) else []
