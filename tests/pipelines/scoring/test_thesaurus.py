import numpy as np
import pytest

from corefkb import InputError, KnowledgeBase
from kb.schema.vectors import decode_vectors, encode_vectors
from pipelines.scoring.matrices import rank_within, unit_rows
from pipelines.scoring.neighbours import nearest


def test_neighbours_share_contexts(farm_kb):
    found = KnowledgeBase(farm_kb).similar("cow", limit=3)
    assert {neighbour.other for neighbour in found} == {"goat", "horse", "donkey"}
    assert "to feed _" in found[0].contexts or "_ eat" in found[0].contexts


def test_storing_fewer_vectors_leaves_the_facts_as_they_are(build_kb, farm_text, farm_kb):
    small = KnowledgeBase(
        build_kb(farm_text, thresholds={"stored_vectors": 3, "stored_dimensions": 2})
    )
    whole = KnowledgeBase(farm_kb)
    assert small.hypernyms("cow") == whole.hypernyms("cow") != []
    assert small.score("similar", [("cow", "donkey")]) == [None]
    assert small.similar("donkey") == [] != whole.similar("donkey")


def test_the_clustered_search_finds_nearly_all_true_neighbours():
    random = np.random.default_rng(1)
    centres = random.normal(size=(300, 16))
    vectors = centres[random.integers(300, size=15_000)] + 0.4 * random.normal(size=(15_000, 16))
    vectors = unit_rows(vectors).astype(np.float32)
    rows, cosines = nearest(vectors, 5)
    exact = np.argsort(-vectors[:200] @ vectors.T)[:, 1:6]
    assert np.mean([len(set(a) & set(b)) for a, b in zip(rows, exact, strict=False)]) > 4.75
    assert cosines[0, 0] == pytest.approx(vectors[0] @ vectors[rows[0, 0]], abs=1e-5)


def test_ranks_are_within_groups_and_ties_keep_their_order():
    ranks = rank_within(np.array([3, 3, 3, 8, 8]), np.array([0.5, 2.0, 0.5, 0.0, 1.0]))
    assert ranks.tolist() == [1, 0, 2, 1, 0]


def test_stored_vectors_lose_little():
    matrix = np.array([[0.5, -2.0, 0.01], [0.0, 0.0, 0.0]])
    assert decode_vectors(encode_vectors(matrix)) == pytest.approx(matrix, abs=0.01)


@pytest.mark.parametrize("header", ["3 2\n", ""], ids=["word2vec", "glove"])
def test_the_users_vectors_decide_the_neighbours(build_kb, farm_text, tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}cow 1 0\ntruck 1 0.1\ngoat 0 1\n")
    kb = KnowledgeBase(build_kb(farm_text, resources={"vectors": str(path)}))
    assert [neighbour.other for neighbour in kb.similar("cow")] == ["truck"]


def test_a_file_that_holds_no_vectors_is_refused(build_kb, farm_text, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("These are no vectors.\n")
    with pytest.raises(InputError, match=r"vectors\.txt: cannot be read as word vectors"):
        build_kb(farm_text, resources={"vectors": str(path)})
