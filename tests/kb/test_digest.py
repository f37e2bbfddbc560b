import tempfile
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.write.digest import digest
from kb.write.staging import Staging


def digest_of(table, *parts, settings=None):
    with tempfile.TemporaryDirectory() as folder:
        staging = Staging(Path(folder))
        for rows in parts:
            staging.write(table, pa.Table.from_pylist(rows))
        return digest(staging, settings or {})


def sentences(texts):
    return [{"id": n, "text": text, "document": "a"} for n, text in enumerate(texts)]


@given(st.lists(st.text(max_size=20), min_size=1, max_size=8), st.randoms(), st.integers(0, 8))
def test_order_and_parts_do_not_matter(texts, random, cut):
    rows = sentences(texts)
    shuffled = random.sample(rows, len(rows))
    assert digest_of("sentences", rows) == digest_of("sentences", shuffled[:cut], shuffled[cut:])


def test_different_texts_give_different_digests():
    a, b = "aaaaaaaa", "bbbbbbbb"
    variants = [["", ""], ["", None], ["a", ""], ["", "a"], [a + b, ""], [b + a, ""], [a, b], [""]]
    assert len({digest_of("sentences", sentences(texts)) for texts in variants}) == len(variants)


FACT = {"term": 1, "relation": 1, "other": 2, "count": 3, "patterns": 1, "confidence": 0.5}


@pytest.mark.parametrize("change", [{"term": 2, "other": 1}, {"count": 4}, {"relation": 2}])
def test_counts_and_links_matter(change):
    assert digest_of("facts", [FACT]) != digest_of("facts", [FACT | change])


def test_floats_vectors_and_labels_do_not():
    assert digest_of("facts", [FACT]) == digest_of("facts", [FACT | {"confidence": 0.5001}])
    assert digest_of("vectors", [{"term": 1, "space": 1, "vector": b"x"}]) == digest_of("facts")
    moved = [row | {"document": "elsewhere.txt"} for row in sentences(["A."])]
    assert digest_of("sentences", sentences(["A."])) == digest_of("sentences", moved)


def test_of_the_settings_only_thresholds_matter():
    assert digest_of("facts") == digest_of("facts", settings={"workers": 2})
    assert digest_of("facts") != digest_of("facts", settings={"thresholds": {"dimensions": 9}})
