import json

import numpy as np
import pytest

from benchmarks.lexical import average_precision
from kb.read.scores import score_pairs
from kb.store import open_store
from tests.support import run_cli


def scores(kb, relation, pairs, measure="combined"):
    with open_store(kb) as store, store.read() as knowledge:
        split = [tuple(pair.split(">")) for pair in pairs.split()]
        return score_pairs(knowledge, relation, split, measure)


def test_an_unseen_pair_borrows_from_the_neighbours(farm_kb):
    assert scores(farm_kb, "hypernym", "donkey>animal cow>animal", "count") == [0, 3]
    seen, unseen, wrong = scores(farm_kb, "hypernym", "cow>animal donkey>animal donkey>vehicle")
    assert seen > unseen > 0.5 > wrong


@pytest.mark.parametrize(
    ("relation", "pairs"),
    [
        ("similar", "cow>goat cow>truck"),
        ("object", "cow>feed cow>park"),
        ("subject", "truck>burn truck>eat"),
    ],
)
def test_the_fitting_pair_scores_higher(farm_kb, relation, pairs):
    fitting, other = scores(farm_kb, relation, pairs)
    assert fitting > other


def test_a_correction_silences_the_smoothed_score_too(build_kb, farm_text, tmp_path):
    path = tmp_path / "corrections.tsv"
    path.write_text("block\thypernym\tdonkey\tanimal\nadd\thypernym\tdonkey\tvehicle\n")
    kb = build_kb(farm_text, resources={"corrections": [str(path)]})
    assert scores(kb, "hypernym", "donkey>animal donkey>vehicle") == [0, 1]


def test_the_command_keeps_every_line_and_leaves_the_unknown_empty(farm_kb):
    pairs = "Cows\tanimals\t1\nunicorn\tanimal\t0\n"
    result = run_cli("score", "hypernym", "-", "--measure", "count", "--kb", farm_kb, stdin=pairs)
    assert result.stdout == "Cows\tanimals\t3\nunicorn\tanimal\t\n"


def test_an_unknown_measure_is_refused_with_the_choices(farm_kb):
    result = run_cli("score", "similar", "-", "--measure", "ppmi", "--kb", farm_kb, stdin="a\tb")
    assert result.returncode == 2
    assert "combined, cosine, association" in result.stderr


def test_extract_prints_json_lines():
    result = run_cli("extract", "-", stdin="Marta Keller, a lawyer, spoke first.")
    fact = json.loads(result.stdout)
    assert (fact["relation"], fact["term"], fact["other"]) == ("hypernym", "Marta Keller", "lawyer")
    assert (fact["instance"], fact["pattern"]) == (True, "apposition")


def test_average_precision_does_not_reward_ties():
    assert average_precision(np.zeros(4), np.array([1, 1, 0, 0])) == 0.5
    assert average_precision(np.array([3, 2, 1]), np.array([1, 0, 1])) == pytest.approx(5 / 6)


def test_no_cell_can_run_as_a_formula(cli, farm_kb, tmp_path):
    (tmp_path / "pairs").write_text("=1+1\t@SUM(A1)\n")
    result = cli("score", "hypernym", tmp_path / "pairs", "--kb", farm_kb)
    assert result.stdout == "'=1+1\t'@SUM(A1)\t\n"
    result = cli("score", "hypernym", tmp_path / "pairs", "--kb", farm_kb, "--json")
    assert json.loads(result.stdout) == {"term": "=1+1", "other": "@SUM(A1)", "score": None}
