"""Vectors are stored as a little-endian float32 scale, then one signed byte a dimension."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_SCALE_BYTES = 4


def encode_vectors(matrix: NDArray[np.floating]) -> list[bytes]:
    scales = (np.abs(matrix).max(axis=1, keepdims=True, initial=0) / 127).astype("<f4")
    steps = np.rint(matrix / np.where(scales > 0, scales, 1)).astype(np.int8)
    return [row.tobytes() for row in np.hstack([scales.view(np.int8), steps])]


def decode_vectors(blobs: Sequence[bytes]) -> NDArray[np.float32]:
    """A row for each blob. They must come from one space, so that they are equally long."""
    if not blobs:
        return np.empty((0, 0), dtype=np.float32)
    rows = np.frombuffer(b"".join(blobs), dtype=np.int8).reshape(len(blobs), -1)
    return rows[:, _SCALE_BYTES:] * rows[:, :_SCALE_BYTES].copy().view("<f4")
