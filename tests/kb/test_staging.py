import random
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefkb import KnowledgeBase
from kb.write.staging import Staging

keys = st.lists(st.tuples(st.integers(-5, 20), st.integers(1, 4)), unique=True, max_size=40)


@settings(max_examples=25)
@given(keys, st.integers(1, 15), st.sampled_from([100, 300, 10**6]))
def test_rows_come_back_in_key_order_however_they_were_staged(rows, part_size, max_bytes):
    with tempfile.TemporaryDirectory() as folder:
        staging = Staging(Path(folder))
        for start in range(0, len(rows), part_size):
            terms, spaces = zip(*rows[start : start + part_size], strict=True)
            staging.write("vectors", {"term": terms, "space": spaces})
        pieces = [p.to_pylist() for p in staging.in_key_order("vectors", max_bytes=max_bytes)]
    assert [(row["term"], row["space"]) for piece in pieces for row in piece] == sorted(rows)
    terms_by_piece = [{row["term"] for row in piece} for piece in pieces]
    assert sum(map(len, terms_by_piece)) == len({term for term, _ in rows})


@pytest.mark.parametrize(("table", "column"), [("sentences", "id"), ("it_contexts", "context")])
def test_many_parts_that_each_span_all_keys_are_sorted_in_small_slices(tmp_path, table, column):
    staging = Staging(tmp_path)
    for part in np.random.default_rng(0).permutation(6000).reshape(20, -1):
        staging.write(table, {column: part})
    pieces = [piece[column].to_pylist() for piece in staging.in_key_order(table, max_bytes=5000)]
    assert list(chain(*pieces)) == sorted(staging.read(table)[column].to_pylist())
    assert max(map(len, pieces)) < 1000
    assert len(list((tmp_path / table).iterdir())) == 20


def test_a_word_too_long_for_an_index_is_stored_and_found(build_kb, target):
    word = "".join(random.Random(0).choices("abcdefghijklmnopqrstuvwxyz", k=3500))
    with KnowledgeBase(build_kb(f"They keep animals such as {word}s and cows.", kb=target)) as kb:
        assert word in [fact.term for fact in kb.hyponyms("animal")]
