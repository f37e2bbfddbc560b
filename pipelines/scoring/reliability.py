"""How far each pattern is trusted."""

import numpy as np

from extractors.miners import parts
from extractors.miners.hypernyms import BY_HEAD, FAR, base_pattern
from extractors.patterns import hypernym_patterns

_BY_HEAD_DISCOUNT = 0.6
_FAR_DISCOUNT = 0.55
_UNLISTED = 0.3
_RELIABILITY = {
    pattern.name: pattern.reliability
    for patterns in (hypernym_patterns.PATTERNS, *parts.PATTERNS.values())
    for pattern in patterns
} | parts.OTHER_PATTERNS


def reliabilities(patterns: list[str]) -> np.ndarray:
    return np.array(
        [
            _RELIABILITY.get(base_pattern(pattern), _UNLISTED)
            * (_BY_HEAD_DISCOUNT if pattern.endswith(BY_HEAD) else 1)
            * (_FAR_DISCOUNT if FAR in pattern else 1)
            for pattern in patterns
        ]
    )


def support(reliability: np.ndarray, count: np.ndarray) -> np.ndarray:
    """Evidence that adds up. Repeats of a pattern count ever less, since its errors repeat too."""
    return -np.log1p(-reliability) * np.log2(1 + count)
