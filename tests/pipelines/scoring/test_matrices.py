import numpy as np
import pytest

from pipelines.scoring.matrices import count_matrix, most_frequent


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
@pytest.mark.parametrize(
    ("limit", "kept"), [(6, [1, 1, 2, 2, 3, 9]), (5, [0, 0, 2, 2, 3, 9]), (3, [0, 0, 0, 0, 3, 9])]
)
def test_a_limit_on_entries_raises_their_floor_whatever_their_order(order, limit, kept):
    parts = [([0, 1], [1, 1]), ([2, 5, -1], [2, 9, 7]), ([3, 4], [2, 3])]
    entries = [(np.array(r), np.zeros(len(r), int), np.array(counts)) for r, counts in parts]
    limited = most_frequent((entries[n] for n in order), limit)
    assert count_matrix(limited, (6, 1)).toarray().ravel().tolist() == kept
